// What a record keeps of its prices: where they came from, and enough to tell whether they have changed.

import { resolve } from "node:path";
import { digestOf } from "../backtest/digest.js";
import { type EachSetup, isEach } from "../backtest/each.js";
import type { DataInput, Setup } from "../backtest/setup.js";
import type { Prices } from "../core/prices.js";
import { STANDARD_INPUT } from "../data/files.js";
import { isPriceInput, type PriceFile, type PriceInput } from "../data/load.js";
import type { UniverseInput } from "../data/universe.js";
import { membersOf } from "../graph/blueprint/members.js";
import { formatTime } from "../time/iso.js";
import { formatSpan } from "../time/units.js";

export interface RecordedData {
  /** With an absolute path. Absent for arrays. */
  readonly file?: PriceFile;
  /** Of the loaded columns and the bar length, so that the same prices in another file match. */
  readonly hash: string;
  /** For a universe: the start of each member's hash, so that a change can be named. */
  readonly members?: Readonly<Record<string, string>>;
  readonly rows: number;
  readonly first: string;
  readonly last: string;
}

/** By source. */
export function recordData(setup: Setup, data: DataInput): Record<string, RecordedData> {
  const { sources } = setup.grid.strategy;
  const inputs = isPriceInput(data) ? { [sources[0]]: data } : data;
  const record = isEach(setup) ? recordEach : recordSource;
  return Object.fromEntries(sources.map((source) => [source, record(setup, source, inputs[source])]));
}

/** A universe is recorded as its calendar, with a hash of every member's name and prices. */
function recordSource({ data, grid }: Setup, source: string, input: PriceInput | UniverseInput): RecordedData {
  const recorded = recordPrices(data.get(source) as Prices, input);
  if (source !== grid.strategy.universe) return recorded;
  const hashes = membersOf(grid.variants[0].blueprint).map((name) => [name, hashOf(data.get(name) as Prices)]);
  const members = Object.fromEntries(hashes.map(([name, hash]) => [name, hash.slice(0, 16)]));
  return { ...recorded, hash: digestOf(JSON.stringify(hashes)), members };
}

export function recordPrices(prices: Prices, input: PriceInput | UniverseInput): RecordedData {
  const { time } = prices;
  const file = typeof input === "string" ? { path: input } : isPriceInput(input) && "path" in input ? input : undefined;
  return {
    file: file && { ...file, path: file.path === STANDARD_INPUT ? file.path : resolve(file.path) },
    hash: hashOf(prices),
    rows: time.length,
    first: formatTime(time[0]),
    last: formatTime(time[time.length - 1]),
  };
}

/** The members that were run, as one source. */
function recordEach(setup: Setup, source: string, input: PriceInput | UniverseInput): RecordedData {
  const { each } = setup as EachSetup;
  const members = Array.from(each.values(), (member) => recordSource(member, source, input));
  return {
    file: members[0].file,
    hash: digestOf(JSON.stringify([[...each.keys()], members.map(({ hash }) => hash)])),
    rows: members.reduce((sum, { rows }) => sum + rows, 0),
    first: members.map(({ first }) => first).sort()[0],
    last: members.map(({ last }) => last).sort()[members.length - 1],
  };
}

function hashOf({ kind, time, columns, barLength, labels }: Prices): string {
  const fields = Object.entries(columns).sort(([a], [b]) => (a < b ? -1 : 1));
  return digestOf([kind, formatSpan(barLength), labels].join(), time, ...fields.flat());
}
