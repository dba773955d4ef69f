import { InputError } from "../core/errors.js";
import type { Prices } from "../core/prices.js";
import { checkOptions } from "../options/check.js";
import { type PriceArrays, pricesFromArrays } from "./columns.js";
import { leftOutOf } from "./files.js";
import type { LoadOptions, ReadOptions, SourceOptions } from "./options.js";
import { type ReadResult, readPrices } from "./read.js";
import { Oddities } from "./rows/oddities.js";

export type { LoadOptions };

/** A file, and how to read it where that is not plain from the file. */
export interface PriceFile extends ReadOptions {
  /** A file, a folder, a glob, or `-` for standard input. */
  readonly path: string;
}

/** One instrument: a path, a file with options, arrays, or what `loadPrices` returned. */
export type PriceInput = string | PriceFile | PriceArrays | Prices;

type Loaded = Pick<ReadResult, "prices" | "oddities">;

export function isPriceInput(value: unknown): value is PriceInput {
  if (typeof value !== "object" || value === null) return typeof value === "string";
  const { path, time } = value as Partial<PriceFile & PriceArrays>;
  return typeof path === "string" || Array.isArray(time) || ArrayBuffer.isView(time);
}

/** Loads prices into shared memory. Pass the result as `data` to use them in many runs without loading again. */
export async function loadPrices(input: PriceInput, options: LoadOptions = {}): Promise<Prices> {
  checkOptions(options);
  return loadSource(input, options);
}

/** The same, with the columns that a strategy reads. */
export async function loadSource(input: PriceInput, options: SourceOptions): Promise<Prices> {
  const { prices, oddities } = await loadQuietly(input, options);
  const path = typeof input === "string" ? input : "path" in input ? input.path : undefined;
  const found = [...leftOutOf(path), ...oddities.list()];
  if (found.length > 0) await options.onNote?.(`${path ?? "data"}: ${found.join("; ")}`);
  return prices;
}

/** The same, but it leaves the oddities to its caller. */
export async function loadQuietly(input: PriceInput, { signal, extraColumns }: SourceOptions): Promise<Loaded> {
  if (!isPriceInput(input))
    throw new InputError("data must be a path, or arrays such as { time, open, high, low, close }");
  const source = typeof input === "string" ? { path: input } : input;
  if ("path" in source) {
    const result = await readPrices(source.path, { extraColumns, ...source, signal });
    result.adjust();
    return result;
  }
  const oddities = new Oddities();
  return { prices: "columns" in source ? source : pricesFromArrays(source, oddities, extraColumns), oddities };
}
