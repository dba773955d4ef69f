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
  const tallies = sources.map((name, source) => ({ name, tally: sum(slots.map((each) => tallyOf(each, source))) }));
  for (const { name, tally } of tallies) if (!members.has(name)) checkMovable(name, tally, sources.length);
  checkMovable(
    "the members",
    sum(tallies.flatMap(({ name, tally }) => (members.has(name) ? tally : []))),
    sources.length,
  );

  const { movable, places, placesAlone } = sum(tallies.map(({ tally }) => tally));
  return { sources, windows, confinedTo: 2 * places < placesAlone ? Math.round(places / movable) : undefined };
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

interface Tally {
  readonly rows: number;
  readonly movable: number;
  /** Summed over the movable rows: the places that each may take, and that it could if there were no other source. */
  readonly places: number;
  readonly placesAlone: number;
}

function tallyOf({ placements, groupSizes }: Slots, source: number): Tally {
  const { slots } = placements[source];
  let [movable, places] = [0, 0];
  for (let row = 0; row < slots.length; row++) {
    if (groupSizes[slots[row]] > 0) movable++;
    places += groupSizes[slots[row]];
  }
  return { rows: slots.length, movable, places, placesAlone: movable * (slots.length - 2) };
}

function sum(tallies: readonly Tally[]): Tally {
  const of = (key: keyof Tally): number => tallies.reduce((total, tally) => total + tally[key], 0);
  return { rows: of("rows"), movable: of("movable"), places: of("places"), placesAlone: of("placesAlone") };
}

/** A history that is mostly the real one would do as well as it, edge or no edge. */
function checkMovable(name: string, { rows, movable }: Tally, sources: number): void {
  if (2 * movable >= rows) return;
  const found = `${optionText("shuffles")} can move only ${formatCount(movable)} of the ${formatCount(rows)} rows of ${name}`;
  throw new InputError(
    sources > 1
      ? `${found}, since the sources' moves must stay together and they seldom have rows at the same times; give them the same times and time zone`
      : `${found}, since the first and last stay in place; give more data`,
  );
}
