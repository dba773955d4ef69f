import { isAbsolute, relative, sep } from "node:path";
import { withRatePaths } from "../backtest/rate-files.js";
import { InputError } from "../core/errors.js";
import { expand, STANDARD_INPUT, stemOf } from "../data/files.js";
import type { PriceFile } from "../data/load.js";
import { symbolOfPartition } from "../data/rows/symbols.js";
import { listText } from "../grid/axis.js";
import { isCostList } from "../options/cost-lists.js";
import { recordedNames } from "../options/declaration.js";
import { quoted } from "../options/shell.js";
import { flagOf } from "../options/spelling.js";
import { declarationOf, TIMEOUT, TRADING } from "../options/table.js";
import type { Flags, RunCommand } from "../report/model.js";
import { isNoted } from "./recorded-rank.js";
import type { Request } from "./request.js";

/** Systems refuse a longer argument. */
const LONGEST_WORD = 128_000;

export interface CommandLine {
  readonly command: string;
  readonly commandNotes: readonly string[];
}

const RUN_OPTIONS = ["from", "to", "seed", ...recordedNames(TRADING, TIMEOUT)];

const line = (words: readonly string[]): string => words.map(quoted).join(" ");

/** The command that asks for the same again from the current folder, and what it needs besides. */
export function commandLine(kind: string, request: Request): CommandLine {
  const { symbols, options } = request;
  const writer = new Writer(request);
  const words = [
    ...writer.start(symbols ? "sweep" : kind),
    ...writer.data(symbols ? "--each" : "--data"),
    ...writer.benchmark(),
    ...writer.grid(),
    ...writer.options(options).flatMap(([, each]) => each),
  ];
  return { command: line(words), commandNotes: writer.notes };
}

/** The `aura run` command for one set of a sweep or a walk. The page fills in `params`. */
export function runCommand(request: Request): RunCommand {
  const { symbols, levels = [], options, data } = request;
  const writer = new Writer(request);
  const flagsOf = (given: object): Flags =>
    Object.fromEntries(writer.options(given).map(([name, words]) => [name, line(words)]));
  const flags = {
    start: line(writer.start("run")),
    data: line(writer.data("--data")),
    params: "",
    benchmark: line(writer.benchmark()),
    ...flagsOf(Object.fromEntries(Object.entries(options).filter(([name]) => RUN_OPTIONS.includes(name)))),
  };
  const [[source, { file }]] = Object.entries(data);
  const members = file && symbols && filesOfMembers(file, symbols);
  const parts = members?.map((member) => ({ data: line(writer.file("--data", source, member)) }));
  return { flags, parts: parts ?? levels.map(flagsOf), notes: [...new Set(writer.notes)] };
}

/** How to read each member of a universe alone: from its own file, or by its symbol. */
function filesOfMembers({ exclude: _, ...file }: PriceFile, symbols: readonly string[]): PriceFile[] {
  let paths: string[] = [];
  try {
    paths = expand(file.path);
  } catch (error) {
    // A record's report outlives its prices.
    if (!(error instanceof InputError)) throw error;
  }
  const own = paths.filter((path) => path !== file.path && symbolOfPartition(path) === undefined);
  const byName = new Map(own.map((path) => [stemOf(path), path]));
  return symbols.map((symbol) => {
    const path = byName.get(symbol);
    return path ? { ...file, path } : { ...file, symbol };
  });
}

/** Writes the parts of a request as words, and notes what has no words. */
class Writer {
  readonly notes: string[] = [];
  private readonly sources: string[];

  constructor(private readonly request: Request) {
    this.sources = Object.keys(request.data);
  }

  start(command: string): string[] {
    const { origin, code } = this.request.strategy;
    const modules = origin?.endsWith(".json") ? (code?.modules ?? []) : [];
    return [
      "aura",
      command,
      origin
        ? nearby(origin)
        : this.standIn("STRATEGY", "a file that exports the strategy, which was made in a program"),
      ...modules.flatMap((module) => ["--nodes", nearby(module)]),
    ];
  }

  data(flag: string): string[] {
    return Object.entries(this.request.data).flatMap(([source, { file }]) => this.file(flag, source, file));
  }

  file(flag: string, source: string, { path, edition, ...reading }: Partial<PriceFile> = {}): string[] {
    // The first release adjusted prices only on request.
    const raw = reading.raw || (edition === 1 && !reading.adjusted);
    const given = path
      ? nearby(path)
      : this.standIn("FILE", `a file of the prices of ${source}, which were given as arrays`);
    if (given === STANDARD_INPUT) this.notes.push(`The prices of ${source} came from standard input.`);
    return [
      ...this.forSource(flag, source, given),
      ...Object.entries({ ...reading, raw }).flatMap(([name, value]) => this.forSource(flagOf(name), source, value)),
    ];
  }

  benchmark(): string[] {
    if (!this.request.benchmark) return [];
    const { path, ...reading }: Partial<PriceFile> = this.request.benchmark.file ?? {};
    const isPlain = path && Object.keys(reading).length === 0;
    return [
      "--benchmark",
      isPlain ? nearby(path) : this.standIn("BENCHMARK", "a file of the benchmark's prices, as the program read them"),
    ];
  }

  grid(): string[] {
    const { list, params, strategy } = this.request;
    const words = list
      ? ["--sets", list.file ? nearby(list.file) : this.standIn("SETS", "a file of the sets, which the program listed")]
      : [];
    for (const [name, values] of Object.entries(params)) {
      if (Object.hasOwn(list?.columns ?? {}, name)) continue;
      const param = strategy.params.find((each) => each.name === name);
      const text =
        typeof values === "object" && param?.type === "choice" ? listText(values, param.options) : String(values);
      const isShown = text.length <= LONGEST_WORD;
      words.push(
        "-p",
        `${name}=${isShown ? text : this.standIn("VALUES", `a list of ${name} that is too long to show`)}`,
      );
    }
    return words;
  }

  options(options: object): [name: string, words: string[]][] {
    return Object.entries(withRatePaths(options, nearby)).map(([name, value]) => [name, this.option(name, value)]);
  }

  private option(name: string, value: unknown): string[] {
    const flag = flagOf(name);
    if (value === null || value === false) return [];
    if (value === true) return [flag];
    if (isNoted(value))
      return [flag, this.standIn("EXPRESSION", `what this function of a program computes: ${value.function}`)];
    if (Array.isArray(value) && declarationOf(name)?.type.repeats) return value.flatMap((item) => [flag, String(item)]);
    if (typeof value !== "object" || Array.isArray(value)) return [flag, String(value)];
    if (isShared(name, value, this.sources)) return [flag, String(Object.values(value)[0])];
    return Object.entries(value).flatMap(([source, each]) => this.forSource(flag, source, each));
  }

  private forSource(flag: string, source: string, value: unknown): string[] {
    if (typeof value === "boolean") return value ? [`${flag}-source`, source] : [];
    // A value with = in it would be read as a source's name.
    return [flag, this.sources.length > 1 || String(value).includes("=") ? `${source}=${value}` : String(value)];
  }

  private standIn(word: string, meaning: string): string {
    this.notes.push(`${word} stands for ${meaning}.`);
    return word;
  }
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
