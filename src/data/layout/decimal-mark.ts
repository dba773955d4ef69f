import { InputError } from "../../core/errors.js";
import { optionText } from "../../options/spelling.js";
import { type DecimalMark, firstMarkIn, markShownBy } from "../cells/numbers.js";
import type { Row, Table } from "../file/table.js";
import { quoted } from "../messages.js";
import { priceColumns, type TimedRoles } from "./names.js";
import { cellsOf, search } from "./sample.js";

/** The decimal mark, from the first unambiguous price or volume. 1.234 alone is a decimal; 1,234 is refused. */
export async function decimalOf(table: Table, roles: TimedRoles): Promise<DecimalMark> {
  const prices = priceColumns(roles);
  const columns = [...prices, roles.volume ?? []].flat();
  const cells = columns.flatMap((column) => cellsOf(table, column));
  const sampled = firstMarkIn(cells);
  if (sampled) return sampled;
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
    const shown = firstMarkIn(columns.map((column) => row[column] ?? ""));
    return shown ?? (line > 10_000 && !doubt ? "point" : undefined);
  });
  if (mark || !doubt) return mark ?? "point";
  throw new InputError(
    `${doubt} could be for decimals or thousands, and no other number tells; give ${optionText("decimal", "comma")} or ${optionText("decimal", "point")}`,
  );
}

/** Beside whole prices, a volume such as 1.234 is as likely to count thousands. */
export async function refuseDoubtfulVolume(table: Table, roles: TimedRoles): Promise<void> {
  const { volume } = roles;
  const prices = priceColumns(roles);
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
function isEuropeanFormat({ format, sample }: Table, { time }: TimedRoles): boolean {
  return format.endsWith("semicolons") && /^\d\d?\.\d\d?\./.test(sample[0][time]);
}

/** Rows of prices like 1.234 are decimals on their own, so a later row with a comma may not turn them into thousands. */
export function refuseLateComma(table: Table, roles: TimedRoles): void {
  if (isEuropeanFormat(table, roles)) return;
  const prices = priceColumns(roles);
  for (const row of table.sample) {
    if ([...prices, roles.volume ?? []].flat().some((column) => markShownBy(row[column] ?? ""))) return;
    const marked = prices.find((column) => row[column]?.includes("."));
    if (marked === undefined) continue;
    throw new InputError(
      `${table.name}: ${quoted(row[marked])} looks like a decimal, but later rows have a decimal comma; correct them, or give ${optionText("decimal", "comma")} if its point is for thousands`,
    );
  }
}
