import { statSync } from "node:fs";
import { InputError } from "../../core/errors.js";
import { formatCount, plural } from "../../core/limits.js";
import type { Prices } from "../../core/prices.js";
import { formatTime } from "../../time/iso.js";
import { formatSpan } from "../../time/units.js";
import { unexplainedJumps } from "../adjust/jumps.js";
import { withTable } from "../file/open.js";
import { expand, leftOutOf, STANDARD_INPUT, stemOf } from "../files.js";
import type { PriceFile } from "../load.js";
import { checkReadOptions } from "../options.js";
import { readFiles } from "../read.js";
import { Oddities } from "../rows/oddities.js";
import { symbolOfPartition } from "../rows/symbols.js";
import { readUniverse } from "../universe.js";
import { onWrittenDates } from "./dates.js";
import { asProblem } from "./member.js";
import { aboutSparseRows, sparseRows, unite } from "./rows.js";
import { arePartsOfTable, hasRowsOfSeveral } from "./table.js";
import { wideColumnsOf } from "./wide.js";

export interface MemberDescription {
  readonly name: string;
  readonly rows: number;
  readonly first: string;
  readonly last: string;
  /** Null for quotes. */
  readonly barLength: string | null;
  readonly oddities: readonly string[];
}

export interface UniverseDescription {
  readonly members: readonly MemberDescription[];
  readonly broken: readonly { readonly name: string; readonly problem: string }[];
  /** On files of a folder that were left out, and on rows that few members have. */
  readonly notes: readonly string[];
}

/** How many files are compared to tell members from the periods of one instrument. */
const COMPARED = 4;

/** Other names may be those of prices, in a language that is not known. */
const TICKER = /^[A-Z\d^][A-Z\d.=/_-]*$/;

/** Reads a universe as a run would, but goes on past broken members. */
export async function describeUniverse(file: PriceFile): Promise<UniverseDescription> {
  const members: MemberDescription[] = [];
  const broken: { name: string; problem: string }[] = [];
  const sound = new Map<string, Prices>();
  for (const [name, member] of await readUniverse(file, {})) {
    if (member instanceof InputError) {
      broken.push({ name, problem: member.message });
      continue;
    }
    sound.set(name, member.prices);
    const { kind, time, barLength } = member.prices;
    members.push({
      name,
      rows: time.length,
      first: formatTime(time[0]),
      last: formatTime(time[time.length - 1]),
      barLength: kind === "bars" ? formatSpan(barLength) : null,
      oddities: [...new Oddities(member.oddities).list(), ...unexplainedJumps(member.prices)],
    });
  }
  return { members, broken, notes: [...leftOutOf(file.path), ...notesOnRows(sound)] };
}

function notesOnRows(written: ReadonlyMap<string, Prices>): string[] {
  let members: ReadonlyMap<string, Prices>;
  try {
    members = onWrittenDates(written, [...written.keys()]);
  } catch (error) {
    return [asProblem(error).message];
  }
  const time = Array.from(members.values(), (each) => each.time).reduce(unite, new BigInt64Array());
  const rows = sparseRows(time, members.values());
  if (rows.length === 0) return [];
  return [
    `Most listed members have no bar in ${formatCount(rows.length)} of ${plural(time.length, "row")}, ${aboutSparseRows(time[rows[0]], members)}`,
  ];
}

/** Whether the start of the data shows several instruments. */
export async function seemsUniverse(file: PriceFile): Promise<boolean> {
  checkReadOptions(file);
  if (file.exclude !== undefined) return true;
  // Standard input cannot be read twice, and nor can a pipe that has a path.
  if (file.symbol !== undefined || file.path === STANDARD_INPUT) return false;
  const paths = expand(file.path);
  if (paths.length > 1)
    return (
      new Set(paths.map(symbolOfPartition)).size > 1 || (await arePartsOfTable(paths, file)) || sharePeriod(paths, file)
    );
  return statSync(paths[0]).isFile() && (await hasSymbols(paths[0], file).catch(asProblem)) === true;
}

/** The files of one instrument are told apart by dates or numbers, or else hardly overlap. */
async function sharePeriod(paths: readonly string[], file: PriceFile): Promise<boolean> {
  if (new Set(paths.map((path) => stemOf(path).replace(/\d{1,2}/g, ""))).size === 1 && !paths.every(isNumbered))
    return false;
  const times: BigInt64Array[] = [];
  for (const path of paths.slice(0, COMPARED)) {
    const read = await readFiles(path, [path], file).catch(asProblem);
    if (!(read instanceof InputError)) times.push(read.prices.time);
  }
  const inside = (a: BigInt64Array, b: BigInt64Array): boolean =>
    b[0] < a[a.length >> 1] && a[a.length >> 1] <= b[b.length - 1];
  return times.some((a) => times.some((b) => a !== b && inside(a, b)));
}

/** Some exchanges have numbers for symbols. */
function isNumbered(path: string): boolean {
  return /^\d{4,6}(\.[a-z]+)?$/i.test(stemOf(path));
}

function hasSymbols(path: string, file: PriceFile): Promise<boolean> {
  return withTable(path, file, async (table) => {
    const wide = wideColumnsOf(table, file);
    if (wide) return wide.symbols.size > 1 && [...wide.symbols.keys()].every((name) => TICKER.test(name));
    return hasRowsOfSeveral(table, file);
  });
}
