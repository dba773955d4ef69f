import { uniformInt } from "pure-rand/distribution/uniformInt";
import { type Field, type InputDefinition, kindOfField, type NodeDefinition } from "../core/definition.js";
import type { ScalarKind } from "../core/scalar.js";
import { seededRandom } from "../data/random.js";
import { syntheticBars } from "../data/synthetic.js";
import type { Feed, Schedule } from "../engine/feed.js";

/** Returns a random whole number from `least` to `most`, inclusive. */
export type RandomInt = (least: number, most: number) => number;

export function seededRandomInt(seed: number): RandomInt {
  const random = seededRandom(seed);
  return (least, most) => uniformInt(random, least, most);
}

/** The generated values and schedule for one input slot of the node. */
export interface TestInput extends Feed {
  readonly kind: ScalarKind;
  readonly values: Float64Array | BigInt64Array;
  /** A constant emits once, and does not make the node fire. */
  readonly constant: boolean;
}

/** `ties` moves by a tick or so and is often equal; `long` has all of a double's digits, and either sign. */
export const VALUE_PATTERNS = ["prices", "ties", "long", "flat", "NaN"] as const;
export const TIMINGS = ["dense", "late", "sparse", "constant"] as const;

export type ValuePattern = (typeof VALUE_PATTERNS)[number];
export type Timing = (typeof TIMINGS)[number];

const FLAT_PRICE = 1.1005;
const FIELD_OF_QUOTE = { bid: "low", ask: "high", mid: "close" } as const;

/** Made-up values for every slot. `timings` has one entry for each input, since a source's fields arrive together. */
export function makeTestInputs(
  { inputs }: NodeDefinition,
  valuePattern: ValuePattern,
  timings: readonly Timing[],
  cycles: number,
  randomInt: RandomInt,
): TestInput[] {
  const everyCycle: Schedule = { rows: cycles };
  return inputs.flatMap((input, i) => {
    const timing = timings[i] === "constant" && !takesConstant(input) ? "dense" : timings[i];
    const schedule = scheduleOf(timing, everyCycle, randomInt);
    const firstRow = timing === "late" ? randomInt(1, 40) : 0;
    const column = columnsOf(valuePattern, schedule.rows, randomInt);
    const slots: [ScalarKind, Field][] =
      "fields" in input ? input.fields.map((field) => [kindOfField(field), field]) : [[input.kind, "close"]];
    return slots.map(([kind, field]) => {
      return { kind, schedule, firstRow, values: column(kind, field), constant: timing === "constant" };
    });
  });
}

/** The same rows before `cycle`, and other values from there on. */
export function alterFrom(testInputs: readonly TestInput[], cycle: number): TestInput[] {
  return testInputs.map((testInput) => {
    const { kind, values } = testInput;
    if (values instanceof BigInt64Array) return testInput;
    const alter = (value: number): number => (kind === "bool" ? 1 - value : 2 * value);
    return { ...testInput, values: values.map((value, row) => (row < cycle ? value : alter(value))) };
  });
}

function takesConstant(input: InputDefinition): boolean {
  return "kind" in input && (input.kind === "f64" || input.kind === "bool");
}

function scheduleOf(timing: Timing, everyCycle: Schedule, randomInt: RandomInt): Schedule {
  if (timing === "constant") return { rows: 1 };
  if (timing !== "sparse") return everyCycle;
  const odds = randomInt(2, 6);
  const cycles = Int32Array.from({ length: everyCycle.rows }, (_, cycle) => cycle).filter(
    () => randomInt(1, odds) === 1,
  );
  return { rows: cycles.length, cycles };
}

function columnsOf(
  valuePattern: ValuePattern,
  rows: number,
  randomInt: RandomInt,
): (kind: ScalarKind, field: Field) => TestInput["values"] {
  const volatility = valuePattern === "ties" ? 1 : 60;
  const { time, columns } = syntheticBars({ bars: Math.max(rows, 2), seed: randomInt(1, 1_000_000), volatility });
  const nanRows = Array.from({ length: 3 }, () => randomInt(0, rows >> 1));
  const odds = randomInt(2, 9);

  const applyPattern = (value: number, row: number, field: Field): number => {
    if (valuePattern === "flat") return FLAT_PRICE;
    if (valuePattern === "NaN" && nanRows.includes(row)) return Number.NaN;
    return valuePattern === "long" && field !== "volume" ? (value - 1.2) * Math.PI : value;
  };
  return (kind, field) => {
    if (kind === "timestamp" || field === "time") return time.slice(0, rows);
    if (kind === "bool")
      return Float64Array.from({ length: rows }, () => +(valuePattern === "flat" || randomInt(1, odds) === 1));
    const prices = columns[field in FIELD_OF_QUOTE ? FIELD_OF_QUOTE[field as "bid"] : field] as Float64Array;
    const values = prices.slice(0, rows).map((value, row) => applyPattern(value, row, field));
    return kind === "i64" ? BigInt64Array.from(values, (value) => BigInt(Math.round(value * 1e5) || 0)) : values;
  };
}
