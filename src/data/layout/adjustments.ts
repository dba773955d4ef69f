import { InputError } from "../../core/errors.js";
import { optionText } from "../../options/spelling.js";
import { firstMarkIn, isNumber, readNumber } from "../cells/numbers.js";
import type { Table } from "../file/table.js";
import { quoted } from "../messages.js";
import type { ReadOptions } from "../options.js";
import { type Roles, rankFor, wordsOf } from "./names.js";

const FACTOR = /^(cum(ulative)?)?(price)?adj(ust(ed|ment|ing)?)?(price)?(factor|ratio)$|^cfacpr$|复权因子$/;

/** The roles, less those for adjusting that are not to be used. */
export function withAdjustments(table: Table, roles: Roles, given: Roles, options: ReadOptions): Roles {
  const { adjclose, adjvolume, dividend, split, ...rest } = roles;
  const plain = { ...rest, close: roles.close ?? adjclose };
  if (options.edition === 1) return options.adjusted ? { ...plain, adjclose } : plain;
  if (options.raw) return plain;
  const names = table.header?.map(wordsOf) ?? [];
  const { close } = plain;
  if (close !== undefined && (close === adjclose || rankFor("adjclose", names[close] ?? []) < Infinity)) {
    if (!options.adjusted) checkAlike(table, plain);
    return { ...plain, adjclose };
  }
  if (adjclose === undefined) {
    if (dividend === undefined && split === undefined && !("adjclose" in given)) refuseFactor(table, names);
    return { ...plain, dividend, split };
  }
  const rank = (words: string[] = []): number => rankFor("close", words);
  const isOtherPrice = given.close !== undefined && names.some((words) => rank(words) < rank(names[given.close ?? 0]));
  if (isOtherPrice && given.adjclose === undefined && !options.adjusted)
    throw new InputError(
      `${table.name} has an adjusted close, which does not belong to the column chosen as the close; give ${optionText("raw")} to read that as written`,
    );
  return { ...plain, adjclose, adjvolume, dividend, split };
}

/** Some vendors multiply by their factor and some divide, and it may hold for its own day or for all before it. */
function refuseFactor({ name, header = [] }: Table, names: readonly string[][]): void {
  const column = names.findIndex((words) => FACTOR.test(words.join("")));
  if (column >= 0)
    throw new InputError(
      `${name} has a column of adjustment factors, ${quoted(header[column])}, which vendors define in different ways; add an adj_close column made from it, or give ${optionText("raw")} for the prices as written`,
    );
}

/** An adjusted close beside an open, a high and a low as traded would make a gain or a loss of every bar. */
function checkAlike({ name, header = [], sample }: Table, { high, low, close }: Roles): void {
  if (high === undefined || low === undefined || close === undefined || /adj/i.test(header[low])) return;
  const isOutside = sample.some((row) => {
    const cells = [row[high], row[low], row[close]];
    const mark = firstMarkIn(cells) ?? "point";
    const [highest, lowest, last] = cells.map((cell) => readNumber(cell, mark));
    return cells.every(isNumber) && lowest > 0 && last > 0 && (last < 0.99 * lowest || last > 1.01 * highest);
  });
  if (isOutside)
    throw new InputError(
      `${name}: the close, ${quoted(header[close])}, is adjusted and the other prices are not; read the plain close too, or this one alone with ${optionText("columns", "open=-,high=-,low=-")}`,
    );
}
