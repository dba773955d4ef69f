import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { type Field, type InputDefinition, kindOfField, type NodeDefinition } from "../core/definition.js";
import type { ScalarKind } from "../core/scalar.js";
import { syntheticBars } from "../data/synthetic.js";
import type { Feed, Schedule } from "../engine/feed.js";

/** Draws a whole number, both ends included. */
export type Dice = (least: number, most: number) => number;

export function diceFor(seed: number): Dice {
  const random = xoroshiro128plus(seed);
  random.jump();
  return (least, most) => uniformInt(random, least, most);
}

/** What one slot of the node is fed. */
export interface Trial extends Feed {
  readonly kind: ScalarKind;
  readonly values: Float64Array | BigInt64Array;
  /** A constant emits once and wakes nothing. */
  readonly constant: boolean;
}

/** `ties` moves by a tick or so and is often equal; `long` has all of a double's digits, and either sign. */
export const TEXTURES = ["prices", "ties", "long", "flat", "NaN"] as const;
export const RHYTHMS = ["dense", "late", "sparse", "constant"] as const;

export type Texture = (typeof TEXTURES)[number];
export type Rhythm = (typeof RHYTHMS)[number];

const FLAT_PRICE = 1.1005;
const FIELD_OF_QUOTE = { bid: "low", ask: "high", mid: "close" } as const;

/** Made-up values for every slot. `rhythms` has one entry for each input, since a source's fields arrive together. */
export function makeTrials(
  { inputs }: NodeDefinition,
  texture: Texture,
  rhythms: readonly Rhythm[],
  cycles: number,
  dice: Dice,
): Trial[] {
  const everyCycle: Schedule = { rows: cycles };
  return inputs.flatMap((input, i) => {
    const rhythm = rhythms[i] === "constant" && !takesConstant(input) ? "dense" : rhythms[i];
    const schedule = scheduleOf(rhythm, everyCycle, dice);
    const firstRow = rhythm === "late" ? dice(1, 40) : 0;
    const column = columnsOf(texture, schedule.rows, dice);
    const slots: [ScalarKind, Field][] =
      "fields" in input ? input.fields.map((field) => [kindOfField(field), field]) : [[input.kind, "close"]];
    return slots.map(([kind, field]) => {
      return { kind, schedule, firstRow, values: column(kind, field), constant: rhythm === "constant" };
    });
  });
}

/** The same rows before `cycle`, and other values from there on. */
export function alterFrom(trials: readonly Trial[], cycle: number): Trial[] {
  return trials.map((trial) => {
    const { kind, values } = trial;
    if (values instanceof BigInt64Array) return trial;
    const alter = (value: number): number => (kind === "bool" ? 1 - value : 2 * value);
    return { ...trial, values: values.map((value, row) => (row < cycle ? value : alter(value))) };
  });
}

function takesConstant(input: InputDefinition): boolean {
  return "kind" in input && (input.kind === "f64" || input.kind === "bool");
}

function scheduleOf(rhythm: Rhythm, everyCycle: Schedule, dice: Dice): Schedule {
  if (rhythm === "constant") return { rows: 1 };
  if (rhythm !== "sparse") return everyCycle;
  const odds = dice(2, 6);
  const cycles = Int32Array.from({ length: everyCycle.rows }, (_, cycle) => cycle).filter(() => dice(1, odds) === 1);
  return { rows: cycles.length, cycles };
}

function columnsOf(texture: Texture, rows: number, dice: Dice): (kind: ScalarKind, field: Field) => Trial["values"] {
  const volatility = texture === "ties" ? 1 : 60;
  const { time, columns } = syntheticBars({ bars: Math.max(rows, 2), seed: dice(1, 1_000_000), volatility });
  const spoilt = Array.from({ length: 3 }, () => dice(0, rows >> 1));
  const odds = dice(2, 9);

  const textured = (value: number, row: number, field: Field): number => {
    if (texture === "flat") return FLAT_PRICE;
    if (texture === "NaN" && spoilt.includes(row)) return Number.NaN;
    return texture === "long" && field !== "volume" ? (value - 1.2) * Math.PI : value;
  };
  return (kind, field) => {
    if (kind === "timestamp" || field === "time") return time.slice(0, rows);
    if (kind === "bool") return Float64Array.from({ length: rows }, () => +(texture === "flat" || dice(1, odds) === 1));
    const prices = columns[field in FIELD_OF_QUOTE ? FIELD_OF_QUOTE[field as "bid"] : field] as Float64Array;
    const values = prices.slice(0, rows).map((value, row) => textured(value, row, field));
    return kind === "i64" ? BigInt64Array.from(values, (value) => BigInt(Math.round(value * 1e5) || 0)) : values;
  };
}
