import { formatTime } from "aura-sim";

export const MINUTE = 60_000_000_000n;
export const HOUR = 60n * MINUTE;
export const DAY = 24n * HOUR;

export const at = (iso) => BigInt(Date.parse(iso.endsWith("Z") || !iso.includes("T") ? iso : `${iso}Z`)) * 1_000_000n;

/** Bars from `[open, high, low, close]` rows, or from single prices. They start on a Monday unless told otherwise. */
export function bars(rows, { from = at("2024-01-01"), step = HOUR, ...more } = {}) {
  const full = rows.map((row) => (Array.isArray(row) ? row : [row, row, row, row]));
  const [open, high, low, close] = [0, 1, 2, 3].map((i) => Float64Array.from(full, (row) => row[i]));
  return { time: BigInt64Array.from(full, (_, i) => from + BigInt(i) * step), open, high, low, close, ...more };
}

/** A clean CSV file of arrays or of loaded prices. */
export function toCsv(prices) {
  const columns = prices.columns ?? prices;
  const fields = ["open", "high", "low", "close", "volume", "bid", "ask"].filter((field) => columns[field]);
  const lines = Array.from(prices.time, (time, row) => [
    formatTime(time),
    ...fields.map((field) => columns[field][row]),
  ]);
  return `${[["time", ...fields], ...lines].join("\n")}\n`;
}
