import { addDecimal } from "../core/decimal.js";
import { InputError } from "../core/errors.js";
import { type PriceColumns, type Prices, sharedArray } from "../core/prices.js";
import { checkValue } from "../options/check.js";
import { optionText } from "../options/spelling.js";
import { READING } from "../options/table.js";
import { parseSpan } from "../time/units.js";
import { barLengthOf, commonestGap } from "./bar-length.js";
import { type LabelHints, labelsOf } from "./labels.js";
import type { ReadOptions } from "./options.js";

/** How a series' labels relate to its bars. */
export type BarOptions = Pick<ReadOptions, "barLength" | "labels">;

/** What a file adds to its columns. */
interface Origin extends LabelHints {
  readonly name: string;
  readonly zone?: string;
}

/** Makes Prices of checked, shared columns: infers their kind and bar length, and fills in what follows from them. */
export function assemblePrices(
  time: BigInt64Array,
  columns: PriceColumns,
  options: BarOptions & { readonly edition?: 1 },
  origin: Origin = { name: "data" },
): Prices {
  const { open, high, low, close, volume, bid, ask } = columns;
  const { labels = "start" } = options;
  const { name, zone } = origin;
  checkValue("labels", READING.labels, labels);
  if (bid && ask && !close) {
    const mid = sharedArray(Float64Array, time.length);
    for (let row = 0; row < mid.length; row++) mid[row] = addDecimal(bid[row], ask[row]) / 2;
    return { kind: "quotes", time, columns: { bid, ask, mid }, barLength: { nanos: 0n }, labels: "start", zone };
  }
  const given = [open, high, low].filter(Boolean).length;
  if (!close || (given > 0 && given < 3)) {
    throw new InputError("prices need open, high, low and close, or close alone, or bid and ask");
  }
  const length = options.barLength === undefined ? undefined : parseSpan(options.barLength, optionText("barLength"));
  const bars = { open: open ?? close, high: high ?? close, low: low ?? close, close };
  const prices = { kind: "bars", time, columns: volume ? { ...bars, volume } : bars, zone } as const;
  // The first release took the commonest gap of all rows, and never inferred what labels mark.
  if (options.edition === 1) return { ...prices, barLength: length ?? commonestGap(time), labels };
  const barLength = length ?? barLengthOf(time, name, open !== undefined);
  const hints = { ...origin, labels: options.labels ?? origin.labels };
  return { ...prices, barLength, ...labelsOf({ time, barLength, zone }, hints) };
}
