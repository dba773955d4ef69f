import { InputError, messageOf } from "../core/errors.js";
import { cellValue } from "../grid/axis.js";
import { describeParams } from "../grid/describe.js";
import { findMetric, type MetricName } from "../metrics/metrics.js";
import { optionText } from "../options/spelling.js";
import type { ParamValues } from "../strategy/strategy.js";
import type { Evaluate } from "./expression/operations.js";
import type { Layout } from "./rows.js";
import type { RankedRow } from "./standing.js";

/** A set's metrics, with NaN for an undefined one, so that arithmetic on it is undefined too. */
type Figures = Readonly<Record<MetricName, number>>;

/** The metrics, which can also be taken apart as `{ metrics, params }`. */
export type RankedSet = Figures & { readonly metrics: Figures; readonly params: ParamValues };

/** Gives a set's score, of which the highest wins. Null or NaN is no score. It must depend on its arguments alone. */
export type RankFunction = (set: RankedSet, params: ParamValues) => number | null;

/** What a record keeps in place of a function. */
export interface NotedFunction {
  /** Its source, to be read and compared. It is never run. */
  readonly function: string;
  /** The recorded ranking, which is all that is known of its values. */
  readonly top?: readonly RankedRow[];
}

class Argument {
  readonly #params: ParamValues;

  constructor(params: ParamValues) {
    this.#params = params;
  }

  get metrics(): this {
    return this;
  }

  get params(): ParamValues {
    return this.#params;
  }
}

/** Calls a user's function on a row's cells. Whatever is not a score is an error, and never a quiet last place. */
export function calling(rank: RankFunction, layout: Layout): Evaluate {
  const { metrics, params: columns } = layout;
  return (cells, at) => {
    const params = paramsAt(layout, cells, at);
    const set = new Argument(params) as unknown as RankedSet;
    for (let i = 0; i < metrics.length; i++)
      (set as Record<MetricName, number>)[metrics[i]] = cells[at + columns.length + i];
    try {
      const value: unknown = rank(set, params);
      if (value === null) return Number.NaN;
      if (value === undefined || Number.isNaN(value)) refuseUnknownNames(rank, set, layout);
      if (typeof value === "number") return value;
      // Its rejection would otherwise end the process.
      if (value instanceof Promise) value.catch(() => {});
      throw new Error(`it must return a number, not ${value instanceof Promise ? "a promise" : typeof value}`);
    } catch (cause) {
      const given = columns.length > 0 ? ` for ${describeParams(params)}` : "";
      throw new InputError(`the ${optionText("rank")} function failed${given}: ${messageOf(cause)}`);
    }
  };
}

/** Gives the values that a record holds, and no score for the other sets. */
export function recalling({ top = [] }: NotedFunction, layout: Layout): Evaluate {
  const keyOf = (params: ParamValues): string => JSON.stringify(layout.params.map(({ name }) => params[name]));
  const known = new Map(top.map((row) => [keyOf(row.params), row.unbounded ? Infinity : row.objective]));
  return (cells, at) => known.get(keyOf(paramsAt(layout, cells, at))) ?? Number.NaN;
}

function paramsAt({ params }: Layout, cells: Float64Array, at: number): ParamValues {
  const values: Record<string, ParamValues[string]> = {};
  for (let i = 0; i < params.length; i++) values[params[i].name] = cellValue(params[i], cells[at + i]);
  return values;
}

/** A misspelt name gives NaN too. Calling the function again, on arguments that refuse one, tells the two apart. */
function refuseUnknownNames(rank: RankFunction, set: RankedSet, layout: Layout): void {
  const params = new Proxy(set.params, {
    get(target, name) {
      if (typeof name === "symbol" || name in target) return Reflect.get(target, name);
      throw new Error(`there is no parameter ${name}; choose from ${Object.keys(target).join(", ")}`);
    },
  });
  const strict: RankedSet = new Proxy(set, {
    get(target, name) {
      if (name === "metrics") return strict;
      if (name === "params") return params;
      if (typeof name === "symbol" || name in target) return Reflect.get(target, name);
      if (name in set.params) throw new Error(`${name} is a parameter; read it as params.${name}`);
      return findMetric(name, layout.metrics);
    },
  });
  rank(strict, params);
}
