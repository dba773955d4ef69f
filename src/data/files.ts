import { existsSync, readdirSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, isAbsolute, join, normalize, relative, resolve, sep } from "node:path";
import { unescape as percentDecoded } from "node:querystring";
import { InputError } from "../core/errors.js";
import { plural } from "../core/limits.js";

export const STANDARD_INPUT = "-";

const require = createRequire(import.meta.url);

const TABLE_FILE = /\.(csv|tsv|txt|dat|prn|jsonl|ndjson|parquet|pq|feather|arrows?|ipc|gz|zst|zip)$/i;
/** Beside tables, these are more often settings, metadata or notes than prices. */
const DOCUMENT_FILE = /\.(json|xlsx)$/i;
const PARTITION = /^(\w+)=(.+)$/;
const NOT_PRICES = /^([._]|~\$|readme|license)/i;

/** The absolute paths of the files that a path, a folder or a glob names, in the order they are read. `-` stays. */
export function priceFiles(path: string): string[] {
  return expand(path).map((file) => (file === STANDARD_INPUT ? file : resolve(file)));
}

/** The same, spelled as the user would. */
export function expand(path: string): string[] {
  if (path === STANDARD_INPUT) return [path];
  if (!existsSync(path)) return matches(path);
  if (!statSync(path).isDirectory()) return [path];
  const files = filesIn(path, kindIn(path));
  if (files.length > 0) return files.sort();
  throw new InputError(
    `the folder ${path} holds no price files; name a file, or a glob such as "${join(path, "**/*.csv")}"`,
  );
}

/** A note on the JSON and xlsx files that a folder leaves out, if any. */
export function leftOutOf(path: string | undefined): string[] {
  if (path === undefined || !statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [];
  const files = kindIn(path) === TABLE_FILE ? filesIn(path, DOCUMENT_FILE).sort() : [];
  if (files.length === 0) return [];
  const count = plural(files.length, "JSON or xlsx file");
  return [`${count} left out (first ${basename(files[0])}), which a glob such as "${join(path, "*")}" would take`];
}

function kindIn(folder: string): RegExp {
  return filesIn(folder, TABLE_FILE).length > 0 ? TABLE_FILE : DOCUMENT_FILE;
}

/** A folder's own price files, or if it has none, those of its partitions. */
function filesIn(folder: string, kind: RegExp): string[] {
  const paths = readdirSync(folder).map((name) => join(folder, name));
  const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  const files = paths.filter((path) => isNamed(kind, path) && !isFolder(path));
  if (files.length > 0) return files;
  const partitions = paths.filter((path) => PARTITION.test(basename(path)) && isFolder(path));
  return partitions.flatMap((partition) => filesIn(partition, kind));
}

/** `BRK.B.csv.gz` gives `BRK.B`. */
export function stemOf(file: string): string {
  return basename(file)
    .replace(/\.(gz|zst|zip)$/i, "")
    .replace(new RegExp(`${TABLE_FILE.source}|${DOCUMENT_FILE.source}`, "i"), "");
}

/** Whether a file is hidden, or is one such as a README that comes with data. */
export function isAside(file: string): boolean {
  return NOT_PRICES.test(basename(file));
}

/** The key and value of each folder such as `symbol=A` above a file. */
export function partitionsOf(file: string): [key: string, value: string][] {
  return dirname(file)
    .split(/[\\/]/)
    .map((name) => PARTITION.exec(name))
    .flatMap((match) => (match ? [[match[1], percentDecoded(match[2])]] : []));
}

/** Whether a folder or a glob would name this file, if it existed. */
export function wouldName(path: string, file: string): boolean {
  if (existsSync(path)) {
    const between = relative(path, dirname(file)).split(sep).filter(Boolean);
    if (!between.every((name) => PARTITION.test(name))) return false;
    return isNamed(TABLE_FILE, file) || (statSync(path).isDirectory() && isNamed(kindIn(path), file));
  }
  const { isMatch }: { isMatch(text: string, glob: string): boolean } = require("picomatch");
  return isMatch(portable(isAbsolute(path) ? resolve(file) : relative(".", file)), portable(normalize(path)));
}

function isNamed(kind: RegExp, file: string): boolean {
  return kind.test(file) && !isAside(file);
}

function portable(path: string): string {
  return path.replaceAll(sep, "/");
}

function matches(pattern: string): string[] {
  if (!/[*?[{]/.test(pattern)) throw new InputError(`cannot read ${pattern}: there is no such file; check the path`);
  const { globSync }: typeof import("tinyglobby") = require("tinyglobby");
  const files = globSync(portable(pattern), { expandDirectories: false });
  if (files.length === 0) throw new InputError(`no file matches ${pattern}; check the pattern`);
  return files.sort();
}
