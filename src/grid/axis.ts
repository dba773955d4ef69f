import { decimalPlaces, MAX_TICKS, nearest, powerOfTen } from "../core/decimal.js";
import { InputError } from "../core/errors.js";
import { formatCount, LIMITS } from "../core/limits.js";
import type { ParamValue } from "../graph/blueprint/types.js";
import type { ChoiceSpec } from "../strategy/params.js";
import type { Strategy } from "../strategy/strategy.js";

/** A parameter's values: one, a list, or a text such as `"10"`, `"0,3,11"` or `"10..200:5"`. */
export type ParamInput = ParamValue | ArrayLike<ParamValue>;
export type ParamInputs = Readonly<Record<string, ParamInput>>;

/** The values that one parameter takes in a grid. */
export interface Axis {
  readonly name: string;
  /** What a row holds for each: the number itself, or a choice's position in `choices`. */
  readonly values: Float64Array;
  readonly choices?: readonly ParamValue[];
}

const NUMBER = String.raw`[+-]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?`;
const SINGLE = new RegExp(`^${NUMBER}$`, "i");
const RANGE = new RegExp(String.raw`^(${NUMBER})\s*\.\.\s*(${NUMBER})(?:\s*:\s*(${NUMBER}))?$`, "i");
const JSON_STRING = String.raw`"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"`;
const ITEM = new RegExp(String.raw`(?<=^|,)(?:\s*(${JSON_STRING})\s*(?=,|$)|[^,]*)`, "g");

/** An axis for each of the strategy's parameters, in its order. One that is not given keeps its default. */
export function axesOf({ name: strategy, params }: Pick<Strategy, "name" | "params">, given: ParamInputs = {}): Axis[] {
  const unknown = Object.keys(given).find((name) => !params.some((param) => param.name === name));
  if (unknown !== undefined) {
    const known = params.map((param) => param.name).join(", ");
    throw new InputError(
      `${strategy} has no parameter ${unknown}; ${known ? `its parameters are ${known}` : "it has none"}`,
    );
  }
  return params.map((param) => {
    const { name } = param;
    const input = (Object.hasOwn(given, name) ? given[name] : undefined) ?? param.default;
    const parts =
      typeof input === "object" ? Array.from(input) : splitList(input, param.type === "choice" ? param.options : []);
    if (parts.length === 0) throw new InputError(`parameter ${name} has no values; give at least one`);
    if (param.type !== "choice") return { name, values: numbers(name, parts, param.type === "int") };
    const choices = [...new Set(parts.map((part) => option(name, part, param)))];
    return { name, choices, values: Float64Array.from(choices.keys()) };
  });
}

/** One value of a parameter, from a number, a choice or the text of either. */
export function singleValue(param: Strategy["params"][number], given: unknown): ParamValue {
  const { name } = param;
  if (param.type === "choice") return option(name, given as ParamValue, param);
  const value = typeof given === "string" && SINGLE.test(given) ? Number(given) : given;
  if (typeof value !== "number" || !Number.isFinite(value))
    throw new InputError(`parameter ${name} cannot be "${given}"; give one number`);
  return numbers(name, [value], param.type === "int")[0];
}

export function cellValue({ choices }: Pick<Axis, "choices">, cell: number): ParamValue {
  return choices ? choices[cell] : cell;
}

/** The text that gives these values again. A choice that would be misread is written as a JSON string. */
export function listText(values: readonly ParamValue[], options: readonly ParamValue[] = []): string {
  const plain = values.join();
  const parts = splitList(plain, options);
  if (parts.length === values.length && parts.every((part, i) => part === String(values[i]))) return plain;
  return values.map((value) => JSON.stringify(String(value))).join();
}

/** Each parameter's values as a text, for reading. */
export function paramTexts(params: ParamInputs): Record<string, string> {
  const textOf = (values: ParamInput): string =>
    typeof values === "object" ? listText(Array.from(values)) : `${values}`;
  return Object.fromEntries(Object.entries(params).map(([name, values]) => [name, textOf(values)]));
}

/** A text that is one of the options is taken as it stands, whatever commas or quotes it holds. */
function splitList(input: ParamValue, options: readonly ParamValue[]): ParamValue[] {
  if (typeof input !== "string" || options.includes(input)) return [input];
  return Array.from(input.matchAll(ITEM), ([item, string]) => {
    const unquoted = string && JSON.parse(string);
    return string && options.some((each) => String(each) === unquoted) ? unquoted : item.trim();
  });
}

function option(name: string, given: ParamValue, { options }: ChoiceSpec): ParamValue {
  const found = options.includes(given) ? given : options.find((each) => String(each) === String(given));
  if (found === undefined) {
    const [listed] = options.filter((each) => String(each).includes(","));
    const how =
      listed === undefined
        ? ""
        : `; in a list, put a choice with a comma in quotes, as in '${name}=${JSON.stringify(listed)},...'`;
    const shown = options.map((each) => (String(each).includes(",") ? JSON.stringify(each) : each));
    throw new InputError(`parameter ${name} cannot be "${given}"; choose from ${shown.join(", ")}${how}`);
  }
  return found;
}

function numbers(name: string, parts: readonly ParamValue[], whole: boolean): Float64Array {
  let count = 0;
  const runs = parts.map((part) => {
    const run = expand(name, part, LIMITS.axisValues - count);
    count += run.length;
    return run;
  });
  const values = runs.length === 1 ? runs[0] : Float64Array.from(new Set(runs.flatMap((run) => Array.from(run))));
  const fraction = whole ? values.find((value) => !Number.isSafeInteger(value)) : undefined;
  if (fraction !== undefined) throw new InputError(`parameter ${name} must be a whole number, not ${fraction}`);
  return values;
}

/** The values of one number or range, of which there may be `room`. `limit` is the end of the refusal of more. */
export function expand(name: string, part: ParamValue, room: number, limit?: string): Float64Array {
  const single = typeof part === "string" && SINGLE.test(part) ? Number(part) : part;
  if (typeof single === "number" && Number.isFinite(single)) return Float64Array.of(single + 0);
  const match = RANGE.exec(String(part));
  if (!match) {
    throw new InputError(
      `parameter ${name} cannot be "${part}"; give a number, a list such as 0,3,11 or a range such as 10..200:5`,
    );
  }
  const bounds = [match[1], match[2], match[3] ?? "1"].map(Number);
  if (bounds[2] <= 0) throw new InputError(`the step of ${name}=${part} must be above 0`);
  if (bounds[0] > bounds[1]) throw new InputError(`the range ${name}=${part} is empty; put the smaller end first`);

  // Counted in whole ticks, so that 0.1..0.3:0.1 ends on exactly 0.3.
  const places = bounds.map(decimalPlaces);
  const tooFine = (): InputError =>
    new InputError(`the range ${name}=${part} needs more than 14 digits; round its ends and step`);
  if (places[2] < 0) throw tooFine();
  const scale = powerOfTen(Math.max(0, ...places));
  const [first, last, step] = bounds.map((bound) => nearest(bound * scale));
  const count = Math.floor((last - first) / step) + 1;
  if (count > room) {
    const size = Number.isSafeInteger(count) ? formatCount(count) : "too many";
    throw new InputError(
      `${name}=${part} has ${size} values; ${limit ?? `the limit for one parameter is ${formatCount(LIMITS.axisValues)}`}`,
    );
  }
  if (places.includes(-1) || Math.max(-first, last) >= MAX_TICKS) throw tooFine();
  const values = new Float64Array(count);
  for (let i = 0; i < count; i++) values[i] = (first + i * step) / scale;
  return values;
}
