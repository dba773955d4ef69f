import { InputError } from "../../core/errors.js";
import { optionText } from "../../options/spelling.js";
import { formatTime } from "../../time/iso.js";
import type { ReadOptions } from "../options.js";
import type { Oddities } from "./oddities.js";
import type { RowStore } from "./store.js";

const NANOS_PER_MINUTE = 60_000_000_000;

/** How many of the rows from `from` to `to` are later than the one before them, and how many earlier. */
export function stepsOf(store: RowStore, from: number, to: number): { forward: number; back: number } {
  let forward = 0;
  let back = 0;
  for (let row = from + 1; row < to; row++) {
    const gap = store.gap(row, row - 1);
    if (gap > 0) forward++;
    else if (gap < 0) back++;
  }
  return { forward, back };
}

/** Puts the rows oldest first, and leaves one bar at each time unless told otherwise. Quotes and trades may share a time. */
export function putInOrder(store: RowStore, duplicates: ReadOptions["duplicates"], oddities: Oddities): void {
  if (store.ascending) return;
  const { forward, back } = stepsOf(store, 0, store.rows);
  if (forward === store.rows - 1) return;
  const isBars = store.fields.includes("open");
  const isQuotes = store.fields.includes("bid");
  const asTrades = !duplicates && !isBars && !isQuotes && isTrades(store);
  if (asTrades) oddities.add("trades", undefined, store.rows - 1 - forward - back);
  const keepsAll = duplicates ? duplicates === "all" : isQuotes || asTrades;
  if (back === 0 && keepsAll) return;

  const order = new Uint32Array(store.rows);
  for (let row = 0; row < order.length; row++) order[row] = row;
  for (const [index, { firstRow }] of store.files.entries()) {
    const end = store.files[index + 1]?.firstRow ?? store.rows;
    const steps = stepsOf(store, firstRow, end);
    if (steps.back > steps.forward) order.subarray(firstRow, end).reverse();
    oddities.add("disordered", undefined, Math.min(steps.back, steps.forward));
  }
  if (order.some((row, at) => at > 0 && store.gap(row, order[at - 1]) < 0)) order.sort((a, b) => store.gap(a, b));
  store.keep(keepsAll ? order : withoutRepeats(store, order, duplicates, oddities));
}

/** Single prices are trades if they have no fixed interval: most gaps differ from the one before, by seconds. */
function isTrades(store: RowStore): boolean {
  let gaps = 0;
  let irregular = 0;
  let previous = 0;
  for (let row = 1; row < store.rows; row++) {
    const gap = store.gap(row, row - 1);
    if (gap === 0) continue;
    gaps++;
    if (gap !== previous && gap % NANOS_PER_MINUTE !== 0) irregular++;
    previous = gap;
  }
  const repeats = store.rows - 1 - gaps;
  return 2 * irregular > gaps || (irregular > 0 && 4 * repeats > store.rows);
}

function withoutRepeats(
  store: RowStore,
  order: Uint32Array,
  keep: ReadOptions["duplicates"],
  oddities: Oddities,
): Uint32Array {
  let kept = 1;
  for (let at = 1; at < order.length; at++) {
    const row = order[at];
    const held = order[kept - 1];
    if (store.gap(row, held) !== 0) {
      order[kept++] = row;
      continue;
    }
    const [first, last] = [Math.min(row, held), Math.max(row, held)];
    const same = store.columns.every((column) => column[row] === column[held] || Object.is(column[row], column[held]));
    if (!same && !keep) throw conflict(store, first, last);
    oddities.add(same ? "identical" : "conflicting", () => store.origin(keep === "last" ? first : last).place);
    order[kept - 1] = keep === "last" ? last : first;
  }
  return order.subarray(0, kept);
}

function conflict(store: RowStore, first: number, last: number): InputError {
  const [a, b] = [store.origin(first), store.origin(last)];
  const trades = store.fields.includes("open") ? "" : ", or all if they are trades";
  return new InputError(
    `${a.name}, ${a.place} and ${a.name === b.name ? "" : `${b.name}, `}${b.place}: two different bars at ${formatTime(store.time[first])}; keep one with ${optionText("duplicates", "first")} or last${trades}, or give ${optionText("timeZone")} if the clocks went back`,
  );
}
