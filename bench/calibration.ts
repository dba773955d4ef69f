import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { table } from "../scripts/docs/markdown.js";
import { aura } from "./support/built.js";
import type { Context } from "./support/context.js";
import { target } from "./support/race.js";

const PARAMS = { fast: "2..30:7", slow: "40..200:40" };
const LEVEL = 0.05;
/** Of 200 draws with a chance of 5%, from 3 to 19 come up in 199 trials of 200. */
const MOST_PCT = 9.5;

/** Closes whose direction is a coin toss, but whose moves are four times as large in some stretches as in others. */
function clustered(seed: number, bars: number): { time: BigInt64Array; close: Float64Array } {
  const { time } = aura.syntheticBars({ bars });
  const random = xoroshiro128plus(seed);
  random.jump();
  let [ticks, wild] = [120_000, false];
  const close = Float64Array.from(time, () => {
    if (uniformInt(random, 1, 200) === 1) wild = !wild;
    ticks += (wild ? 4 : 1) * uniformInt(random, -50, 50);
    return ticks / 100_000;
  });
  return { time, close };
}

type Test = (seed: number) => Promise<{ readonly shufflePValue?: number }>;

/** Prints how the p-values of the seeds fall. Gives the percentages that are the least possible, and at most `LEVEL`. */
async function measure(name: string, seeds: number, shuffles: number, test: Test): Promise<[number, number]> {
  const found: number[] = [];
  for (let seed = 1; seed <= seeds; seed++) found.push((await test(seed)).shufflePValue ?? 1);
  const bounds = [1 / (shuffles + 1), LEVEL, 0.1, 0.5];
  const shares = bounds.map((most) => (100 * found.filter((p) => p <= most).length) / seeds);
  const row = [`${seeds} ${name}`, ...shares.map((share) => `${share.toFixed(1)}%`)];
  console.log(`\n${table(["Prices", ...bounds.map((most) => `p ≤ ${most}`)], [row])}\n`);
  return [shares[0], shares[1]];
}

function sizes({ scale }: Context): { walks: number; edges: number; shuffles: number; days: number } {
  return scale({ walks: 200, edges: 50, shuffles: 39, days: 180 }, { walks: 2, edges: 1, shuffles: 3, days: 30 });
}

/** How often shuffles call a sweep's winner real, where there is no edge and where there is one. */
export default async function calibration(context: Context): Promise<void> {
  const { walks, edges, shuffles, days } = sizes(context);
  const bars = 24 * days;
  const pool = new aura.Pool();
  const sweep = (seed: number, data: Parameters<typeof aura.walk>[1]["data"], spread = 0) =>
    aura.sweep("sma-cross", { pool, params: PARAMS, pip: 0.0001, shuffles, seed, data, spread });
  const trending = (trend: number) => (seed: number) => sweep(seed, aura.syntheticBars({ bars, seed, trend }));
  const noEdge: Record<string, Test> = {
    "random walks": trending(0),
    "others, with a spread of 1.5 pips": (seed) => sweep(seed, aura.syntheticBars({ bars, seed: 1000 + seed }), 1.5),
    "with calm and wild stretches": (seed) => sweep(seed, clustered(seed, bars)),
  };
  try {
    for (const [name, test] of Object.entries(noEdge)) {
      const [, real] = await measure(name, walks, shuffles, test);
      target("percentage called real", real, { atMost: MOST_PCT });
    }
    await measure("weak trends", edges, shuffles, trending(2));
    const [least] = await measure("strong trends", edges, shuffles, trending(6));
    target("percentage with the least p-value", least, { atLeast: 100 });
  } finally {
    await pool.close();
  }
}

/** The same for walks without an edge, which take longer. */
export async function walkCalibration(context: Context): Promise<void> {
  const { walks, shuffles, days } = sizes(context);
  const pool = new aura.Pool();
  const options = { pool, params: PARAMS, pip: 0.0001, shuffles, train: `${days / 2}d`, test: `${days / 6}d` };
  try {
    const [, real] = await measure("random walks, walked forward", walks, shuffles, (seed) =>
      aura.walk("sma-cross", { ...options, seed, data: aura.syntheticBars({ bars: 24 * days, seed: 2000 + seed }) }),
    );
    target("percentage called real", real, { atMost: MOST_PCT });
  } finally {
    await pool.close();
  }
}
