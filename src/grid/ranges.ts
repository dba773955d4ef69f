import type { ParamRange } from "../graph/blueprint/types.js";
import type { Strategy } from "../strategy/strategy.js";
import type { ParamInputs } from "./axis.js";

/** A real with no step of its own gets the largest power of ten that cuts its range into at least this many. */
const FEWEST_STEPS = 100;

/**
 * The given values, and for every other parameter its declared range. A choice's range is its options, unless
 * `onlyIfRanged` and the strategy declares no range at all.
 */
export function withDeclaredRanges(
  { params }: Pick<Strategy, "params">,
  given: ParamInputs = {},
  onlyIfRanged = false,
): ParamInputs {
  if (onlyIfRanged && !params.some((param) => param.type !== "choice" && param.range)) return given;
  const declared = params.flatMap((param) => {
    if (Object.hasOwn(given, param.name) && given[param.name] !== undefined) return [];
    if (param.type === "choice") return [[param.name, param.options]];
    return param.range ? [[param.name, rangeText(param.range, param.type === "int")]] : [];
  });
  return { ...given, ...Object.fromEntries(declared) };
}

function rangeText({ min, max, step }: ParamRange, whole: boolean): string {
  // Rounding to 12 digits keeps 0.3 − 0.2 from counting as less than 0.1.
  const [, exponent] = ((max - min) / FEWEST_STEPS).toExponential(11).split("e");
  return `${min}..${max}:${step ?? (whole ? 1 : Number(`1e${exponent}`))}`;
}
