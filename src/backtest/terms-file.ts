// A file of trading options, so that a broker's schedule is typed once.

import { dirname } from "node:path";
import type { TradingOptions } from "../broker/terms.js";
import { InputError, messageOf } from "../core/errors.js";
import { isRecord } from "../core/keys.js";
import { LIMITS } from "../core/limits.js";
import { readSmallJson } from "../data/small-json.js";
import { checkValue } from "../options/check.js";
import type { Declarations } from "../options/declaration.js";
import { TRADING } from "../options/table.js";
import { ratePaths, withAbsolutePaths } from "./rate-files.js";

type Entries = Readonly<Record<string, unknown>>;

const DECLARED: Declarations = TRADING;

/** A file of terms as it was read. Work reads it once, so that its record holds the terms that it ran on. */
export interface TermsFile {
  readonly path: string;
  /** Those at the top level. */
  readonly general: Entries;
  /** Each source's own, under the name that the file knows it by. */
  readonly sections: readonly (readonly [name: string, terms: Entries])[];
}

export function readTermsFile(path: string | undefined): TermsFile | undefined {
  return path === undefined ? undefined : parseTerms(path);
}

/**
 * The options, with those of the file where they give none. `aliases` has, for each traded source, the names that the
 * file may know it by, in the order to try.
 */
export function withTermsFile<T extends TradingOptions>(
  options: T,
  file: TermsFile,
  aliases: ReadonlyMap<string, readonly string[]>,
): T {
  const { path } = file;
  const general = checked(file.general, path);
  const sections = new Map(file.sections.map(([name, terms]) => [name.toLowerCase(), terms]));
  const bySource = Array.from(aliases, ([source, names]) => {
    const name = names.find((each) => sections.has(each.toLowerCase()));
    if (name === undefined && sections.size > 0) {
      throw new InputError(`${path} has no terms for ${names.join(" or ")}; add "${names.at(-1)}": {} to it`);
    }
    const own = checked(sections.get(name?.toLowerCase() ?? "") ?? {}, path, name);
    return [source, { ...general, ...own }] as const;
  });
  const merged = Object.entries(DECLARED).flatMap(([name, { perSource }]) => {
    const given = Reflect.get(options, name);
    if (given !== undefined && !isRecord(given)) return [];
    const values = bySource.flatMap(([source, terms]) => (terms[name] === undefined ? [] : [[source, terms[name]]]));
    if (values.length === 0) return [];
    return [[name, perSource ? { ...Object.fromEntries(values), ...(given as Entries) } : general[name]]];
  });
  return { ...options, ...Object.fromEntries(merged) };
}

/** Members share their terms, so a section for one of them would be ignored. */
export function refuseMemberSections(file: TermsFile | undefined, members: readonly string[], source?: string): void {
  if (!file) return;
  const names = new Set(members.filter((name) => name !== source).map((name) => name.toLowerCase()));
  const own = file.sections.find(([name]) => names.has(name.toLowerCase()));
  if (!own) return;
  throw new InputError(
    `${file.path} has terms for ${own[0]} alone, but all members share theirs; put them under "${source}", or run ${own[0]} by itself`,
  );
}

/** The file itself, and the files of rates that any part of it names. */
export function pathsOfTerms(path: string): string[] {
  const { general, sections } = parseTerms(path);
  const parts = [general, ...sections.map(([, terms]) => terms)];
  return [path, ...parts.flatMap((part) => ratePaths(withAbsolutePaths(part, dirname(path))))];
}

function checked(terms: Entries, path: string, section?: string): Entries {
  const where = section === undefined ? path : `${path}, under ${section}`;
  for (const [name, value] of Object.entries(terms)) {
    if (!Object.hasOwn(DECLARED, name)) {
      throw new InputError(`${where}: there is no term ${name}; use ${Object.keys(DECLARED).join(", ")}`);
    }
    if (section !== undefined && !DECLARED[name].perSource) {
      throw new InputError(`${where}: ${name} is for the whole account; move it to the top level`);
    }
    try {
      checkValue(name, DECLARED[name], value);
    } catch (error) {
      throw new InputError(`${where}: ${messageOf(error)}`);
    }
  }
  return withAbsolutePaths(terms, dirname(path));
}

function parseTerms(path: string): TermsFile {
  const remedy = 'write it as in { "cash": 10000, "eurusd": { "pip": 0.0001, "swap": [-0.5, 0.2] } }';
  const terms = readSmallJson(path, { holding: "terms", mostBytes: LIMITS.termsBytes, remedy });
  if (!isRecord(terms)) throw new InputError(`${path} holds no terms; ${remedy}`);
  const entries = Object.entries(terms);
  return {
    path,
    general: Object.fromEntries(entries.filter(([, value]) => !isRecord(value))),
    sections: entries.filter((entry): entry is [string, Entries] => isRecord(entry[1])),
  };
}
