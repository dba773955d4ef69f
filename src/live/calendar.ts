import { InputError } from "../core/errors.js";
import { END_OF_TIME } from "../engine/timeline/source.js";
import { type Calendar, isDated } from "../time/calendar.js";
import { dayOf, formatSpan, spanNanos } from "../time/units.js";
import type { LiveSource, NamedSource } from "./feed.js";

/** A portfolio's calendar, made as its members' records arrive. See `calendarOfPortfolio`. */
export class LiveCalendar implements NamedSource {
  readonly kind: NamedSource["kind"];
  readonly barLength: NamedSource["barLength"];
  columns: NamedSource["columns"] = columnsAt(0);
  done = false;
  start = -END_OF_TIME;
  known = -END_OF_TIME;
  private readonly members: readonly LiveSource[];
  private latest: LiveSource;
  private row = 0;

  constructor(
    readonly name: string,
    members: readonly LiveSource[],
    isUniverse: boolean,
  ) {
    const lengthOf = ({ barLength }: LiveSource): bigint => spanNanos(barLength);
    const shortest = members.reduce((a, b) => (lengthOf(b) < lengthOf(a) ? b : a));
    const odd = members.find((member) => lengthOf(member) !== lengthOf(shortest));
    if (isUniverse && odd) {
      const [a, b] = [shortest, odd].map((each) => `${each.name} has ${formatSpan(each.barLength)} bars`);
      throw new InputError(`the members of ${name} must have bars alike, but ${a} and ${b}`);
    }
    this.members = members.filter((member) => lengthOf(member) === lengthOf(shortest));
    this.latest = shortest;
    this.kind = shortest.kind;
    this.barLength = shortest.barLength;
  }

  get calendar(): Calendar {
    return this.latest.calendar;
  }

  get time(): bigint {
    return this.start;
  }

  bar(): number[] {
    const { row } = this;
    return [row, row, row, row, 0];
  }

  /** Call it once the members have advanced. A row lasts until the last of its records is known. */
  advance(): void {
    const next = this.members.reduce((a, b) =>
      b.start < a.start || (b.start === a.start && b.known > a.known) ? b : a,
    );
    this.done = next.done;
    this.start = next.start;
    if (next.done) return;
    if (isDated(this.barLength)) this.refuseOtherZones(next);
    this.latest = next;
    this.known = next.known;
    this.columns = columnsAt(++this.row);
  }

  /** Bars of one date that start at different instants would never share a row. */
  private refuseOtherZones(next: LiveSource): void {
    const dateOf = ({ calendar, start }: LiveSource): number => dayOf(calendar.toWall(start));
    const other = this.members.find((each) => !each.done && each.start !== next.start && dateOf(each) === dateOf(next));
    if (!other) return;
    throw new InputError(
      `the days of ${next.name} and ${other.name} start at different times; give their feeds bare dates, and no timeZone`,
    );
  }
}

function columnsAt(row: number): NamedSource["columns"] {
  return { open: row, high: row, low: row, close: row, mid: row };
}
