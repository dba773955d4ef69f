import { normaliseTime } from "./normalise-time.js";

export type DateOrder = "dmy" | "mdy" | "ymd";

/** The date at the start of a text. */
export interface DateMatch {
  readonly length: number;
  /** Seconds since 1970 at its midnight. */
  readonly seconds: number;
  /** Whether the century was left out. */
  readonly shortYear: boolean;
}

const WEEKDAY = String.raw`(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+)?`;
const NUMERIC = new RegExp(String.raw`^${WEEKDAY}(\d{4}|\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d?)(?!\d)`, "i");
const PART = String.raw`(\d{4}|\d\d?(?:st|nd|rd|th)?|[a-zà-ÿ]{3,9})`;
const NAMED = new RegExp(String.raw`^${WEEKDAY}${PART}[-/., ]{0,2}${PART}[-/., ]{0,2}(\d{4}|\d\d?)(?!\d)`, "i");
const EAST_ASIAN = /^(\d{4})[年년] ?(\d\d?)[月월] ?(\d\d?)[日일]/;
export const YEAR_MONTH = /^(\d{4})[-/M](\d\d)$/;
const MONTH_YEAR = /^([a-zà-ÿ]{3,9}|\d\d?)[-/ ](\d{4})$/i;
const COMPACT = /^(\d{8}|\d{6}(?!\d))/;
/** English, and the German, French, Spanish, Italian, Portuguese and Dutch names that start otherwise. */
const MONTHS =
  "jan|ene|gen f[eé][bv] m[aä]r|mrz|mrt a[pbv]r ma[yig]|mei jun|juin|giu jul|juil|lug aug|ago|ao[uû] se[pt] o[ckut]t nov d[eéi][cz]"
    .split(" ")
    .map((starts) => new RegExp(`^(?:${starts})`, "i"));
/** Two-digit years from this one on are in the 1900s, as in POSIX. */
const PIVOT = 69;

/** Without an order, a year of four digits may come first; otherwise dots mean day first, and other marks month first. */
export function matchDate(text: string, order?: DateOrder): DateMatch | undefined {
  const numeric = NUMERIC.exec(text);
  if (numeric) {
    const [{ length }, a, mark, b, c] = numeric;
    return inOrder(length, a.length === 4 ? "ymd" : (order ?? (mark === "." ? "dmy" : "mdy")), a, b, c);
  }
  const [digits] = COMPACT.exec(text) ?? [];
  if (digits) {
    if (digits.length === 6 && !order) return undefined;
    const at = (order ?? "ymd") === "ymd" ? digits.length - 4 : 2;
    const parts = [digits.slice(0, at), digits.slice(at, at + 2), digits.slice(at + 2)] as const;
    return inOrder(digits.length, order ?? "ymd", ...parts);
  }
  const yearFirst = EAST_ASIAN.exec(text) ?? YEAR_MONTH.exec(text);
  if (yearFirst) return dateOf(yearFirst[0].length, yearFirst[1], yearFirst[2], yearFirst[3] ?? "1");
  const month = MONTH_YEAR.exec(text);
  if (month) return dateOf(text.length, month[2], month[1], "1");
  const [whole, a, b, c] = NAMED.exec(text) ?? [];
  if (whole === undefined || /^\d/.test(a) === /^\d/.test(b)) return undefined;
  const named = /^\d/.test(b) ? "mdy" : /^\d{4}/.test(a) || order === "ymd" ? "ymd" : "dmy";
  return inOrder(whole.length, named, a, b, c);
}

/** For a date such as 03/04/2024, the only order that reads it, or `either` if the two differ. */
export function orderShownBy(text: string): DateOrder | "either" | "same" | undefined {
  const [, a, mark, b] = NUMERIC.exec(text) ?? NUMERIC.exec(normaliseTime(text)) ?? [];
  if (a === undefined || a.length === 4 || mark === ".") return undefined;
  const [first, second] = [Number(a), Number(b)];
  if (first > 12 !== second > 12) return first > 12 ? "dmy" : "mdy";
  return first === second || first > 12 ? "same" : "either";
}

function inOrder(length: number, order: DateOrder, ...parts: [string, string, string]): DateMatch | undefined {
  return dateOf(length, parts[order.indexOf("y")], parts[order.indexOf("m")], parts[order.indexOf("d")]);
}

function dateOf(length: number, yearText: string, monthText: string, dayText: string): DateMatch | undefined {
  const shortYear = yearText.length === 2;
  const year = Number(yearText) + (shortYear ? (Number(yearText) < PIVOT ? 2000 : 1900) : 0);
  const month = Number(monthText) || MONTHS.findIndex((name) => name.test(monthText)) + 1;
  const day = Number.parseInt(dayText, 10);
  const millis = Date.UTC(year, month - 1, day);
  const valid = year >= 1678 && month >= 1 && month <= 12 && day >= 1 && millis < Date.UTC(year, month, 1);
  return valid ? { length, seconds: millis / 1000, shortYear } : undefined;
}
