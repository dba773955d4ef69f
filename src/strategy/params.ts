import { InputError } from "../core/errors.js";
import { isRecord, refuseUnknownKeys } from "../core/keys.js";
import type { ParamRange, ParamValue } from "../graph/blueprint/types.js";
import { asNumber, describe, Param, type PlainParams } from "../graph/streams/handles.js";
import type * as typed from "../graph/streams/types.js";

export interface NumberSpec {
  readonly type: "int" | "real";
  readonly default: number;
  readonly range?: ParamRange;
}

export interface ChoiceSpec<T extends ParamValue = ParamValue> {
  readonly type: "choice";
  readonly default: T;
  readonly options: readonly T[];
}

export type ParamSpec = NumberSpec | ChoiceSpec;

/** A whole-number parameter. It reaches `build` as a reference. `range` is what a search or a sample tries. */
export function int(defaultValue: number, range?: ParamRange): NumberSpec {
  if (!Number.isSafeInteger(defaultValue))
    throw new InputError(`int needs a whole number as its default, not ${describe(defaultValue)}`);
  return { type: "int", default: defaultValue, ...checkedRange("int", range) };
}

/** A decimal parameter. It reaches `build` as a reference. */
export function real(defaultValue: number, range?: ParamRange): NumberSpec {
  if (!Number.isFinite(defaultValue))
    throw new InputError(`real needs a finite number as its default, not ${describe(defaultValue)}`);
  return { type: "real", default: defaultValue, ...checkedRange("real", range) };
}

function checkedRange(type: NumberSpec["type"], range: ParamRange | undefined): Pick<NumberSpec, "range"> {
  if (range === undefined) return {};
  const example = `write ${type}(10, { min: 2, max: 100, step: 2 })`;
  if (isRecord(range)) refuseUnknownKeys(range, ["min", "max", "step"], "bound", example);
  const { min, max, step } = { ...range };
  const fits = type === "int" ? Number.isSafeInteger : Number.isFinite;
  if (![min, max, step ?? 1].every(fits))
    throw new InputError(
      `a range needs a min and a max, in ${type === "int" ? "whole" : "finite"} numbers; ${example}`,
    );
  if (min > max) throw new InputError(`the range from ${min} to ${max} is empty; make min the smaller`);
  if (step !== undefined && step <= 0) throw new InputError(`the step of a range must be above 0, not ${step}`);
  return { range: { min, max, ...(step !== undefined && { step }) } };
}

/** One of a few values; the first is the default. It reaches `build` as the value, so it can change the graph. */
export function choice<const T extends ParamValue>(options: readonly T[]): ChoiceSpec<T> {
  const plain = (option: unknown): boolean =>
    typeof option === "string" || typeof option === "boolean" || Number.isFinite(option);
  if (!Array.isArray(options) || options.length === 0 || !options.every(plain)) {
    throw new InputError('choice needs a list of texts, numbers or booleans, such as ["sma", "ema"]');
  }
  return { type: "choice", default: options[0], options };
}

/** A parameter computed from the others' plain values: `derive((p) => p.fast * 3)`. */
export function derive(compute: (params: PlainParams) => number): typed.Param {
  if (typeof compute !== "function")
    throw new InputError(`derive needs a function such as (p) => p.fast * 3, not ${describe(compute)}`);
  return asNumber(new Param(undefined, compute));
}
