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

/** How often shuffles call a winner real, where there is no edge and where there is one. */
export default async function calibration({ scale }: Context): Promise<void> {
  const [walks, edges, shuffles, days] = scale([200, 50, 39, 180], [2, 1, 3, 30]);
  const bars = 24 * days;
  const pool = new aura.Pool();
  const options = { pool, params: PARAMS, pip: 0.0001, shuffles };
  const folds = { train: `${days / 2}d`, test: `${days / 6}d` };
  const noise = (seed: number) => aura.syntheticBars({ bars, seed });
  const trending = (seed: number, trend: number) => aura.syntheticBars({ bars, seed, trend });
  const sweep = (own: Pick<Parameters<typeof aura.walk>[1], "data" | "spread" | "seed">) =>
    aura.sweep("sma-cross", { ...options, ...own });

  const rows: string[][] = [];
  /** The percentages of the p-values that are at most `LEVEL`, and the least possible. */
  async function measure(
    name: string,
    count: number,
    test: (seed: number) => Promise<{ readonly shufflePValue?: number | null }>,
  ): Promise<{ real: number; least: number }> {
    const found: number[] = [];
    for (let seed = 1; seed <= count; seed++) found.push((await test(seed)).shufflePValue ?? 1);
    const [least, real, tenth, half] = [1 / (shuffles + 1), LEVEL, 0.1, 0.5].map(
      (most) => (100 * found.filter((p) => p <= most).length) / count,
    );
    rows.push([`${count} ${name}`, ...[least, real, tenth, half].map((share) => `${share.toFixed(1)}%`)]);
    return { real, least };
  }

  try {
    const noEdge = {
      "random walks": (seed: number) => sweep({ seed, data: noise(seed) }),
      "others, with a spread of 1.5 pips": (seed: number) => sweep({ seed, data: noise(1000 + seed), spread: 1.5 }),
      "with calm and wild stretches": (seed: number) => sweep({ seed, data: clustered(seed, bars) }),
      "walked forward": (seed: number) =>
        aura.walk("sma-cross", { ...options, ...folds, seed, data: noise(2000 + seed) }),
    };
    const called: [string, number][] = [];
    for (const [name, test] of Object.entries(noEdge)) called.push([name, (await measure(name, walks, test)).real]);
    await measure("weak trends", edges, (seed) => sweep({ seed, data: trending(seed, 2) }));
    const { least } = await measure("strong trends", edges, (seed) => sweep({ seed, data: trending(seed, 6) }));

    const header = ["Prices", "Least p", `p ≤ ${LEVEL}`, "p ≤ 0.1", "p ≤ 0.5"];
    console.log(`\nsma-cross on ${days} days of hourly bars, with ${shuffles} shuffles\n\n${table(header, rows)}\n`);
    for (const [name, real] of called) target(`percentage called real: ${name}`, real, { atMost: MOST_PCT });
    target("percentage of strong trends with the least p-value", least, { atLeast: 100 });
  } finally {
    await pool.close();
  }
}
