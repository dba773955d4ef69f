import type { Span } from "../core/prices.js";
import { NANOS_PER_DAY } from "../time/units.js";

const DAYS_A_MONTH = 30.44;
const WORD = 0x1_0000_0000;

/** The commonest gap between labels, the shorter on a tie; calendar months for monthly bars or longer. One day if there is no gap. */
export function commonestGap(time: BigInt64Array): Span {
  // Halves, since a BigInt for each of ten million rows costs a second. Gaps of up to 104 days are exact.
  const words = new Int32Array(time.buffer, time.byteOffset, 2 * time.length);
  const counts = new Map<number, number>();
  let gap = 0;
  let run = 0;
  for (let row = 1; row <= time.length; row++) {
    const next =
      row < time.length
        ? (words[2 * row + 1] - words[2 * row - 1]) * WORD + ((words[2 * row] >>> 0) - (words[2 * row - 2] >>> 0))
        : 0;
    if (next !== gap) {
      const key = asMonths(gap) || gap;
      if (gap > 0 && (counts.size < 1_000_000 || counts.has(key))) counts.set(key, (counts.get(key) ?? 0) + run);
      gap = next;
      run = 0;
    }
    run++;
  }
  const nanosOf = (key: number): number => (key < 0 ? -key * DAYS_A_MONTH * Number(NANOS_PER_DAY) : key);
  const [best] = [...counts].sort(([a, timesA], [b, timesB]) => timesB - timesA || nanosOf(a) - nanosOf(b))[0] ?? [
    Number(NANOS_PER_DAY),
  ];
  return best < 0 ? { months: -best } : { nanos: BigInt(best) };
}

/** Minus the months in a gap, or 0. Months differ in length, and a label may be their first trading day. */
function asMonths(nanos: number): number {
  const days = nanos / Number(NANOS_PER_DAY);
  const months = Math.round(days / DAYS_A_MONTH);
  return months > 0 && Math.abs(days - months * DAYS_A_MONTH) < 4 ? -months : 0;
}
