// Turns flags into the library's options.

import { existsSync } from "node:fs";
import { InputError } from "../core/errors.js";
import type { PriceFile } from "../data/load.js";
import type { ReadOptions } from "../data/options.js";
import { isCostList } from "../options/cost-lists.js";
import type { Declaration, OptionsOf } from "../options/declaration.js";
import { flagOf } from "../options/spelling.js";
import { DATA, DEFAULT_STORE, type LIBRARY_ONLY, READING, SHARED, TRADING } from "../options/table.js";
import type { RankOptions } from "../search/ranking.js";
import type { Flags } from "./flags.js";

const NAMED = /^([\p{L}_$][\p{L}\p{N}_$.-]*)=(.*)$/su;

const { data: _data, params: _params, nodes: _nodes, store: _store, ...PLAIN } = SHARED;

export type PlainOptions = Partial<Omit<OptionsOf<typeof PLAIN>, keyof typeof LIBRARY_ONLY>> & RankOptions;

/** Every option that the library takes just as its flag gives it. The rest have functions of their own here. */
export function plainOptions(flags: Flags, sources: readonly string[] = []): PlainOptions {
  const given = Object.entries<Declaration>(PLAIN).map(([name, declaration]) => {
    if (!declaration.perSource) return [name, forAllSources(flags, name, sources)];
    const values = bySource(flags, name, declaration, sources);
    return [name, sharedList(flags, name, sources) ?? (values.size > 0 ? Object.fromEntries(values) : undefined)];
  });
  return Object.fromEntries(given.filter(([, value]) => value !== undefined));
}

/** A list of costs without a source's name is one axis for them all, so it is not handed to each. */
function sharedList(flags: Flags, option: string, sources: readonly string[]): string | undefined {
  const texts: string[] = [Reflect.get(flags, option) ?? []].flat();
  const list = texts.find((text) => isCostList(option, text) && !NAMED.test(text));
  if (list === undefined || texts.length === 1) return list;
  if (texts.length >= sources.length) return undefined;
  throw new InputError(
    `${flagOf(option)} ${list} is a list for every source, so none can have its own; write name=VALUE for each source`,
  );
}

function forAllSources(flags: Flags, option: string, sources: readonly string[]): unknown {
  const given = Reflect.get(flags, option);
  const [, name, value] = (option in TRADING && typeof given === "string" && NAMED.exec(given)) || [];
  if (name === undefined || !(sources.includes(name) || value.endsWith("%"))) return given;
  const flag = flagOf(option);
  throw new InputError(`${flag} is for the whole account, so it takes no source's name; write ${flag} ${value}`);
}

export function storeOf({ store = DEFAULT_STORE }: Flags): string | undefined {
  return store === false ? undefined : store;
}

export function paramsOf({ param = [] }: Flags): Record<string, string> {
  const params: Record<string, string> = Object.create(null);
  for (const text of param) {
    const [, name, value] = NAMED.exec(text) ?? [];
    if (name === undefined) throw new InputError(`-p takes name=value, such as -p fast=10, not "${text}"`);
    if (name in params)
      throw new InputError(`parameter ${name} is given twice; list its values once, as in -p ${name}=1,2`);
    params[name] = value;
  }
  return params;
}

/** Each source's file, with the options for reading it. */
export function filesOf(flags: Flags, sources: readonly string[]): Record<string, PriceFile> {
  if (sources.length > 1 && flags.data?.some((text) => !NAMED.test(text))) {
    throw new InputError(
      `the strategy has several sources, so name each file: ${sources.map((name) => `--data ${name}=FILE`).join(" ")}`,
    );
  }
  const readOptions = readOptionsOf(flags, sources);
  return Object.fromEntries(
    Array.from(pathsOf(flags, sources), ([source, path]) => [source, { path, ...readOptions(source) }]),
  );
}

export function pathsOf(flags: Flags, sources: readonly string[]): Map<string, string> {
  return bySource(flags, "data", DATA.data, sources) as Map<string, string>;
}

export function readOptionsOf(flags: Flags, sources: readonly string[]): (source: string) => ReadOptions {
  const options = Object.entries(READING).map(([name, each]) => [name, bySource(flags, name, each, sources)] as const);
  return (source) =>
    Object.fromEntries(options.flatMap(([name, values]) => (values.has(source) ? [[name, values.get(source)]] : [])));
}

/** A flag's values by source. A value without a name goes to every source that has none of its own. */
function bySource(
  flags: Flags,
  option: string,
  declaration: Declaration,
  sources: readonly string[],
): Map<string, unknown> {
  const { placeholder, parse = String } = declaration.type;
  if (!placeholder) return switchBySource(flags, option, sources);
  const flag = flagOf(option);
  const known = new Set(sources);
  const texts = new Map<string | undefined, string>();
  for (const text of Reflect.get(flags, option) ?? []) {
    const named = NAMED.exec(text);
    const isNamed =
      named &&
      (!declaration.mayHoldEquals ||
        known.has(named[1]) ||
        (option === "convert" && isConversion(named[2]) && !isConversion(text)));
    const [, name, value = text] = isNamed ? named : [];
    if (texts.has(name))
      throw new InputError(`${flag} is given twice${name ? ` for ${name}` : "; write name=VALUE for each source"}`);
    if (name !== undefined && !known.has(name)) {
      throw new InputError(
        `${flag} names the source ${name}, which is unused: the strategy's sources are ${sources.join(", ")}`,
      );
    }
    texts.set(name, value);
  }
  return new Map(
    sources.flatMap((source) => {
      const text = texts.get(source) ?? texts.get(undefined);
      return text === undefined ? [] : [[source, parse(text)]];
    }),
  );
}

/** Tells `AAPL=eurusd.csv`, which names a source, from a file called `EURUSD=X.csv`. */
function isConversion(text: string): boolean {
  return text === "inverse" || existsSync(text.replace(/^1\//, ""));
}

/** `--raw` is for every source, and `--raw-source NAME` for one. */
function switchBySource(flags: Flags, option: string, sources: readonly string[]): Map<string, true> {
  const named: readonly string[] = Reflect.get(flags, `${option}Source`) ?? [];
  const unknown = named.find((source) => !sources.includes(source));
  if (unknown !== undefined)
    throw new InputError(
      `${flagOf(option)}-source names ${unknown}, which is unused: the sources are ${sources.join(", ")}`,
    );
  return new Map((Reflect.get(flags, option) ? sources : named).map((source) => [source, true]));
}
