import type { ArgDefinition, ArgValue, BundleInput, Field, StreamInput } from "../../core/definition.js";
import { refuseUnknownKeys } from "../../core/keys.js";
import { LIMITS } from "../../core/limits.js";
import type { ScalarKind } from "../../core/scalar.js";

function stream<K extends ScalarKind>(kind: K): (name: string, options?: { optional?: boolean }) => StreamInput<K> {
  return (name, options) => {
    refuseUnknownKeys(options ?? {}, ["optional"], "input setting");
    return { name, kind, optional: options?.optional };
  };
}

/** Declares a node's inputs. Each takes one slot, in order; `bars` takes a slot for each field. */
export const input = {
  f64: stream("f64"),
  bool: stream("bool"),
  i64: stream("i64"),
  timestamp: stream("timestamp"),
  bars: <const F extends readonly Field[]>(...fields: F): BundleInput & { readonly fields: F } => ({
    name: "bars",
    fields,
  }),
};

type Bounds = Pick<ArgDefinition, "min" | "max">;

/** An argument with a default may be left out of a call, and the type says so. */
interface Declarer<T extends ArgValue> {
  (name: string, settings: Bounds & { default: T }): ArgDefinition<T> & { readonly default: T };
  (name: string, settings?: Bounds): ArgDefinition<T>;
}

function declarer<T extends ArgValue>(base: Omit<ArgDefinition<T>, "name">): Declarer<T> {
  return ((name: string, settings?: Bounds) => {
    refuseUnknownKeys(settings ?? {}, ["min", "max", "default"], "argument setting");
    return { ...base, ...settings, name };
  }) as Declarer<T>;
}

/** Declares a node's arguments, which are fixed for a run. */
export const arg = {
  /** A count of values: a whole number from 1. */
  length: declarer<number>({ type: "int", min: 1, max: LIMITS.lookback }),
  int: declarer<number>({ type: "int" }),
  real: declarer<number>({ type: "real" }),
  text: declarer<string>({ type: "text" }),
};
