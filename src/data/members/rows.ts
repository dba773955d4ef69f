// The rows of a universe, and those that most of its members lack.

import { sameBytes } from "../../core/bytes.js";
import { lowerBound, type Prices } from "../../core/prices.js";
import { optionText } from "../../options/spelling.js";
import { WrittenTimes } from "../../time/written.js";

const MOST_NAMED = 5;

/** The times that either has, as often as the one that has them more. */
export function unite(a: BigInt64Array, b: BigInt64Array): BigInt64Array {
  if (a.length >= b.length && sameBytes(a.subarray(a.length - b.length), b)) return a;
  const all = new BigInt64Array(a.length + b.length);
  let [i, j, count] = [0, 0, 0];
  while (i < a.length || j < b.length) {
    const next = j === b.length || (i < a.length && a[i] < b[j]) ? a[i] : b[j];
    if (a[i] === next) i++;
    if (b[j] === next) j++;
    all[count++] = next;
  }
  return all.subarray(0, count);
}

/** The rows of `time` in which most listed members have no bar. A member is listed from its first bar to its last. */
export function sparseRows(time: BigInt64Array, members: Iterable<Prices>): number[] {
  // Those with a bar, less those without.
  const balance = new Int32Array(time.length);
  for (const { time: own } of members) {
    for (let row = lowerBound(time, own[0]), next = 0; next < own.length; row++) {
      const hasBar = time[row] === own[next];
      balance[row] += hasBar ? 1 : -1;
      if (hasBar) next++;
    }
  }
  const rows: number[] = [];
  for (let row = 0; row < time.length; row++) if (balance[row] < 0) rows.push(row);
  return rows;
}

/** The end of a note on such rows: the first, who has it, what comes of it and the remedy. */
export function aboutSparseRows(first: bigint, members: ReadonlyMap<string, Prices>): string {
  const having = [...members].filter(([, { time }]) => time[lowerBound(time, first)] === first);
  const names = having.slice(0, MOST_NAMED).map(([name]) => name);
  const more = having.length > MOST_NAMED ? ` and ${having.length - MOST_NAMED} more` : "";
  const label = new WrittenTimes([having[0][1].zone ?? "UTC"]).format(first);
  return `first at ${label}, which only ${names.join(", ")}${more} ${having.length > 1 ? "have" : "has"}. Comparing members there leaves the others out, so a rebalance sells them; complete or remove such rows, or leave out the members that have them with ${optionText("exclude")}`;
}
