import { InputError } from "../../core/errors.js";
import { optionText } from "../../options/spelling.js";
import type { Table } from "../file/table.js";
import { quoted } from "../messages.js";
import { isSentinel } from "../missing.js";
import type { ReadOptions } from "../options.js";
import { priceColumns, type TimedRoles } from "./names.js";

/** No price that Databento writes as a decimal is this large, and none in billionths much smaller. */
const LEAST_BILLIONTHS = 1e6;
const LEAN_TIME = /^\d{8} \d\d:\d\d$/;

/** What a file's prices must be divided by. Databento writes whole billionths, unless asked for decimals. */
export function priceDivisorOf(table: Table, roles: TimedRoles, options: ReadOptions): number {
  if (options.priceDivisor !== undefined) return options.priceDivisor;
  if (options.edition === 1) return 1;
  const { name, header, sample } = table;
  const cells = sample.flatMap((row) => priceColumns(roles).flatMap((column) => row[column] || []));
  // Lean scales the prices of shares and options, but not those of indices, and its files do not say which they hold.
  if (!header && LEAN_TIME.test(sample[0][roles.time]) && cells.every((cell) => /^\d{3,}$/.test(cell)))
    throw new InputError(
      `${name} has Lean's layout and whole prices such as ${quoted(cells[0])}, which may be ten-thousandths; give ${optionText("priceDivisor", "10000")}, or ${optionText("priceDivisor", "1")} for the prices as written`,
    );
  const has = (...names: string[]): boolean => names.some((each) => header?.includes(each));
  if (!has("ts_event", "ts_recv") || !has("rtype", "publisher_id", "instrument_id")) return 1;
  const first = cells.map(Number).find((price) => Math.abs(price) > 0 && !isSentinel(price));
  return first === undefined || (Number.isInteger(first) && Math.abs(first) >= LEAST_BILLIONTHS) ? 1e9 : 1;
}
