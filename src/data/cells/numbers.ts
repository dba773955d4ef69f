import { powerOfTen } from "../../core/decimal.js";

export type DecimalMark = "point" | "comma";

const [ZERO, POINT, COMMA] = ["0", ".", ","].map((character) => character.charCodeAt(0));
/** So many digits are a whole number in a double, and one division then rounds as `Number` does. */
const EXACT_DIGITS = 15;
const LONGEST = 400;

const PERCENT_SIGN = /(?<=\d)[ \u00a0]?%/g;
const PLACEHOLDER = /^(|null|nil|none|nan|nat|n\.?\/?[ad]\.?|#n\/[ad]|#nv|<na>|\\n|undefined|missing|\.+|[-–—]+)$/i;
// U+FFFD is what a currency sign or a hard space becomes in a file that is not Unicode.
const CURRENCY = String.raw`(?:[A-Z]{0,2}[$¢-¥฿\u20A0-\u20C0\uFFFD]+|USDT?|EUR|GBP|JPY|CHF|CAD|AUD|CNY|INR|kr\.?|zł|Rs\.?)`;
const FORMATTED = new RegExp(
  String.raw`^([-+−]?)\s*(?:${CURRENCY}\s*)?([-+−]?)([.,]?\d(?:[\d.,'’\s\uFFFD]*\d)?[.,]?)(?:[eE]([-+]?\d{1,3})|\s?([kKMBT]))?\s*${CURRENCY}?$`,
);
const DIGITS = {
  point: /^(\d*|[1-9]\d{0,2}(?:[,'’\s\uFFFD]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?$/,
  comma: /^(\d*|[1-9]\d{0,2}(?:[.'’\s\uFFFD]\d{3})+)(?:,(\d*))?$/,
};
const EXPONENTS: Record<string, number> = { k: 3, K: 3, M: 6, B: 9, T: 12 };

/** The same bits as `Number` gives for the plain decimal, or NaN. */
export function readNumber(text: string, mark: DecimalMark): number {
  const markCode = mark === "point" ? POINT : COMMA;
  const { length } = text;
  let ticks = 0;
  let markAt = -1;
  for (let at = 0; at < length; at++) {
    const code = text.charCodeAt(at);
    if (code >= ZERO && code <= ZERO + 9) ticks = ticks * 10 + (code - ZERO);
    else if (code === markCode && markAt < 0) markAt = at;
    else return readFormatted(text, mark);
  }
  const digits = markAt < 0 ? length : length - 1;
  if (digits === 0 || digits > LONGEST / 2) return Number.NaN;
  if (digits > EXACT_DIGITS) return Number(mark === "point" ? text : text.replace(",", "."));
  return ticks / powerOfTen(markAt < 0 ? 0 : digits - markAt);
}

/** With a sign, a currency, thousands marks, an exponent or a suffix such as K. */
function readFormatted(cell: string, mark: DecimalMark): number {
  if (cell.length > LONGEST || cell.includes(":") || !/\d/.test(cell)) return Number.NaN;
  const text = cell.trim().replace(/^\((.*)\)$/, "-$1");
  const [, before, after, digits, exponent, suffix] = FORMATTED.exec(text) ?? [];
  const [, whole, fraction = ""] = (digits && !(before && after) && DIGITS[mark].exec(digits)) || [];
  if (whole === undefined) return Number.NaN;
  const sign = /[-−]/.test(before + after) ? "-" : "";
  const value = Number(`${sign}${whole.replace(/\D/g, "")}.${fraction}e${exponent ?? EXPONENTS[suffix] ?? 0}`);
  return Number.isFinite(value) ? value : Number.NaN;
}

/** A split as `2:1`, `3/2` or `1-for-10`, or NaN. */
export function readRatio(text: string, mark: DecimalMark): number {
  const parts = text.split(/[:/]|[ -]for[ -]/i).map((part) => readNumber(part, mark));
  return parts.length === 2 && parts[1] > 0 ? parts[0] / parts[1] : Number.NaN;
}

/** Text with `replacement`, if there is one, for the sign in `5%`. */
export function withPercentSignsAs(replacement: string | undefined, text: string): string {
  return replacement === undefined ? text : text.replace(PERCENT_SIGN, replacement);
}

export function isNumber(text: string): boolean {
  return !Number.isNaN(readNumber(text, "point")) || !Number.isNaN(readNumber(text, "comma"));
}

/** The decimal mark, if the text is a number under only one of them. */
export function markShownBy(text: string): DecimalMark | undefined {
  const [point, comma] = [readNumber(text, "point"), readNumber(text, "comma")].map(Number.isFinite);
  return point === comma ? undefined : point ? "point" : "comma";
}

/** The mark of the first cell that shows one. */
export function firstMarkIn(cells: readonly string[]): DecimalMark | undefined {
  return markShownBy(cells.find(markShownBy) ?? "");
}

/** Whether a cell says that there is no value. */
export function isPlaceholder(text: string): boolean {
  return PLACEHOLDER.test(text.trim());
}
