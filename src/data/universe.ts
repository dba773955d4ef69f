import { InputError } from "../core/errors.js";
import { plural } from "../core/limits.js";
import type { Prices } from "../core/prices.js";
import { optionText } from "../options/spelling.js";
import { spanNanos } from "../time/units.js";
import { expand, isAside, leftOutOf } from "./files.js";
import { isPriceInput, loadQuietly, type PriceFile, type PriceInput } from "./load.js";
import { readFolder } from "./members/folder.js";
import { asProblem, checkMemberCount, type Member, type Members } from "./members/member.js";
import { arePartsOfTable, readMembersOfTable } from "./members/table.js";
import { checkReadOptions, type SourceOptions } from "./options.js";
import { Oddities } from "./rows/oddities.js";

/** A folder or glob with a file for each member, one file of many symbols, or each member's prices by name. */
export type UniverseInput = string | PriceFile | Readonly<Record<string, PriceInput>>;

/** This many rows cannot show how long their bars are. */
const FEW_ROWS = 4;
const MOST_NAMED = 20;

/** The members, in the order of their names. */
export async function loadUniverse(input: UniverseInput, options: SourceOptions): Promise<Map<string, Prices>> {
  const file = fileOf(input);
  const origin = file?.path ?? "data";
  const members = await readUniverse(input, options);
  const prices = new Map<string, Prices>();
  const oddities = new Oddities();
  for (const [name, member] of members) {
    if (member instanceof InputError) throw brokenError(members, file);
    prices.set(name, member.prices);
    for (const [kind, { count }] of member.oddities) oddities.add(kind, () => name, count);
  }
  const found = [...leftOutOf(file?.path), ...oddities.list()];
  if (found.length > 0) await options.onNote?.(`${origin}, ${plural(prices.size, "member")}: ${found.join("; ")}`);
  return prices;
}

/** Each member or what is wrong with it, in the order of their names. */
export async function readUniverse(input: UniverseInput, options: SourceOptions): Promise<Members> {
  const file = fileOf(input);
  const members = await (file ? fromPath(file, options) : fromObject(input as Record<string, PriceInput>, options));
  if (members.size === 0) throw new InputError(`${file?.path ?? "data"} has no members; give at least one`);
  const sorted = new Map([...members].sort(([a], [b]) => (a < b ? -1 : 1)));
  const isGiven = (name: string): boolean => {
    const own = Object(file ?? (input as Record<string, PriceInput>)[name]);
    // Prices that are loaded already have a length whether or not it was given.
    return own.barLength !== undefined && !("columns" in own && "time" in own);
  };
  return withBarsOfLongest(sorted, isGiven);
}

function fileOf(input: UniverseInput): PriceFile | undefined {
  if (typeof input === "string") return { path: input };
  if (typeof input?.path === "string") return input as PriceFile;
  if (typeof input === "object" && input !== null && !Array.isArray(input) && !isPriceInput(input)) return undefined;
  throw new InputError("a universe needs a path, or each member's prices by name, as in { AAPL: { time, close } }");
}

async function fromPath(file: PriceFile, { signal, extraColumns }: SourceOptions): Promise<Members> {
  const { path, symbol } = file;
  const options = { extraColumns, ...file, signal };
  checkReadOptions(options);
  const paths = expand(path);
  if (paths[0] !== path) {
    const parts = paths.filter((each) => !isAside(each));
    return (await arePartsOfTable(parts, options))
      ? readMembersOfTable(path, parts, options)
      : readFolder(path, paths, options);
  }
  return symbol === undefined ? readMembersOfTable(path, paths, options) : fromObject({ [symbol]: file }, options);
}

async function fromObject(inputs: Readonly<Record<string, PriceInput>>, options: SourceOptions): Promise<Members> {
  checkMemberCount("data", Object.keys(inputs).length);
  const members: Members = new Map();
  for (const [name, input] of Object.entries(inputs)) {
    const member = loadQuietly(input, options).then(({ prices, oddities }) => ({ prices, oddities: oddities.seen }));
    members.set(name, await member.catch(asProblem));
  }
  return members;
}

/** Gives members of few rows the bars of the longest, unless their rows are too close together for those. */
function withBarsOfLongest(members: Members, hasGivenLength: (name: string) => boolean): Members {
  const sound = [...members].filter((entry): entry is [string, Member] => !(entry[1] instanceof InputError));
  if (sound.length === 0) return members;
  const { kind, barLength, labels, doubt } = sound
    .map(([, member]) => member.prices)
    .reduce((a, b) => (b.time.length > a.time.length ? b : a));
  // Holidays and short months bring labels a little closer.
  const leastGap = (spanNanos(barLength) * 3n) / 4n;
  for (const [name, { prices, oddities }] of sound) {
    const { time } = prices;
    if (time.length > FEW_ROWS || prices.kind !== kind || hasGivenLength(name)) continue;
    if (time.some((label, row) => row > 0 && label - time[row - 1] < leastGap)) continue;
    members.set(name, { prices: { ...prices, barLength, labels, doubt }, oddities });
  }
  return members;
}

function brokenError(members: Members, file: PriceFile | undefined): InputError {
  const broken = [...members].filter((entry): entry is [string, InputError] => entry[1] instanceof InputError);
  const [[name, { message }]] = broken;
  const problem = `the member ${name} cannot be read: ${message}`;
  if (broken.length === members.size) return new InputError(problem);
  const names = broken.slice(0, MOST_NAMED).map(([each]) => each);
  const all = [file?.exclude ?? [], names].flat().join();
  const remedy = file ? `give ${optionText("exclude", all)}` : `drop ${names.join(", ")} from the data`;
  const others = broken.length > 1 ? ` and ${plural(broken.length - 1, "other broken member")}` : "";
  return new InputError(`${problem}. To go on without it${others}, ${remedy}`);
}
