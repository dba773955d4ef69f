// Loads the files that the options for carry and conversion name.

import { resolve } from "node:path";
import type { Rates } from "../broker/carry/rates.js";
import type { RateFiles, TradingOptions } from "../broker/terms.js";
import { InputError } from "../core/errors.js";
import { closesOf, type Prices } from "../core/prices.js";
import { type LoadOptions, loadPrices } from "../data/load.js";
import { parseRateFile, readRates } from "../data/rates.js";
import { endOf, startOf } from "../engine/timeline/source.js";
import type { TimeWindow } from "../engine/timeline/timeline.js";
import { rowsIn } from "../engine/timeline/timeline.js";
import { readRate } from "../options/carry-types.js";
import { optionText } from "../options/spelling.js";
import { formatTime } from "../time/iso.js";
import { fromMillis, MILLIS_PER_DAY, toMillis } from "../time/units.js";
import { withoutReadingAdvice } from "./side-files.js";

const NAMES = ["interest", "marginRate", "borrowRate", "funding", "convert"] as const;
const RECIPROCAL = "1/";
/** Taken for a file of one row, which shows no interval. */
const LONGEST_FUNDING_INTERVAL = MILLIS_PER_DAY;
const FUNDING_DELAY = 60_000;

type Name = (typeof NAMES)[number];

function isFile(value: unknown): value is string {
  return typeof value === "string" && value !== "inverse" && typeof readRate(value) === "string";
}

/** With a source, only the files that apply to it. */
function filesNamed(options: TradingOptions, source?: string): [Name, string][] {
  return NAMES.flatMap((name) => {
    const given = options[name];
    const values =
      typeof given !== "object" || given === null
        ? [given]
        : source === undefined
          ? Object.values(given)
          : [given[source]];
    return values.filter(isFile).map((text): [Name, string] => [name, text]);
  });
}

function prefixOf(name: Name, text: string): string {
  return name === "convert" && text.startsWith(RECIPROCAL) ? RECIPROCAL : "";
}

export function ratePaths(options: TradingOptions): string[] {
  return filesNamed(options).map(([name, text]) => parseRateFile(text.slice(prefixOf(name, text).length)).path);
}

/** The same options, with each file's path written another way. */
export function withRatePaths<T extends TradingOptions>(options: T, rewrite: (path: string) => string): T {
  const rewritten = (name: Name, value: unknown): unknown => {
    if (typeof value === "object" && value !== null) {
      return Object.fromEntries(Object.entries(value).map(([source, each]) => [source, rewritten(name, each)]));
    }
    if (!isFile(value)) return value;
    const prefix = prefixOf(name, value);
    return prefix + rewrite(value.slice(prefix.length));
  };
  const given = NAMES.filter((name) => options[name] !== undefined);
  return { ...options, ...Object.fromEntries(given.map((name) => [name, rewritten(name, options[name])])) };
}

/** The same options, with each file's path taken from a folder. */
export function withAbsolutePaths<T extends TradingOptions>(options: T, folder = "."): T {
  return withRatePaths(options, (path) => resolve(folder, path));
}

/** Each file without its rates: enough to check the options before anything is read. */
export function unreadRateFiles(options: TradingOptions): RateFiles {
  return new Map(filesNamed(options).map(([, text]) => [text, { times: [], values: [] }]));
}

export async function loadRateFiles(options: TradingOptions, loading: LoadOptions): Promise<RateFiles> {
  const files = new Map<string, Rates>();
  for (const [name, text] of filesNamed(options)) {
    if (files.has(text)) continue;
    if (name === "convert") {
      const isReciprocal = text.startsWith(RECIPROCAL);
      const path = isReciprocal ? text.slice(RECIPROCAL.length) : text;
      const prices = await loadPrices(path, loading).catch(withoutReadingAdvice(name, "close"));
      files.set(text, conversionRates(prices, isReciprocal, path));
    } else {
      const reading = readRates(parseRateFile(text), name !== "funding", loading);
      const { time, columns } = await reading.catch(withoutReadingAdvice(name, "rate"));
      files.set(text, { times: Array.from(time, toMillis), values: Array.from(columns.close as Float64Array) });
    }
  }
  return files;
}

/** Each close is known when its bar ends, and the first open, if the file has opens, when its bar starts. */
function conversionRates(prices: Prices, isReciprocal: boolean, path: string): Rates {
  const { open, close } = prices.columns;
  const values = Array.from(closesOf(prices));
  const times = values.map((_, row) => toMillis(endOf(prices, row)));
  if (open && open !== close) {
    values.unshift(open[0]);
    times.unshift(toMillis(startOf(prices, 0)));
  }
  if (!values.every((value) => value > 0)) {
    throw new InputError(`${path} has a price of 0 or less, so it is no exchange rate; give a file of exchange rates`);
  }
  return { times, values: isReciprocal ? values.map((value) => 1 / value) : values };
}

/** Refuses a stretch of trading that a file leaves without rates. */
export type CoverCheck = (start: bigint, end: bigint) => void;

/** A rate holds until the next, but funding does not. */
export function coverCheck(options: TradingOptions, files: RateFiles, source: string): CoverCheck {
  const named = filesNamed(options, source);
  const shown = (millis: number): string => formatTime(fromMillis(Math.round(millis)));
  return (start, end) => {
    for (const [name, text] of named) {
      const { times } = files.get(text) as Rates;
      const last = times.length - 1;
      const intervalAt = (row: number): number => (last > 0 ? times[row] - times[row - 1] : LONGEST_FUNDING_INTERVAL);
      // Exchanges stamp a funding a moment after its hour.
      const lead = name === "funding" ? intervalAt(1) + FUNDING_DELAY : 0;
      if (times[0] - lead > toMillis(start)) {
        throw new InputError(
          `${optionText(name, text)} starts at ${shown(times[0])}, after the window does at ${formatTime(start)}; give earlier rates, or a later ${optionText("from")}`,
        );
      }
      if (name === "funding" && times[last] + 2 * intervalAt(last) < toMillis(end)) {
        throw new InputError(
          `${optionText(name, text)} ends at ${shown(times[last])}, but the prices go on to ${formatTime(end)}; give later rates, or end the window earlier`,
        );
      }
    }
  };
}

/** The same for the part of some prices that is in the window. */
export function checkWindowCovered(check: CoverCheck, prices: Prices, window: TimeWindow): void {
  const { firstRow, rows } = rowsIn(prices.time, window);
  if (firstRow < rows) check(startOf(prices, firstRow), endOf(prices, rows - 1));
}
