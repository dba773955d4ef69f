import { InputError } from "../../core/errors.js";
import { optionText } from "../../options/spelling.js";
import { isNumber, readNumber } from "../cells/numbers.js";
import type { Row, Table } from "../file/table.js";
import { listed, quoted } from "../messages.js";
import type { ReadOptions } from "../options.js";
import { withAdjustments } from "./adjustments.js";
import { givenRoles } from "./given.js";
import {
  ADJUSTING_ROLES,
  isKnownName,
  isRoleName,
  NAMED_ROLES,
  PRICE_ROLES,
  type Role,
  type Roles,
  rankFor,
  type TimedRoles,
  wordsOf,
} from "./names.js";
import { rolesByPosition } from "./positions.js";
import { cellsOf, mostly, valuesOf } from "./sample.js";
import { timeColumns } from "./time-columns.js";

/** Which column is what: as `--columns` says, then by name, or by position where there is no header. */
export function rolesOf(table: Table, options: ReadOptions, extras: readonly number[] = []): TimedRoles {
  const given = givenRoles(options.columns, table);
  const { time, clock } = timeColumns(table, given, options.dateFormat !== undefined);
  const taken = [time, clock, ...Object.values(given), ...extras, ...(table.emptied ?? [])];
  const free = Array.from(table.sample[0].keys()).filter((column) => !taken.includes(column));
  const chosen = columnsOfSymbol(table, free, given, options);
  let roles = { ...rolesByName(table, chosen.length > 0 ? chosen : free, given, options), ...given };
  if (options.edition !== 1 && !("volume" in roles)) roles = { ...upAndDownVolumes(table, free), ...roles };
  // A column that a symbol alone heads holds its closes, even if the symbol is LOW or V.
  if (chosen.length === 1 && options.edition !== 1 && table.header?.[chosen[0]] === options.symbol)
    roles = { ...given };
  if (chosen.length === 1) roles.close ??= chosen[0];
  if (options.edition !== 1 && options.columns === undefined) checkEncoding(table, free);
  roles = withAdjustments(table, roles, given, options);
  if (PRICE_ROLES.every((role) => roles[role] === undefined))
    roles = { ...roles, ...rolesByPosition(table, time, clock, roles.volume, options.edition), ...definedOf(given) };

  if (options.symbol !== undefined && chosen.length === 0 && roles.symbol === undefined)
    throw new InputError(
      `${table.name} has no column of symbols, nor any named ${options.symbol}; drop ${optionText("symbol")}, or give ${optionText("columns", "symbol=NAME")}`,
    );
  if (options.adjusted && roles.adjclose === undefined)
    throw new InputError(
      `${table.name} has no adjusted close; drop ${optionText("adjusted")}, or give ${optionText("columns", "adjclose=NAME")}`,
    );
  return { ...oneKind(table, roles, given), time, clock };
}

/** TradeStation splits the volume of a bar into that of rising ticks and that of falling ones. */
function upAndDownVolumes({ header = [] }: Table, free: readonly number[]): Roles {
  const names = header.map((name) =>
    wordsOf(name)
      .join("")
      .replace(/vol(ume)?$/, ""),
  );
  const up = names.indexOf("up");
  const isPair = names[up - 1] === "close" && names[up + 1] === "down" && free.includes(up) && free.includes(up + 1);
  return isPair ? { volume: up, downvolume: up + 1 } : {};
}

function definedOf(roles: Roles): Roles {
  return Object.fromEntries(Object.entries(roles).filter(([, column]) => column !== undefined));
}

/** A name that could not be decoded may be that of any price, unless it is over the only numbers. */
function checkEncoding(table: Table, free: readonly number[]): void {
  const numbers = free.filter((column) => mostly(cellsOf(table, column), isNumber));
  const isGarbled = (name = ""): boolean => name.includes("\uFFFD") && !isKnownName(name);
  if (numbers.length > 1 && numbers.some((column) => isGarbled(table.header?.[column])))
    throw new InputError(
      `${table.name} has a header in another encoding; give ${optionText("encoding")}, such as gbk, shift_jis or windows-1252, or save it as UTF-8`,
    );
}

/** The columns of the chosen symbol, in a table that has some for each. */
function columnsOfSymbol(table: Table, free: number[], given: Roles, { symbol, edition }: ReadOptions): number[] {
  if (symbol === undefined) return [];
  const about = free.filter((column) => isAbout(table, column, symbol));
  if (edition === 1) return about;
  // Where the rows have symbols, LOW is a share and not the column of lows.
  const isSymbols = (column: number): boolean =>
    isRoleName("symbol", table.header?.[column] ?? "") && !mostly(cellsOf(table, column), isNumber);
  if (given.symbol !== undefined || free.some(isSymbols)) return [];
  const exact = about.filter((column) => [table.header, ...table.captions].some((row) => row?.[column] === symbol));
  return exact.length > 0 ? exact : about;
}

/** Whether a column belongs to a symbol, by a row of tickers or by a name such as AAPL.Close. */
function isAbout({ header, captions }: Table, column: number, symbol: string): boolean {
  const spaced = (name = ""): string => ` ${wordsOf(name).join(" ")} `;
  return (
    captions.some((row) => row[column]?.toLowerCase() === symbol.toLowerCase()) ||
    spaced(header?.[column]).includes(spaced(symbol))
  );
}

function rolesByName(table: Table, columns: readonly number[], given: Roles, { edition }: ReadOptions): Roles {
  const { header = [], captions } = table;
  const written = header.map((name) => (name.includes("%") ? [] : wordsOf(name)));
  // Where every price is adjusted, that word tells none apart.
  const hasPlain = columns.some((column) =>
    PRICE_ROLES.some((role) => rankFor(role, written[column] ?? [], edition) < Infinity),
  );
  const plain = hasPlain ? written : written.map((name) => name.filter((word) => !/^adj(usted)?$/.test(word)));
  const roles: Roles = {};
  for (const role of NAMED_ROLES.filter((each) => !(each in given))) {
    const words = role === "adjclose" || role === "adjvolume" ? written : plain;
    const rank = (column: number): number =>
      edition === 1 || mayHold(table, column, role) ? rankFor(role, words[column] ?? [], edition) : Infinity;
    const fitting = columns.filter((column) => rank(column) < Infinity).sort((a, b) => rank(a) - rank(b));
    if (fitting.length === 0) continue;
    const tied = fitting.filter((column) => rank(column) === rank(fitting[0]));
    roles[role] = role === "volume" ? volumeAmong(table, fitting, tied, roles.close) : fitting[0];
    const differ = tied.some((column) => table.sample.some((row) => row[column] !== row[tied[0]]));
    if (differ && PRICE_ROLES.some((price) => price === role)) {
      const names = tied.map((column) =>
        [header, ...captions]
          .map((row) => row[column] ?? "")
          .join(" ")
          .trim(),
      );
      throw new InputError(
        `${table.name} has several columns that could be the ${role} (${listed(names)}); choose with ${optionText("symbol", "NAME")} or ${optionText("columns", `${role}=${tied[0] + 1}`)}`,
      );
    }
  }
  return roles;
}

/** A column of `true` is no adjusted close, one of `train` no split, and an empty one tells no symbols apart. */
function mayHold(table: Table, column: number, role: Role): boolean {
  if (role === "symbol") return cellsOf(table, column).length > 0;
  if (!ADJUSTING_ROLES.some((each) => each === role)) return true;
  const cells = valuesOf(table, column);
  return cells.length === 0 || cells.some((cell) => /\d/.test(cell));
}

/** `tied` are those of the `fitting` columns whose names are equally good. */
function volumeAmong(table: Table, fitting: number[], tied: number[], close: number | undefined): number {
  const number = (row: Row, column: number): number => readNumber(row[column], "point");
  // Currency markets have no volume of their own, and leave it at 0 beside a count of ticks.
  const best = fitting.find((column) => cellsOf(table, column).some((cell) => readNumber(cell, "point") !== 0));
  if (best === undefined || close === undefined) return best ?? fitting[0];
  // Of a volume in units and one in money, the second is the first times the price.
  const isUnits = (column: number): boolean =>
    mostly(
      table.sample.filter((row) => number(row, best) > 0),
      (row) => {
        const ratio = number(row, best) / number(row, column);
        return Math.abs(ratio / number(row, close) - 1) < Math.min(0.2, Math.abs(ratio * number(row, close) - 1));
      },
    );
  return tied.find((column) => column !== best && isUnits(column)) ?? best;
}

/** Whole bars come before quotes, and quotes before a single price. */
function oneKind(table: Table, roles: Roles, given: Roles): Roles {
  const { open, high, low, close, bid, ask, volume, downvolume, adjclose, adjvolume, dividend, split, symbol } = roles;
  const others = { volume, downvolume, adjclose, adjvolume, dividend, split, symbol };
  const missing = (["open", "high", "low", "close"] as const).filter((role) => roles[role] === undefined);
  const wantsQuotes = given.bid !== undefined || given.ask !== undefined;
  if (missing.length === 0 && !wantsQuotes) return { open, high, low, close, ...others };
  if (bid !== undefined && ask !== undefined && given.close === undefined) return { bid, ask, symbol };
  const partOfBar = given.close === undefined ? (open ?? high ?? low) : (given.open ?? given.high ?? given.low);
  const single = close ?? bid ?? ask;
  if (single !== undefined && partOfBar === undefined) return { close: single, ...others };
  const alone =
    close === undefined
      ? ""
      : `, or read one price alone with ${optionText("columns", quoted(`close=${table.header?.[close] ?? close + 1}`))}`;
  throw new InputError(
    `${table.name} has no ${missing.join(" or ")} column; name it with ${optionText("columns", `${missing[0]}=NAME`)}${alone}`,
  );
}
