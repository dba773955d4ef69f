// Looks at a table's first rows, without using them up.

import { isPlaceholder } from "../cells/numbers.js";
import type { Row, Table } from "../file/table.js";
import { columnsRead, type Roles } from "./names.js";

export function cellsOf({ sample }: Table, column: number): string[] {
  return sample.map((row) => row[column]).filter(Boolean);
}

/** The same, less words such as `N/A`. */
export function valuesOf(table: Table, column: number): string[] {
  return cellsOf(table, column).filter((cell) => !isPlaceholder(cell));
}

export function mostly<T>(values: readonly T[], test: (value: T) => boolean): boolean {
  return values.filter(test).length > 0.75 * values.length;
}

/** The first thing that `look` finds in the table's rows. */
export async function search<T>(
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
