import type { Format } from "../model.js";

const fixed = (digits: number): Intl.NumberFormat =>
  new Intl.NumberFormat("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
const NUMBERS = {
  count: fixed(0),
  pips: fixed(1),
  money: fixed(2),
  percent: fixed(2),
  ratio: fixed(2),
  price: new Intl.NumberFormat("en-US", { minimumSignificantDigits: 6, maximumSignificantDigits: 6 }),
  measured: new Intl.NumberFormat("en-US", { maximumSignificantDigits: 6 }),
};

export function format(value: number | null | undefined, as: Format): string {
  if (value === null || value === undefined || Number.isNaN(value)) return "–";
  if (as === "time") return timeFormat([value])(value);
  if ((as === "price" || as === "measured") && Math.abs(value) >= 1000)
    return format(value, value % 1 === 0 ? "count" : "money");
  // Fifteen digits are all of a decimal, without the noise of a sum.
  const text = as === "exact" ? String(Number(value.toPrecision(15))) : NUMBERS[as].format(value + 0);
  return text.replace(/^-/, "−") + (as === "percent" ? "%" : "");
}

/** Shows UTC times with no more detail than these have. */
export function timeFormat(times: Iterable<number>): (time: number) => string {
  const all = Array.from(times).filter(Number.isFinite);
  const [, length] = [
    [86_400_000, 10],
    [60_000, 16],
    [1000, 19],
  ].find(([unit]) => all.every((time) => time % unit === 0)) ?? [1, 23];
  return (time) => (Number.isNaN(time) ? "–" : new Date(time).toISOString().slice(0, length).replace("T", " "));
}

export const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

/** Ticks where the calendar turns, in the largest unit that gives enough: positions in `times`, and their labels. */
export function calendarTicks(times: readonly number[], room: number): [position: number, label: string][] {
  const iso = times.map((time) => new Date(time).toISOString());
  const month = (text: string): string => MONTHS[Number(text.slice(5, 7)) - 1];
  const day = (text: string): string => `${Number(text.slice(8, 10))} ${month(text)}`;
  const units: [length: number, label: (text: string) => string][] = [
    [4, (text) => text.slice(0, 4)],
    [7, (text) => `${month(text)} ${text.slice(0, 4)}`],
    [10, day],
    [13, (text) => `${day(text)} ${text.slice(11, 13)}:00`],
    [16, (text) => text.slice(11, 16)],
    [19, (text) => text.slice(11, 19)],
    [23, (text) => text.slice(14, 23)],
  ];
  const turns = (length: number): number[] =>
    Array.from(iso.keys()).filter((i) => i > 0 && iso[i].slice(0, length) !== iso[i - 1].slice(0, length));
  const [length, label] = units.find(([each]) => turns(each).length >= Math.min(4, room, iso.length - 1)) ?? units[6];
  const ticks: [number, string][] = [];
  // A label at the very end would be cut off.
  for (const i of turns(length).filter((turn) => turn + 0.5 < iso.length * (1 - 0.25 / room)))
    if (i - (ticks.at(-1)?.[0] ?? -Infinity) >= iso.length / room) ticks.push([i, label(iso[i])]);
  return ticks;
}
