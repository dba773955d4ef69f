// Slow, exact arithmetic on [numerator, denominator] pairs of BigInts, to hold the fast forms to.

/** The decimal that a double prints as. */
export function decimalOf(value) {
  const [mantissa, exponent] = value.toExponential().split("e");
  const [whole, fraction = ""] = mantissa.split(".");
  const shift = Number(exponent) - fraction.length;
  return [BigInt(whole + fraction) * 10n ** BigInt(Math.max(shift, 0)), 10n ** BigInt(Math.max(-shift, 0))];
}

/** The value that a double's bits stand for. */
export function binaryOf(value) {
  let [scaled, denominator] = [value, 1n];
  for (; !Number.isInteger(scaled); scaled *= 2) denominator *= 2n;
  return [BigInt(scaled), denominator];
}

export const total = (terms) => terms.reduce(([a, b], [c, d]) => [a * d + c * b, b * d], [0n, 1n]);

/** The nearest double, by way of the number parser. No tie between two doubles has more places than these. */
export function toDouble([numerator, denominator]) {
  const scaled = numerator * 10n ** 1080n;
  return Number(`${scaled / denominator}${scaled % denominator === 0n ? 0 : 1}e-1081`) + 0;
}

/** Whether a double prints with at most 14 digits and 18 decimal places. */
export function printsShort(value) {
  if (!Number.isFinite(value)) return false;
  const [ticks, scale] = decimalOf(Math.abs(value));
  return ticks < 10n ** 14n && scale <= 10n ** 18n;
}
