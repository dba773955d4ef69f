import { InputError } from "../../core/errors.js";
import { optionText } from "../../options/spelling.js";
import { ZONE_LETTERS, zoneNamed } from "../cells/clock.js";
import { type DateOrder, orderShownBy } from "../cells/dates.js";
import type { DecimalMark } from "../cells/numbers.js";
import { parseDateFormat, type TimeFormat } from "../cells/times.js";
import type { Table } from "../file/table.js";
import type { LabelHints } from "../labels.js";
import { quoted } from "../messages.js";
import type { LoadOptions, ReadOptions } from "../options.js";
import { decimalOf, refuseDoubtfulVolume, refuseLateComma } from "./decimal-mark.js";
import { priceDivisorOf } from "./fixed-point.js";
import { extraColumn } from "./given.js";
import type { TimedRoles } from "./names.js";
import { rolesOf } from "./roles.js";
import { cellsOf, search } from "./sample.js";
import { timeFormatOf } from "./time-columns.js";
import { refuseOtherCounts } from "./time-counts.js";
import { labelHintsOf } from "./time-labels.js";

const HEADER_LETTERS = new RegExp(
  `${ZONE_LETTERS.source}|^([CEW]AT|SAST|ART|AET|CLT|COT|ICT|MYT|NPT|PHT|PKT|TRT|WIB)$`,
);

/** All that it takes to read a table's rows. */
export interface Layout {
  readonly roles: TimedRoles;
  /** The column of each of `extraColumns`. */
  readonly extras: readonly number[];
  readonly timeFormat: TimeFormat;
  readonly decimal: DecimalMark;
  readonly priceDivisor: number;
  /** The zone of times that state none, if an option or the header gives one. */
  readonly zone?: string;
  /** The zone that a column of instants is meant to be shown in, if not UTC. */
  readonly columnZone?: string;
  readonly hints: LabelHints;
}

/** `orderElsewhere` asks the instrument's other files, when this one's dates could be in either order. */
export async function layoutOf(
  table: Table,
  options: ReadOptions & LoadOptions,
  orderElsewhere: () => Promise<DateOrder | undefined>,
): Promise<Layout> {
  const extras = (options.extraColumns ?? []).map((name) => extraColumn(table, name));
  const roles = rolesOf(table, options, extras);
  const given =
    options.dateFormat === undefined || table.timestamps?.has(roles.time)
      ? undefined
      : parseDateFormat(options.dateFormat);
  let timeFormat = given ?? timeFormatOf(table, roles.time) ?? { kind: "calendar" };
  if (timeFormat.kind === "calendar") {
    const shown = timeFormat.order ? { order: timeFormat.order } : await dateOrderOf(table, roles.time);
    const order = shown.order ?? (shown.doubt ? await orderElsewhere() : undefined);
    if (!order && shown.doubt)
      throw new InputError(
        `${shown.doubt} could be day first or month first, and no other date tells; give ${optionText("dateFormat", "dmy")} or ${optionText("dateFormat", "mdy")}`,
      );
    timeFormat = { kind: "calendar", order, clockWidth: await clockWidthOf(table, roles.clock) };
  }
  const decimal = options.decimal ?? table.decimal ?? (await decimalOf(table, roles));
  if (!options.decimal && !table.decimal && decimal === "point" && options.edition !== 1)
    await refuseDoubtfulVolume(table, roles);
  const zone = options.timeZone ?? zoneInHeader(table, roles, options.edition === 1 ? ZONE_LETTERS : HEADER_LETTERS);
  // The first release did not make these checks.
  if (options.edition !== 1) {
    if (!given && timeFormat.kind === "epoch" && !table.timestamps?.has(roles.time))
      refuseOtherCounts(table.name, table.header?.[roles.time] ?? "", cellsOf(table, roles.time));
    if (!options.decimal && decimal === "comma") refuseLateComma(table, roles);
  }
  const columnZone = zoneNamed(table.zones?.get(table.header?.[roles.time] ?? "") ?? "UTC")?.name;
  const hints = labelHintsOf(table, roles);
  const priceDivisor = priceDivisorOf(table, roles, options);
  return {
    roles,
    extras,
    timeFormat,
    decimal,
    priceDivisor,
    zone,
    columnZone: columnZone === "UTC" ? undefined : columnZone,
    hints,
  };
}

/** As in `Time (UTC+2)`. Letters such as EST are refused there, since over a column they often mean summer time too. */
function zoneInHeader(table: Table, { time, clock }: TimedRoles, abbreviation: RegExp): string | undefined {
  const cells = cellsOf(table, clock ?? time);
  if (clock === undefined && !cells.some((cell) => /\d:\d[\d:.,]*( ?[ap]m)?$/i.test(cell) && !/:.*[-+]/.test(cell)))
    return undefined;
  const name = [table.header?.[time], table.header?.[clock ?? time], table.statedZone].join(" ");
  const [, sign, hours, minutes = "00"] = /(?:UTC|GMT) ?([-+])(\d\d?)(?::?(\d\d))?/i.exec(name) ?? [];
  if (sign) return `${sign}${hours.padStart(2, "0")}:${minutes}`;
  const words = name.split(/[\s()[\]]+/);
  const zone = words.find((word) => word.includes("/") && zoneNamed(word));
  const letters = name.split(/[^A-Za-z]+/).find((word) => abbreviation.test(word));
  if (zone || !letters) return zone;
  throw new InputError(
    `${table.name} says that its times are in ${letters}, which may or may not change for the summer; give ${optionText("timeZone")}, such as America/New_York or +02:00`,
  );
}

/** The order of dates such as 03/04/2024, or else where the first doubtful one is. */
export async function dateOrderOf(table: Table, time: number): Promise<{ order?: DateOrder; doubt?: string }> {
  if (!table.sample.some((row) => orderShownBy(row[time]))) return {};
  let doubt: string | undefined;
  const order = await search(table, { time }, (row, line) => {
    const shown = orderShownBy(row[time]?.trim() ?? "");
    if (shown === "either") doubt ??= `${table.name}, ${table.unit} ${line}: the date ${quoted(row[time])}`;
    return shown === "either" || shown === "same" ? undefined : shown;
  });
  return { order, doubt };
}

/** A clock saved as a number loses its leading zeros, so 100 is 01:00 or 00:01:00 by the longest in its column. */
async function clockWidthOf(table: Table, clock: number | undefined): Promise<number | undefined> {
  const cells = clock === undefined ? [] : cellsOf(table, clock);
  if (clock === undefined || !cells.every((cell) => /^\d+$/.test(cell))) return undefined;
  let longest = 0;
  await search(table, { clock }, (row, line) => {
    if (/^\d+$/.test(row[clock] ?? "")) longest = Math.max(longest, row[clock].length);
    return longest > 7 || (line > 10_000 && longest > 2) || undefined;
  });
  return [2, 4, 6, 9].find((width) => width >= longest);
}
