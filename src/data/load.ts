import { InputError } from "../core/errors.js";
import type { Prices } from "../core/prices.js";
import { type PriceArrays, pricesFromArrays } from "./columns.js";
import { type ReadOptions, readPrices } from "./read.js";

/** A file, and how to read it where that is not plain from the file. */
export interface PriceFile extends ReadOptions {
  readonly path: string;
}

/** One instrument: a path, a file with options, arrays, or what `loadPrices` returned. */
export type PriceInput = string | PriceFile | PriceArrays | Prices;

export interface LoadOptions {
  readonly signal?: AbortSignal;
  /** Hears what is worth knowing but is no error, such as rows that were skipped. */
  readonly onNote?: (note: string) => void;
}

export function isPriceInput(value: unknown): value is PriceInput {
  if (typeof value !== "object" || value === null) return typeof value === "string";
  const { path, time } = value as Partial<PriceFile & PriceArrays>;
  return typeof path === "string" || Array.isArray(time) || ArrayBuffer.isView(time);
}

/** Loads prices into shared memory. Pass the result as `data` to use them in many runs without loading again. */
export async function loadPrices(input: PriceInput, _options: LoadOptions = {}): Promise<Prices> {
  if (!isPriceInput(input))
    throw new InputError("data must be a path, or arrays such as { time, open, high, low, close }");
  if (typeof input === "string") return readPrices(input);
  if ("path" in input) return readPrices(input.path, input);
  return "columns" in input ? input : pricesFromArrays(input);
}
