import type { Series } from "./model.js";

/**
 * Merges rows `edges[i]` to `edges[i + 1]` into bucket i, keeping its first open, its highest high, its lowest low and
 * its last close. Where there is no row, candles have a gap and a curve holds its value. The page uses this too.
 */
export function merge(series: Series, edges: ArrayLike<number>): Series {
  const { open: opens, close: closes, high: highs = closes, low: lows = closes } = series;
  const buckets = edges.length - 1;
  const [open, high, low, close] = Array.from({ length: 4 }, () => new Float64Array(buckets).fill(Number.NaN));
  for (let bucket = 0; bucket < buckets; bucket++) {
    const end = edges[bucket + 1];
    const start = edges[bucket] === end && end > 0 && !opens ? end - 1 : edges[bucket];
    for (let row = start; row < end; row++) {
      if (opens && Number.isNaN(open[bucket])) open[bucket] = opens[row];
      if (Number.isFinite(highs[row]) && !(highs[row] <= high[bucket])) high[bucket] = highs[row];
      if (Number.isFinite(lows[row]) && !(lows[row] >= low[bucket])) low[bucket] = lows[row];
      if (Number.isFinite(closes[row])) close[bucket] = closes[row];
    }
  }
  return opens ? { open, high, low, close } : { high, low, close };
}

/** The least and the greatest value; infinities the wrong way round if there is none. */
export function extent(...columns: readonly (ArrayLike<number> | undefined)[]): [low: number, high: number] {
  let [low, high] = [Infinity, -Infinity];
  for (const values of columns) {
    for (let i = 0; values && i < values.length; i++) {
      if (values[i] < low) low = values[i];
      if (values[i] > high) high = values[i];
    }
  }
  return [low, high];
}
