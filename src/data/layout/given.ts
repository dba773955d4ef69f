import { InputError } from "../../core/errors.js";
import { optionText } from "../../options/spelling.js";
import type { Table } from "../file/table.js";
import { listed, quoted } from "../messages.js";
import { ROLES, type Role, type Roles, wordsOf } from "./names.js";

/** What `--columns` says. A role that is present but undefined is not to be read. */
export function givenRoles(option: string | undefined, table: Table): Roles {
  if (option === undefined) return {};
  const items = option.split(",").map((item) => item.trim());
  const byPosition = !option.includes("=");
  const entries = items.flatMap((item, position): [string, number | undefined][] => {
    const [, role, name] = /^([^=]*)=?(.*)$/s.exec(item) as string[];
    if (byPosition && /^(|-|_|skip)$/.test(item)) return [];
    const column =
      name === "-" ? undefined : columnNamed(byPosition ? String(position + 1) : name.trim(), table, byPosition);
    return [[role.trim().toLowerCase(), column]];
  });
  const hasDate = entries.some(([role]) => role === "date");
  const roles: Roles = {};
  for (const [word, column] of entries) {
    const role = (word === "date" ? "time" : word === "time" && hasDate ? "clock" : word) as Role;
    if (!ROLES.includes(role) || role in roles) {
      throw new InputError(
        `${optionText("columns")} cannot take ${quoted(word)}; give each of date, ${ROLES.filter((each) => each !== "clock").join(", ")} at most once, and - to skip a column`,
      );
    }
    roles[role] = column;
  }
  // A list says everything, though it may leave the time to be found.
  if (byPosition) for (const role of ROLES) if (role !== "time" || "time" in roles) roles[role] ??= undefined;
  return roles;
}

/** What `--columns` takes for a column: its number, unless that is the name of another. */
export function columnText(header: Table["header"], column: number): string {
  const number = String(column + 1);
  return header?.includes(number) ? header[column] : number;
}

/** The column of a name that a strategy declares: as written, or else whatever its case and spacing. */
export function extraColumn({ header = [], name: file }: Table, name: string): number {
  const plain = (text: string): string => wordsOf(text).join("");
  const where = (test: (title: string) => boolean): number[] => header.flatMap((title, at) => (test(title) ? at : []));
  const exact = where((title) => title === name);
  const found = exact.length > 0 ? exact : where((title) => plain(title) === plain(name));
  if (found.length === 1) return found[0];
  throw new InputError(
    found.length > 1
      ? `${file} has several columns named ${name}; rename all but one`
      : `${file} has no column ${name}, which the strategy reads; ${header.length ? `add it, or read one of ${listed(header)}` : "give it a header that names one"}`,
  );
}

function columnNamed(name: string, { header = [], sample, name: file }: Table, isNumber: boolean): number {
  const named = isNumber ? -1 : header.findIndex((each) => each.toLowerCase() === name.toLowerCase());
  const column = named < 0 && /^\d+$/.test(name) ? Number(name) - 1 : named;
  const width = sample[0].length;
  if (column >= 0 && column < width) return column;
  throw new InputError(
    `${file} has no column ${quoted(name)}; give ${optionText("columns")} a number from 1 to ${width}${header.length ? ` or one of ${listed(header)}` : ""}`,
  );
}
