import { InputError } from "../../core/errors.js";
import { optionText } from "../../options/spelling.js";
import { ZONE_LETTERS, zoneNamed } from "../cells/clock.js";
import { type DateOrder, orderShownBy } from "../cells/dates.js";
import { type DecimalMark, markShownBy } from "../cells/numbers.js";
import { parseDateFormat, type TimeFormat } from "../cells/times.js";
import type { Row, Table } from "../file/table.js";
import type { LabelHints } from "../labels.js";
import { quoted } from "../messages.js";
import type { LoadOptions, ReadOptions } from "../options.js";
import { priceDivisorOf } from "./fixed-point.js";
import { extraColumn } from "./given.js";
import { PRICE_ROLES, type Roles } from "./names.js";
import { rolesOf } from "./roles.js";
import { cellsOf, timeFormatOf } from "./time-columns.js";
import { refuseOtherCounts } from "./time-counts.js";
import { labelHintsOf } from "./time-labels.js";

const HEADER_LETTERS = new RegExp(
  `${ZONE_LETTERS.source}|^([CEW]AT|SAST|ART|AET|CLT|COT|ICT|MYT|NPT|PHT|PKT|TRT|WIB)$`,
);

/** All that it takes to read a table's rows. */
export interface Layout {
  readonly roles: Roles & { readonly time: number };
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

/** The columns that reading a table by these roles looks at. */
export function columnsRead(roles: Roles, extras: readonly number[] = []): number[] {
  return [...Object.values(roles), ...extras].filter((column) => column !== undefined);
}

/** As in `Time (UTC+2)`. Letters such as EST are refused there, since over a column they often mean summer time too. */
function zoneInHeader(table: Table, { time, clock }: Layout["roles"], abbreviation: RegExp): string | undefined {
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

/** The first thing that `look` finds in the table's rows, without using them up. */
async function search<T>(
  table: Table,
  roles: Roles,
  look: (row: Row, line: number) => T | undefined,
): Promise<T | undefined> {
  for await (const { rows, firstLine } of table.batches("preview", columnsRead(roles))) {
    for (let index = 0; index < rows.length; index++) {
      const found = look(rows[index], firstLine + index);
      if (found !== undefined) return found;
    }
  }
  return undefined;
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

/** The decimal mark, from the first unambiguous price or volume. 1.234 alone is a decimal; 1,234 is refused. */
async function decimalOf(table: Table, roles: Layout["roles"]): Promise<DecimalMark> {
  const prices = PRICE_ROLES.flatMap((role) => roles[role] ?? []);
  const columns = [...prices, roles.volume ?? []].flat();
  const cells = columns.flatMap((column) => cellsOf(table, column));
  for (const cell of cells) {
    const mark = markShownBy(cell);
    if (mark) return mark;
  }
  const [first, ...rest] = prices.flatMap((column) => cellsOf(table, column));
  if ([first, ...rest].every((cell) => /^\d+['’]\d{3}$/.test(cell))) {
    throw new InputError(
      `${table.name}: the mark in ${quoted(first)} could be for thousands or for a bond's 32nds; give ${optionText("decimal", "point")} for thousands, or export decimals`,
    );
  }
  if (!cells.some((cell) => cell.includes(",")) && table.format.endsWith("commas")) return "point";
  const doubtful = isEuropeanFormat(table, roles) ? /[.,]/ : /,/;
  let doubt: string | undefined;
  const mark = await search(table, roles, (row, line) => {
    const marked = prices.find((column) => doubtful.test(row[column] ?? ""));
    if (marked !== undefined) doubt ??= `${table.name}, ${table.unit} ${line}: the mark in ${quoted(row[marked])}`;
    const shown = columns.map((column) => markShownBy(row[column] ?? "")).find(Boolean);
    return shown ?? (line > 10_000 && !doubt ? "point" : undefined);
  });
  if (mark || !doubt) return mark ?? "point";
  throw new InputError(
    `${doubt} could be for decimals or thousands, and no other number tells; give ${optionText("decimal", "comma")} or ${optionText("decimal", "point")}`,
  );
}

/** Beside whole prices, a volume such as 1.234 is as likely to count thousands. */
async function refuseDoubtfulVolume(table: Table, roles: Layout["roles"]): Promise<void> {
  const { volume } = roles;
  const prices = PRICE_ROLES.flatMap((role) => roles[role] ?? []);
  const doubt = volume === undefined ? undefined : cellsOf(table, volume).find((cell) => cell.includes("."));
  if (volume === undefined || doubt === undefined) return;
  const tells = (row: Row): boolean =>
    prices.some((column) => row[column]?.includes(".")) || markShownBy(row[volume] ?? "") !== undefined;
  if (await search(table, roles, (row) => tells(row) || undefined)) return;
  throw new InputError(
    `${table.name}: the point in the volume ${quoted(doubt)} could be for decimals or thousands, and no other number tells; give ${optionText("decimal", "point")}, or ${optionText("decimal", "comma")} for thousands`,
  );
}

/** Among semicolons and dates such as 24.03.2025, a point is as doubtful as a comma. */
function isEuropeanFormat({ format, sample }: Table, { time }: Layout["roles"]): boolean {
  return format.endsWith("semicolons") && /^\d\d?\.\d\d?\./.test(sample[0][time]);
}

/** Rows of prices like 1.234 are decimals on their own, so a later row with a comma may not turn them into thousands. */
function refuseLateComma(table: Table, roles: Layout["roles"]): void {
  if (isEuropeanFormat(table, roles)) return;
  const prices = PRICE_ROLES.flatMap((role) => roles[role] ?? []);
  for (const row of table.sample) {
    if ([...prices, roles.volume ?? []].flat().some((column) => markShownBy(row[column] ?? ""))) return;
    const marked = prices.find((column) => row[column]?.includes("."));
    if (marked === undefined) continue;
    throw new InputError(
      `${table.name}: ${quoted(row[marked])} looks like a decimal, but later rows have a decimal comma; correct them, or give ${optionText("decimal", "comma")} if its point is for thousands`,
    );
  }
}
