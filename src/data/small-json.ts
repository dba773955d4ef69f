import { readFileSync, statSync } from "node:fs";
import { InputError, messageOf } from "../core/errors.js";
import { formatCount } from "../core/limits.js";

interface Expected {
  /** What the file holds, such as "a blueprint". */
  readonly holding: string;
  readonly mostBytes: number;
  /** What to do about one that is not JSON. */
  readonly remedy: string;
}

/** Reads a JSON file that is not of prices, such as a blueprint, whole. */
export function readSmallJson(path: string, { holding, mostBytes, remedy }: Expected): unknown {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new InputError(`there is no file ${path}; check the path`);
  if (stats.size > mostBytes)
    throw new InputError(`${path} has ${formatCount(stats.size)} bytes; ${holding} may have ${formatCount(mostBytes)}`);
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    throw new InputError(`${path} is not UTF-8 JSON (${messageOf(error)}); ${remedy}`);
  }
}
