import { InputError } from "../../core/errors.js";
import { optionText } from "../../options/spelling.js";
import type { Zone } from "../../time/zone.js";
import { quoted } from "../messages.js";
import { Clock, holdsAt, isDigit } from "./clock.js";
import { type DateOrder, matchDate, YEAR_MONTH } from "./dates.js";
import { Epoch } from "./epoch.js";
import { normaliseTime } from "./normalise-time.js";
import { SameDay } from "./same-day.js";

/** How a column writes its times. */
export type TimeFormat =
  | { readonly kind: "calendar"; readonly order?: DateOrder; readonly clockWidth?: number }
  /** `places` is 0 for seconds and 9 for nanoseconds. Without it, each number's size tells. */
  | { readonly kind: "epoch"; readonly places?: number; readonly wall?: boolean }
  /** Counts of 100 ns, from so many seconds before 1970. */
  | { readonly kind: "ticks"; readonly origin: number; readonly wall: boolean }
  | { readonly kind: "excel" };

export const EPOCH_UNITS = ["s", "ms", "us", "ns"];

const LAST_SECOND = 9_223_372_035;
const EXCEL_DAYS_TO_1970 = 25_569;
const BEFORE_CLOCK = Array.from(" T,_-:;\t", (character) => character.charCodeAt(0));

/** Reads times of one format. The fields hold the last one read, so that a row allocates nothing. */
export class TimeReader {
  /** Since 1970: by the UTC clock, or by a local one if `wall`. */
  seconds = Number.NaN;
  nanos = 0;
  wall = false;
  /** The local clock's zone, if the text names it. */
  zone: Zone | undefined;
  /** Whether a year without its century has been seen. */
  shortYear = false;
  private readonly clock = new Clock();
  private readonly sameDay = new SameDay();
  /** Whether the fields hold a time that matches the template of `sameDay`, and what its clock counts from. */
  private matchesTemplate = false;
  private templateStart = 0;
  private date = "";
  private midnight = 0;
  private readonly epoch = new Epoch();

  constructor(private readonly format: TimeFormat) {}

  /** Whether the text has letters for a zone, such as CST, that do not tell which. */
  get isZoneAmbiguous(): boolean {
    return this.clock.isZoneAmbiguous;
  }

  /** The zone that the text states: seconds ahead of UTC, or a name. */
  get writtenZone(): number | string | undefined {
    return this.clock.offset ?? this.zone?.name;
  }

  /** `clock` is the time of day, if that has a column of its own. */
  read(text: string, clock?: string): boolean {
    const seconds = this.matchesTemplate ? this.sameDay.secondsOf(text) : -1;
    if (seconds >= 0) {
      this.seconds = this.templateStart + seconds;
      return true;
    }
    this.matchesTemplate = false;
    return this.readExactly(text, clock) || this.readExactly(normaliseTime(text), clock?.trim());
  }

  private readExactly(text: string, clock: string | undefined): boolean {
    const { format } = this;
    const read =
      format.kind === "calendar"
        ? this.readCalendar(text, clock, format.order, format.clockWidth)
        : format.kind === "epoch"
          ? this.readEpoch(text, format.places, format.wall === true) && (clock === undefined || this.addClock(clock))
          : format.kind === "ticks"
            ? this.readTicks(text, format.origin, format.wall)
            : this.readExcel(text, clock);
    return read && Math.abs(this.seconds) < LAST_SECOND;
  }

  private readCalendar(text: string, clockText: string | undefined, order?: DateOrder, clockWidth = 0): boolean {
    let at = this.date.length;
    const sameDate = at > 0 && at <= text.length && holdsAt(text, 0, this.date);
    const isNewDay = !sameDate || (at < text.length && isDigit(text.charCodeAt(at)));
    if (isNewDay) {
      const date = matchDate(text, order);
      if (!date) return false;
      at = date.length;
      // What follows 2024-03 in a later row is a day, and not a clock.
      this.date = YEAR_MONTH.test(text) ? "" : text.slice(0, at);
      this.midnight = date.seconds;
      this.shortYear ||= date.shortYear;
    }
    while (at < text.length && BEFORE_CLOCK.includes(text.charCodeAt(at))) at++;
    if (clockText === undefined) {
      if (!this.readClock(text, at)) return false;
      if (isNewDay) this.setTemplate(text, at);
      return true;
    }
    if (clockText === "" || (at < text.length && !this.clock.read(text, at))) return false;
    return (
      (clockWidth === 0 || clockText.length <= clockWidth) && this.readClock(clockText.padStart(clockWidth, "0"), 0)
    );
  }

  private setTemplate(text: string, clockAt: number): void {
    this.sameDay.learn(text, clockAt);
    this.templateStart = this.seconds - this.clock.seconds;
    this.matchesTemplate = Math.abs(this.templateStart) + 86_400 < LAST_SECOND;
  }

  private readClock(text: string, start: number): boolean {
    const { clock } = this;
    if (!clock.read(text, start)) return false;
    this.seconds = this.midnight + clock.seconds - (clock.offset ?? 0);
    this.nanos = clock.nanos;
    this.wall = clock.offset === undefined;
    this.zone = clock.zone;
    return true;
  }

  private addClock(text: string): boolean {
    this.midnight = this.seconds;
    return text !== "" && this.readClock(text, 0);
  }

  private readEpoch(text: string, places: number | undefined, wall: boolean): boolean {
    const { epoch } = this;
    if (!epoch.read(text, places)) return false;
    this.seconds = epoch.seconds;
    this.nanos = epoch.nanos;
    this.wall = wall;
    return true;
  }

  private readTicks(text: string, origin: number, wall: boolean): boolean {
    if (!this.readEpoch(text, 7, wall)) return false;
    this.seconds -= origin;
    return true;
  }

  private readExcel(text: string, clock: string | undefined): boolean {
    if (!/^\d{1,6}([.,]\d+)?$/.test(text)) return false;
    // A spreadsheet prints too few digits to tell anything finer than seconds.
    this.midnight = Math.round((Number(text.replace(",", ".")) - EXCEL_DAYS_TO_1970) * 86_400);
    return this.readClock(clock ?? "", 0);
  }
}

export function parseDateFormat(option: string): TimeFormat {
  if (option === "excel") return { kind: "excel" };
  if (option === "ticks") return { kind: "ticks", origin: 62_135_596_800, wall: true };
  if (option === "filetime") return { kind: "ticks", origin: 11_644_473_600, wall: false };
  if (option === "epoch") return { kind: "epoch" };
  if (EPOCH_UNITS.includes(option)) return { kind: "epoch", places: 3 * EPOCH_UNITS.indexOf(option) };
  const order = [...new Set(option.toLowerCase().replaceAll("b", "m").match(/[dmy]/g))].join("");
  if ((order === "dmy" || order === "mdy" || order === "ymd") && !/[cegjklnoqruvwx]/i.test(option))
    return { kind: "calendar", order };
  throw new InputError(
    `${optionText("dateFormat")} must be dmy, mdy, ymd, a pattern such as DD/MM/YYYY, s, ms, us, ns, ticks, filetime or excel, not ${quoted(option)}`,
  );
}

const [USUAL, DAY_FIRST] = [undefined, "dmy" as const].map((order) => new TimeReader({ kind: "calendar", order }));

export function isCalendarTime(text: string): boolean {
  if (text.length < 6 || text.length > 80 || !/\d/.test(text) || /^\d*[.,]\d*$/.test(text)) return false;
  if (/^\d+$/.test(text)) return /^(1[89]|20)\d{6}/.test(text) && USUAL.read(text);
  return USUAL.read(text) || DAY_FIRST.read(text);
}

export function isEpochTime(text: string): boolean {
  return /^-?\d{9,19}([.,]\d*)?$/.test(/e/i.test(text) ? normaliseTime(text) : text);
}

export function isTime(text: string): boolean {
  return isEpochTime(text) || isCalendarTime(text);
}
