import { existsSync, readdirSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, isAbsolute, join, normalize, relative, resolve, sep } from "node:path";
import { InputError } from "../core/errors.js";

export const STANDARD_INPUT = "-";

const require = createRequire(import.meta.url);

const PRICE_FILE = /\.(csv|tsv|txt|dat|prn|parquet|pq|gz|zip)$/i;
const NOT_PRICES = /^([._]|readme|license)/i;

/** The absolute paths of the files that a path, a folder or a glob names, in the order they are read. `-` stays. */
export function priceFiles(path: string): string[] {
  return expand(path).map((file) => (file === STANDARD_INPUT ? file : resolve(file)));
}

/** The same, spelled as the user would. */
export function expand(path: string): string[] {
  if (path === STANDARD_INPUT) return [path];
  if (!existsSync(path)) return matches(path);
  if (!statSync(path).isDirectory()) return [path];
  const files = readdirSync(path)
    .map((name) => join(path, name))
    .filter(isPriceName)
    .filter((file) => !statSync(file, { throwIfNoEntry: false })?.isDirectory());
  if (files.length > 0) return files.sort();
  throw new InputError(
    `the folder ${path} holds no price files; name a file, or a glob such as "${join(path, "**/*.csv")}"`,
  );
}

/** Whether a folder or a glob would name this file, if it existed. */
export function wouldName(path: string, file: string): boolean {
  if (existsSync(path)) return resolve(path) === dirname(resolve(file)) && isPriceName(file);
  const { isMatch }: { isMatch(text: string, glob: string): boolean } = require("picomatch");
  return isMatch(portable(isAbsolute(path) ? resolve(file) : relative(".", file)), portable(normalize(path)));
}

function isPriceName(file: string): boolean {
  return PRICE_FILE.test(file) && !NOT_PRICES.test(basename(file));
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
