import { powerOfTen } from "../../core/decimal.js";

const [ZERO, POINT, COMMA, DASH] = Array.from("0.,-", (character) => character.charCodeAt(0));
const DECADE_SECONDS = 315_576_000;

/** Reads counts since 1970. The fields hold the last one read, so that a row allocates nothing. */
export class Epoch {
  seconds = Number.NaN;
  nanos = 0;
  private places = 0;
  /** The length of the last count, if it was digits alone. */
  private length = -1;

  /** `given` is 0 for seconds and 9 for nanoseconds. Without it, the number's size tells. */
  read(text: string, given: number | undefined): boolean {
    const previous = this.seconds;
    if (
      text.length === this.length &&
      this.split(text, 0, text.length, given ?? this.places) &&
      this.isNear(previous, given)
    )
      return true;
    const start = text.charCodeAt(0) === DASH ? 1 : 0;
    let end = start;
    while (end < text.length && text.charCodeAt(end) !== POINT && text.charCodeAt(end) !== COMMA) end++;
    this.seconds = previous;
    if (end === start || !this.split(text, start, end, given ?? this.places)) return false;
    this.length = end - start === text.length ? end : -1;
    if (this.isNear(previous, given)) return true;
    this.seconds = previous;
    if (end - start < 8) return false;
    this.places = 3 * Math.min(Math.max(Math.floor((end - start - 9) / 3), 0), 3);
    return this.split(text, start, end, this.places);
  }

  /** The unit holds while times stay near each other, since around 1970 a number's size says nothing. */
  private isNear(previous: number, given: number | undefined): boolean {
    return given !== undefined || Math.abs(this.seconds - previous) < DECADE_SECONDS;
  }

  /** Takes the last `places` digits before `end`, and those after it, for the fraction of a second. */
  private split(text: string, start: number, end: number, places: number): boolean {
    const cut = Math.max(end - places, start);
    const seconds = digitsOf(text, start, cut);
    let nanos = digitsOf(text, cut, end) * powerOfTen(9 - places);
    if (end < text.length) {
      const last = Math.min(text.length, end + 10 - places);
      if (Number.isNaN(digitsOf(text, last, text.length))) return false;
      nanos += digitsOf(text, end + 1, last) * powerOfTen(end + 10 - places - last);
    }
    if (Number.isNaN(seconds + nanos)) return false;
    this.seconds = start === 0 ? seconds : -seconds - Math.sign(nanos);
    this.nanos = start === 0 || nanos === 0 ? nanos : 1e9 - nanos;
    return true;
  }
}

/** The whole number from `start` to `end`, or NaN. */
function digitsOf(text: string, start: number, end: number): number {
  let value = 0;
  for (let at = start; at < end; at++) {
    const digit = text.charCodeAt(at) - ZERO;
    if (digit < 0 || digit > 9) return Number.NaN;
    value = value * 10 + digit;
  }
  return value;
}
