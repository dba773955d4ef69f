import { bytesOf, sameBytes } from "../core/bytes.js";
import { rowAt } from "../core/table.js";
import { labelAt } from "../engine/timeline/timeline.js";
import { formatTime } from "../time/iso.js";
import type { Job, Trace } from "./tasks/tasks.js";

/** Where two runs of one set first differ. */
export interface Divergence {
  /** The node's type and its number in the blueprint, or the broker. */
  readonly node: string;
  /** The cycle, from 0, and its record's label. Null if only the final figures differ. */
  readonly bar: number | null;
  readonly time: string | null;
  /** What each run had there. */
  readonly values: readonly [string, string];
}

/** Compares two traces byte for byte. Nodes come in running order, so the one named is a cause and not a consequence. */
export function firstDifference(job: Job, a: Trace, b: Trace): Divergence | undefined {
  if (a.error !== undefined || b.error !== undefined) {
    if (a.error !== undefined && b.error !== undefined) return undefined;
    return { node: "the outcome", bar: null, time: null, values: [a.error ?? "a result", b.error ?? "a result"] };
  }
  let first: Divergence | undefined;
  const note = (node: string, bar: number, value: (trace: Trace) => unknown): void => {
    if (first && (first.bar as number) <= bar) return;
    const label = labelAt(job.timeline, bar);
    first = { node, bar, time: label === undefined ? null : formatTime(label), values: [`${value(a)}`, `${value(b)}`] };
  };

  for (const [i, { label, values, emitted }] of a.signals.entries()) {
    const bar = Math.min(firstUnequal(values, b.signals[i].values), firstUnequal(emitted, b.signals[i].emitted));
    if (bar < Infinity)
      note(label, bar, ({ signals }) => (signals[i].emitted[bar] ? signals[i].values[bar] : "nothing"));
  }
  for (const series of ["pips", "money"] as const) {
    const mark = firstUnequal(a.equity[series], b.equity[series]);
    if (mark < Infinity)
      note(`the broker's equity (${series})`, a.equity.cycles[mark], ({ equity }) => equity[series][mark]);
  }
  if (first) return first;

  return (
    firstUnlike("the broker's fills", a.fills, b.fills, (fills, i) => JSON.stringify(rowAt(fills, i))) ??
    firstUnlike("the broker's trades", a.trades, b.trades, (trades, i) => JSON.stringify(rowAt(trades, i))) ??
    firstUnlike("the broker's daily results", a.days, b.days, numberText) ??
    firstUnlike("the broker's metrics", a.metrics, b.metrics, numberText)
  );
}

const numberText = (numbers: Float64Array, index: number): string => String(numbers[index]);

/** Compares final figures by their text, which tells any two canonical numbers apart. */
function firstUnlike<List extends { readonly length: number }>(
  node: string,
  a: List,
  b: List,
  text: (list: List, index: number) => string,
): Divergence | undefined {
  for (let i = 0; i < Math.max(a.length, b.length); i++) {
    const [left, right] = [a, b].map((list) => (i < list.length ? text(list, i) : "nothing"));
    if (left !== right) return { node, bar: null, time: null, values: [left, right] };
  }
  return undefined;
}

export function describeDifference({ node, bar, time, values }: Divergence): string {
  return `${bar === null ? "at the end" : `at bar ${bar} (${time})`}, ${node} differs: ${values[0]} against ${values[1]}`;
}

/** The index of the first element whose bytes differ; Infinity if none does. */
function firstUnequal(a: Float64Array | Uint8Array, b: Float64Array | Uint8Array): number {
  if (sameBytes(a, b)) return Infinity;
  const other = bytesOf(b);
  const byte = bytesOf(a).findIndex((value, i) => value !== other[i]);
  return byte < 0 ? a.length : Math.floor(byte / a.BYTES_PER_ELEMENT);
}
