import { InputError } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import type { Span } from "../core/prices.js";

export const NANOS_PER_MILLI = 1_000_000n;
export const NANOS_PER_DAY = 86_400_000_000_000n;
export const MILLIS_PER_MINUTE = 60_000;
export const MILLIS_PER_DAY = 86_400_000;

const NANOS_PER_UNIT: Record<string, bigint> = {
  w: 7n * NANOS_PER_DAY,
  d: NANOS_PER_DAY,
  h: 3_600_000_000_000n,
  m: 60_000_000_000n,
  s: 1_000_000_000n,
  ms: NANOS_PER_MILLI,
  us: 1_000n,
  ns: 1n,
};
const MONTHS_PER_UNIT: Record<string, number> = { mo: 1, y: 12 };

/** Division that rounds down, so that times before 1970 fall on the right day. */
function floorDiv(value: bigint, by: bigint): bigint {
  const quotient = value / by;
  return quotient * by > value ? quotient - 1n : quotient;
}

export function toMillis(time: bigint): number {
  return Number(floorDiv(time, NANOS_PER_MILLI));
}

export function fromMillis(millis: number): bigint {
  return BigInt(millis) * NANOS_PER_MILLI;
}

/** Days since 1970-01-01, UTC. */
export function dayOf(time: bigint): number {
  return Number(floorDiv(time, NANOS_PER_DAY));
}

/** Reads `30s`, `5m`, `4h`, `1d`, `2w`, `3mo` or `1y`. `what` names the text in an error. */
export function parseSpan(text: string, what: string): Span {
  const [, count, unit] = /^([1-9]\d{0,5})(ns|us|ms|mo|[smhdwy])$/.exec(text) ?? [];
  if (unit === undefined) {
    throw new InputError(`${what} must be a count and a unit, such as 30s, 5m, 4h, 1d, 1w, 3mo or 1y, not "${text}"`);
  }
  const span =
    unit in MONTHS_PER_UNIT
      ? { months: Number(count) * MONTHS_PER_UNIT[unit] }
      : { nanos: BigInt(count) * NANOS_PER_UNIT[unit] };
  if (spanNanos(span) > spanNanos({ months: 12 * LIMITS.spanYears })) {
    throw new InputError(`${what} must be at most ${LIMITS.spanYears} years, not ${text}`);
  }
  return span;
}

/** The span in the largest unit that divides it. */
export function formatSpan(span: Span): string {
  if ("months" in span) return `${span.months}mo`;
  const [unit, nanos] = Object.entries(NANOS_PER_UNIT).find(([, size]) => span.nanos % size === 0n) ?? ["ns", 1n];
  return `${span.nanos / nanos}${unit}`;
}

/** The longest that the span can be. */
export function spanNanos(span: Span): bigint {
  return "months" in span ? BigInt(span.months) * 31n * NANOS_PER_DAY : span.nanos;
}

/** `time` moved by `count` spans. The last day of a month moves to the last day of another. */
export function addSpan(time: bigint, span: Span, count = 1): bigint {
  if ("nanos" in span) return time + (count === 1 ? span.nanos : BigInt(count) * span.nanos);
  const day = dayOf(time);
  const date = new Date(day * MILLIS_PER_DAY);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth()];
  const lastDay = (index: number): number => new Date(Date.UTC(year, index + 1, 0)).getUTCDate();
  const moved = month + count * span.months;
  const wanted = date.getUTCDate() === lastDay(month) ? 31 : date.getUTCDate();
  return time + fromMillis(Date.UTC(year, moved, Math.min(wanted, lastDay(moved))) - day * MILLIS_PER_DAY);
}
