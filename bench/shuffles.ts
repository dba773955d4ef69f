import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { aura } from "./support/built.js";
import { command } from "./support/command.js";
import type { Context } from "./support/context.js";
import { race, target } from "./support/race.js";
import { COSTS, minuteBars } from "./support/workload.js";

const SMALL = { fast: "2..30:4", slow: "40..200:20" };
const LARGE = { fast: "2..50", slow: "10..200:2" };

/** What a shuffle costs, beside the sweep or walk that it repeats. */
export default async function shuffles({ scale, folder }: Context): Promise<void> {
  const data = minuteBars(scale(30_000, 6000));
  const pool = new aura.Pool();
  const options = { ...COSTS, pool, data };
  const folds = scale({ train: "7d", test: "2d" }, { train: "2d", test: "1d" });
  const cases: [string, number, (shuffles?: number) => Promise<unknown>][] = [
    ["a small sweep", 100, (shuffles) => aura.sweep("sma-cross", { ...options, params: SMALL, shuffles })],
    ["a large sweep", 20, (shuffles) => aura.sweep("sma-cross", { ...options, params: LARGE, shuffles })],
    ["a search", 20, (shuffles) => aura.sweep("sma-cross", { ...options, params: LARGE, search: 500, shuffles })],
    ["a walk", 20, (shuffles) => aura.walk("sma-cross", { ...options, ...folds, params: SMALL, shuffles })],
  ];
  try {
    for (const [name, full, work] of cases) {
      const count = scale(full, 1);
      const repeated = async (): Promise<void> => {
        for (let turn = 0; turn <= count; turn++) await work();
      };
      // One shuffle warms the workers as well as a round would.
      await work(1);
      const [, shuffled] = await race<unknown>(
        `${name} of sma-cross on ${data.time.length} bars`,
        [
          { name: `${count + 1} times`, work: 1, run: repeated },
          { name: `once, with ${count} shuffles`, work: 1, run: () => work(count) },
        ],
        { rounds: scale(3, 1), unit: null },
      );
      target(`the time of a shuffle of ${name}`, shuffled.ratio, { atMost: 1.2 });
    }
  } finally {
    await pool.close();
  }

  const closes = Array.from(data.time, (time, row) => `${time / 1_000_000n},${data.columns.close?.[row]}\n`);
  writeFileSync(join(folder, "shuffled.csv"), `time,close\n${closes.join("")}`);
  const grid = `sweep sma-cross --data shuffled.csv -p fast=${SMALL.fast} -p slow=${SMALL.slow}`;
  const [few, many] = scale([3000, 30_000], [2, 20]).map((count) => {
    const { peakMb } = command(`${grid} --shuffles ${count}`.split(" "), folder);
    console.log(`Whole command, ${count} shuffles: ${peakMb.toFixed(0)} MB at the peak`);
    return peakMb;
  });
  target("the peak memory of ten times the shuffles", many / few, { atMost: 1.2 });
}
