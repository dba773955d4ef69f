// Files of sets: CSV with a parameter's name over each column, or a JSON array of objects.

import { readFileSync, statSync } from "node:fs";
import { InputError, messageOf } from "../core/errors.js";
import { formatCount, LIMITS, plural } from "../core/limits.js";
import { LineSplitter } from "../data/file/split.js";
import { METRICS } from "../metrics/metrics.js";
import type { Strategy } from "../strategy/strategy.js";
import { tooManySets } from "./list.js";

/** What `--out` writes beside the parameters, and the index that pandas writes, which has no name. */
const IGNORED = new Set<string>([...METRICS.map(({ name }) => name), "objective", "error", ""]);

/** The sets as objects, unchecked. */
export function readSetsFile(path: string, { params }: Pick<Strategy, "params">): unknown[] {
  const text = textOf(path).trimEnd();
  if (/^\s*[[{]/.test(text)) return fromJson(path, text);
  const lines = text.split(/\r\n?|\n/).filter((line) => /[^\s,;]/.test(line));
  if (lines.length > LIMITS.listedSets + 1) throw tooManySets(path);
  if (lines.length < 2) return [];
  const types = new Map(params.map(({ name, type }) => [name, type]));
  const header = lines.slice(0, LIMITS.leadingLines).findIndex((line) => isHeader(namesIn(line, types), types));
  if (header < 0)
    throw new InputError(`the start of ${path} names no parameter; start it as in ${[...types.keys()].join()}`);
  const names = namesIn(lines[header], types);
  const twice = names.find((name, i) => name !== "" && names.indexOf(name) < i);
  if (twice) throw new InputError(`${path} has two columns named ${twice}; keep one`);
  const separator = separatorOf(lines[header]);
  const splitter = new LineSplitter(separator);
  const rows = lines.slice(header + 1).map((line) => splitter.split(line).map((cell) => cell.trim()));
  return rows.map((cells, set) => {
    if (cells.length !== names.length)
      throw new InputError(
        `${path}, set ${set + 1}: it has ${plural(cells.length, "cell")} under ${plural(names.length, "name")}; give one for each`,
      );
    const entries = names.flatMap((name, i) => {
      if (!types.has(name) && IGNORED.has(name)) return [];
      // Spreadsheets separate with semicolons where the comma is the decimal mark.
      return [[name, separator === ";" && types.get(name) === "real" ? cells[i].replace(",", ".") : cells[i]]];
    });
    return Object.fromEntries(entries);
  });
}

function separatorOf(line: string): string {
  return /[\t;]/.exec(line)?.[0] ?? ",";
}

/** A line's cells. One that differs from a single parameter in letter case alone is spelled as that. */
function namesIn(line: string, params: ReadonlyMap<string, unknown>): string[] {
  return new LineSplitter(separatorOf(line)).split(line).map((cell) => {
    const name = cell.trim();
    const alike = [...params.keys()].filter((param) => param.toLowerCase() === name.toLowerCase());
    return alike.length === 1 && !IGNORED.has(name) ? alike[0] : name;
  });
}

/** Titles may come first, and notes such as `fast,10` among them. */
function isHeader(names: readonly string[], params: ReadonlyMap<string, unknown>): boolean {
  return names.some((name) => params.has(name)) && !names.some((name) => /^[-\d]/.test(name));
}

function textOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw new InputError(`there is no file ${path}; check the path`);
  if (stats.size > LIMITS.listBytes)
    throw new InputError(`${path} has more than the limit of ${formatCount(LIMITS.listBytes)} bytes; split it`);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    throw new InputError(`cannot read ${path} (${messageOf(error)}); save it as CSV or JSON, in UTF-8`);
  }
}

function fromJson(path: string, text: string): unknown[] {
  try {
    return [JSON.parse(text)].flat();
  } catch (error) {
    throw new InputError(`${path} is not JSON (${messageOf(error)}); write it as in [{ "fast": 10 }, { "fast": 20 }]`);
  }
}
