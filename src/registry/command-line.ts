import { isAbsolute, relative, sep } from "node:path";
import { withRatePaths } from "../backtest/rate-files.js";
import { STANDARD_INPUT } from "../data/files.js";
import type { PriceFile } from "../data/load.js";
import { isCostList } from "../options/cost-lists.js";
import { quoted } from "../options/shell.js";
import { flagOf } from "../options/spelling.js";
import { declarationOf } from "../options/table.js";
import { isNoted } from "./recorded-rank.js";
import type { Request } from "./request.js";

/** Systems refuse a longer argument. */
const LONGEST_WORD = 128_000;

export interface CommandLine {
  readonly command: string;
  readonly commandNotes: readonly string[];
}

/** The command that asks for the same again from the current folder, and what it needs besides. */
export function commandLine(kind: string, request: Request): CommandLine {
  const { strategy, data, params, options } = request;
  const sources = Object.keys(data);
  const notes: string[] = [];
  const standIn = (word: string, meaning: string): string => {
    notes.push(`${word} stands for ${meaning}.`);
    return word;
  };
  const forSource = (flag: string, source: string, value: unknown): string[] => {
    if (typeof value === "boolean") return value ? [`${flag}-source`, source] : [];
    // A value with = in it would be read as a source's name.
    return [flag, sources.length > 1 || String(value).includes("=") ? `${source}=${value}` : String(value)];
  };

  const { origin, code } = strategy;
  const words = [
    "aura",
    request.symbols ? "sweep" : kind,
    origin ? nearby(origin) : standIn("STRATEGY", "a file that exports the strategy, which was made in a program"),
  ];
  if (origin?.endsWith(".json")) for (const module of code?.modules ?? []) words.push("--nodes", nearby(module));
  for (const [source, { file }] of Object.entries(data)) {
    const { path, edition, ...reading }: Partial<PriceFile> = file ?? {};
    // The first release adjusted prices only on request.
    const raw = reading.raw || (edition === 1 && !reading.adjusted);
    const given = path
      ? nearby(path)
      : standIn("FILE", `a file of the prices of ${source}, which were given as arrays`);
    if (given === STANDARD_INPUT) notes.push(`The prices of ${source} came from standard input.`);
    words.push(...forSource(request.symbols ? "--each" : "--data", source, given));
    for (const [name, value] of Object.entries({ ...reading, raw }))
      words.push(...forSource(flagOf(name), source, value));
  }
  if (request.benchmark) {
    const { path, ...reading }: Partial<PriceFile> = request.benchmark.file ?? {};
    const isPlain = path && Object.keys(reading).length === 0;
    words.push(
      "--benchmark",
      isPlain ? nearby(path) : standIn("BENCHMARK", "a file of the benchmark's prices, as the program read them"),
    );
  }
  if (request.list) {
    const { file } = request.list;
    words.push("--sets", file ? nearby(file) : standIn("SETS", "a file of the sets, which the program listed"));
  }
  for (const [name, values] of Object.entries(params)) {
    if (Object.hasOwn(request.list?.columns ?? {}, name)) continue;
    const list = String(values);
    words.push(
      "-p",
      `${name}=${list.length <= LONGEST_WORD ? list : standIn("VALUES", `a list of ${name} that is too long to show`)}`,
    );
  }
  for (const [name, value] of Object.entries(withRatePaths(options, nearby))) {
    const flag = flagOf(name);
    if (value === null || value === false) continue;
    if (value === true) words.push(flag);
    else if (isNoted(value))
      words.push(flag, standIn("EXPRESSION", `what this function of a program computes: ${value.function}`));
    else if (Array.isArray(value) && declarationOf(name)?.type.repeats)
      words.push(...value.flatMap((item) => [flag, String(item)]));
    else if (typeof value !== "object" || Array.isArray(value)) words.push(flag, String(value));
    else if (isShared(name, value, sources)) words.push(flag, String(Object.values(value)[0]));
    else for (const [source, each] of Object.entries(value)) words.push(...forSource(flag, source, each));
  }
  return { command: words.map(quoted).join(" "), commandNotes: notes };
}

/** Whether a term that is given by source is the same for all of them. A list of costs is an axis for each. */
function isShared(name: string, bySource: object, sources: readonly string[]): boolean {
  const [first] = Object.values(bySource);
  if (isCostList(name, first)) return sources.length === 1;
  return first !== undefined && sources.every((source) => Reflect.get(bySource, source) === first);
}

/** A path inside the current folder is given from there, so that a report that is passed on names no more than it must. */
function nearby(path: string): string {
  if (!isAbsolute(path)) return path;
  const inside = relative(".", path) || ".";
  if (inside.split(sep)[0] === ".." || isAbsolute(inside)) return path;
  return inside.startsWith("-") ? `.${sep}${inside}` : inside;
}
