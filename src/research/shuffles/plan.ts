// Decides what a test shuffles, and refuses what no shuffle could be a fair comparison for.

import type { Setup } from "../../backtest/setup.js";
import { Slots } from "../../backtest/shuffle/order.js";
import { InputError } from "../../core/errors.js";
import { formatCount } from "../../core/limits.js";
import type { Prices } from "../../core/prices.js";
import type { TimeWindow } from "../../engine/timeline/timeline.js";
import { membersOf } from "../../graph/blueprint/members.js";
import { METRICS, type Metric } from "../../metrics/metrics.js";
import { optionText } from "../../options/spelling.js";
import type { ObjectiveOptions } from "../../search/objective.js";
import { formatSpan } from "../../time/units.js";

export interface ShufflePlan {
  readonly sources: readonly string[];
  readonly windows: readonly TimeWindow[];
  /** Among how many bars a move's place is drawn, on average, if sources that come and go make that under half of all. */
  readonly confinedTo?: number;
}

export function planShuffles(setup: Setup, options: ObjectiveOptions, windows: readonly TimeWindow[]): ShufflePlan {
  const { data, grid } = setup;
  const calendars = new Set(grid.variants.map(({ blueprint }) => blueprint.portfolio?.calendar));
  const sources = [...data.keys()].filter((name) => !calendars.has(name));
  const prices = sources.map((name) => data.get(name) as Prices);
  checkBenchmark(setup, options);
  checkBarLengths(sources, prices);

  const slots = windows.map((window) => new Slots(prices, window));
  const members = new Set(membersOf(grid.variants[0].blueprint));
  const shares = sources.map((name, source) => ({ name, ...movableRows(slots, source) }));
  for (const share of shares) if (!members.has(share.name)) checkMovable(share.name, [share], sources.length);
  const ofMembers = shares.filter(({ name }) => members.has(name));
  if (members.size > 0) checkMovable("the members", ofMembers, sources.length);

  const reach = meanSize(slots.flatMap(({ groups }) => groups.map(({ length }) => length)));
  const confined = reach < meanSize(slots.map(({ count }) => count)) / 2 && sources.length > 1;
  return { sources, windows, ...(confined && { confinedTo: Math.round(reach) }) };
}

/** A benchmark is not shuffled, so on a shuffle its moves have nothing to do with the account's. */
function checkBenchmark({ benchmark }: Setup, { rank = "", where = [] }: ObjectiveOptions): void {
  if (!benchmark) return;
  const words = typeof rank === "string" ? [rank, where].flat().join(" ").split(/\W+/) : undefined;
  const read = METRICS.find((metric: Metric) => metric.needs === "benchmark" && (words?.includes(metric.name) ?? true));
  if (!read) return;
  const remedy = words
    ? `rank and constrain by other metrics than ${read.name}`
    : `drop ${optionText("benchmark")}, or give ${optionText("rank")} an expression in place of a function`;
  throw new InputError(
    `${optionText("shuffles")} leaves the benchmark as it is, so ${read.name} would mean nothing on a shuffled history; ${remedy}`,
  );
}

function checkBarLengths(names: readonly string[], prices: readonly Prices[]): void {
  const records = prices.map(({ kind, barLength }) => (kind === "bars" ? `${formatSpan(barLength)} bars` : "quotes"));
  const odd = records.findIndex((each) => each !== records[0]);
  if (odd < 0) return;
  throw new InputError(
    `${optionText("shuffles")} needs one order for all sources, but ${names[0]} has ${records[0]} and ${names[odd]} has ${records[odd]}; give them bars of one length, and resample in the strategy`,
  );
}

interface Movable {
  readonly rows: number;
  readonly movable: number;
}

function movableRows(windows: readonly Slots[], source: number): Movable {
  let [rows, movable] = [0, 0];
  for (const window of windows) {
    const { slots } = window.placements[source];
    rows += slots.length;
    for (let row = 0; row < slots.length; row++) movable += window.movable[slots[row]];
  }
  return { rows, movable };
}

/** A history that is mostly the real one would do as well as it, edge or no edge. */
function checkMovable(name: string, parts: readonly Movable[], sources: number): void {
  const rows = parts.reduce((sum, part) => sum + part.rows, 0);
  const movable = parts.reduce((sum, part) => sum + part.movable, 0);
  if (2 * movable >= rows) return;
  const found = `${optionText("shuffles")} can move only ${formatCount(movable)} of the ${formatCount(rows)} rows of ${name}`;
  throw new InputError(
    sources > 1
      ? `${found}, since the sources' moves must stay together and they seldom have rows at the same times; give them the same times and time zone`
      : `${found}, since the first and last stay in place; give more data`,
  );
}

/** The size of the part that an item is in, on average over the items. */
function meanSize(sizes: readonly number[]): number {
  return sizes.reduce((sum, size) => sum + size * size, 0) / sizes.reduce((sum, size) => sum + size, 0);
}
