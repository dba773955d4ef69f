// A given list of sets, such as the batch that an outside optimiser asks for.

import { InputError } from "../core/errors.js";
import { formatCount, LIMITS } from "../core/limits.js";
import type { ParamValue } from "../graph/blueprint/types.js";
import { optionText } from "../options/spelling.js";
import type { ParamValues, Strategy } from "../strategy/strategy.js";
import { type ParamInputs, singleValue } from "./axis.js";
import type { Cap } from "./census.js";
import { describeParams } from "./describe.js";
import type { PointCursor } from "./grid.js";
import { repeat } from "./repeat.js";
import { type GridAndTerms, Sets } from "./sets.js";

/** A checked list, as a record keeps it. */
export interface SetList {
  /** The absolute path that it was read from. */
  readonly file?: string;
  /** For each parameter that any set names, its value in every set. */
  readonly columns: Readonly<Record<string, readonly ParamValue[]>>;
}

/** Checks sets that are objects. A parameter that one leaves out has its value in `fixed`, or else its default. */
export function columnsOfSets(
  { name, params }: Pick<Strategy, "name" | "params">,
  sets: readonly unknown[],
  fixed: ParamInputs = {},
  origin = optionText("sets"),
): SetList["columns"] {
  if (sets.length === 0) throw new InputError(`${origin} has no sets; give at least one`);
  if (sets.length > LIMITS.listedSets) throw tooManySets(origin);
  const named = new Set<string>();
  for (const [i, set] of sets.entries()) {
    if (typeof set !== "object" || set === null || Array.isArray(set))
      throw new InputError(`${origin}, set ${i + 1}: a set is an object of parameters, such as { "fast": 10 }`);
    for (const key of Object.keys(set)) named.add(key);
  }
  const unknown = [...named].find((key) => !params.some((param) => param.name === key));
  if (unknown !== undefined)
    throw new InputError(
      `${origin}: ${name} has no parameter ${unknown}; keep only ${params.map((param) => param.name).join(", ")}`,
    );
  const columns = params
    .filter((param) => named.has(param.name) || param === params[0])
    .map((param) => {
      const usual = Object.hasOwn(fixed, param.name) ? fixed[param.name] : undefined;
      if (usual !== undefined && sets.every((set) => Object.hasOwn(set as object, param.name)))
        throw new InputError(`${origin} gives ${param.name} already; leave it out of ${optionText("params")}`);
      const values = (sets as ParamValues[]).map((set, i) => {
        try {
          return singleValue(param, Object.hasOwn(set, param.name) ? set[param.name] : (usual ?? param.default));
        } catch (error) {
          throw error instanceof InputError ? new InputError(`${origin}, set ${i + 1}: ${error.message}`) : error;
        }
      });
      return [param.name, values];
    });
  if (columns.length === 0) throw new InputError(`${name} has no parameters; drop ${optionText("sets")}`);
  return Object.fromEntries(columns);
}

export function tooManySets(origin: string): InputError {
  return new InputError(`${origin} has more than the limit of ${formatCount(LIMITS.listedSets)} sets; split it`);
}

/** The axes of the smallest grid that holds a list. */
export function paramsOfList({ columns }: SetList): ParamInputs {
  const distinct = (values: readonly ParamValue[]): ParamValue[] =>
    [...new Set(values)].sort((a, b) => (typeof a === "number" && typeof b === "number" ? a - b : 0));
  return Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, distinct(values)]));
}

/** Every set of the list, in its order, so that each row answers the set in the same place. */
export async function listedSets(
  { grid, terms }: GridAndTerms,
  { columns }: SetList,
  cap?: Cap,
  signal?: AbortSignal,
): Promise<Sets> {
  const { axes } = grid;
  const [{ length: count }] = Object.values(columns);
  const digitsByAxis = axes.map(({ name, values, choices }) => {
    if (Object.hasOwn(columns, name)) {
      const digits = new Map(Array.from<ParamValue>(choices ?? values).map((value, digit) => [value, digit]));
      return Int32Array.from(columns[name], (value) => digits.get(value) as number);
    }
    if (values.length === 1) return new Int32Array(count);
    throw new InputError(
      `${optionText("sets")} runs only the sets that it lists; give ${name} one value, or put it in the list`,
    );
  });
  const points = (): PointCursor => {
    const digits = new Int32Array(axes.length);
    let set = -1;
    return {
      digits,
      next(steps = 1): boolean {
        set += steps;
        if (set >= count) return false;
        for (let i = 0; i < axes.length; i++) digits[i] = digitsByAxis[i][set];
        return true;
      },
    };
  };
  const row = new Float64Array(grid.width);
  const cursor = points();
  let set = 0;
  await repeat(() => {
    if (!cursor.next()) return false;
    set++;
    if (grid.write(cursor.digits, row, 0) >= 0) return true;
    throw new InputError(
      `the strategy's where rejects set ${set} of the list (${describeParams(grid.paramsOf(row))}); take it out`,
    );
  }, signal);
  return Sets.counted({ grid, terms }, { points, cap, signal });
}
