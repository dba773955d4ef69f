import type { Format } from "../model.js";
import { extent } from "../thin.js";

const DECIMALS = { count: 0, pips: 1, money: 2, percent: 2, ratio: 2, score: 3 };
const DIGITS = 6;
const MOST_DECIMALS = 12;
const COMPACT_UNITS = [1e12, 1e9, 1e6];
const MISSING = "–";

type Writer = (value: number) => string;

export function format(value: number | null, as: Format): string {
  return value === null ? MISSING : writerFor([value], as)(value);
}

/** Writes all of `values` alike, so that they line up, and with no more detail than they have. */
export function writerFor(values: ArrayLike<number>, as: Format): Writer {
  if (as === "time") return timeWriter(values);
  if (as === "exact") return (value) => (Number.isNaN(value) ? MISSING : signed(String(value)));
  const write = fixedWriter(as === "price" || as === "measured" ? decimalsOf(values, as) : DECIMALS[as]);
  return as === "percent" ? (value) => write(value) + (Number.isNaN(value) ? "" : "%") : write;
}

const writers: Writer[] = [];

function fixedWriter(decimals: number): Writer {
  if (!writers[decimals]) {
    const numbers = new Intl.NumberFormat("en-US", {
      minimumFractionDigits: decimals,
      maximumFractionDigits: decimals,
    });
    // Intl alone would round 1.005 up, where `toFixed`, and so every sentence, rounds it down.
    writers[decimals] = (value) =>
      Number.isNaN(value) ? MISSING : signed(numbers.format(Number(value.toFixed(decimals))));
  }
  return writers[decimals];
}

/** Evenly spaced values, with the decimals that tell them apart. */
export function axisLabels(splits: readonly number[]): string[] {
  const unit = COMPACT_UNITS.find((size) => splits.some((value) => Math.abs(value) >= size));
  const step = Math.abs(splits[1] - splits[0]) / (unit ?? 1) || 1;
  const digits = step.toFixed(10).replace(/0*$/, "").split(".")[1]?.length ?? 0;
  const numbers = new Intl.NumberFormat("en-US", {
    notation: unit ? "compact" : "standard",
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
  return splits.map((value) => signed(numbers.format(value)));
}

/** A true minus sign, and none on what was rounded to zero. */
function signed(text: string): string {
  return text.replace(/^-(?=[0.]+$)/, "").replace(/^-/, "−");
}

/** The fewest that lose nothing, up to six digits of the lowest price or of the largest amount. */
function decimalsOf(values: ArrayLike<number>, as: "price" | "measured"): number {
  const sizes = Array.from(values, Math.abs).filter((size) => size > 0 && size < Infinity);
  if (sizes.length === 0) return 0;
  const size = extent(sizes)[as === "price" ? 0 : 1];
  const most = Math.min(MOST_DECIMALS, Math.max(2, DIGITS - 1 - Math.floor(Math.log10(size))));
  const ticks = sizes.map((each) => Math.round(each * 10 ** most));
  let decimals = most;
  while (decimals > 0 && ticks.every((tick) => tick % 10 ** (most - decimals + 1) === 0)) decimals--;
  return decimals;
}

function timeWriter(times: ArrayLike<number>): Writer {
  const all = Array.from(times).filter(Number.isFinite);
  const [, length] = [
    [86_400_000, 10],
    [60_000, 16],
    [1000, 19],
  ].find(([unit]) => all.every((time) => time % unit === 0)) ?? [1, 23];
  return (time) => (Number.isNaN(time) ? MISSING : new Date(time).toISOString().slice(0, length).replace("T", " "));
}
