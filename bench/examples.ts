import type { Prices, Rows } from "aura-sim";
import { aura } from "./support/built.js";
import { type Context, inProject } from "./support/context.js";
import { donchianBreakout, pairs, type Result, rsiReversion } from "./support/example-loops.js";
import { race, target } from "./support/race.js";
import { COSTS } from "./support/workload.js";

interface Example {
  readonly name: string;
  readonly sources: readonly string[];
  /** The full grid has at least 10,000 sets. */
  readonly grids: readonly [full: Record<string, string>, quick: Record<string, string>];
  byHand(prices: readonly Prices[]): (set: Record<string, number>) => Result;
}

const EXAMPLES: readonly Example[] = [
  {
    name: "rsi-reversion",
    sources: ["bars"],
    grids: [
      { length: "6..45", oversold: "16..40", risk: "1..5.5:0.5" },
      { length: "6..14", oversold: "25..40:5", risk: "1,2.5" },
    ],
    byHand: rsiReversion,
  },
  {
    name: "donchian-breakout",
    sources: ["bars"],
    grids: [
      { entry: "42..140:2", exit: "2..40:2", days: "2..20:2" },
      { entry: "24..72:12", exit: "6..24:6", days: "2,5,10" },
    ],
    byHand: donchianBreakout,
  },
  {
    name: "pairs",
    sources: ["a", "b"],
    grids: [
      { length: "20..216:4", entry: "1.1..3:0.1", exit: "0..0.9:0.1" },
      { length: "20..100:20", entry: "1.5..3:0.5", exit: "0..1:0.5" },
    ],
    byHand: pairs,
  },
];

/** The hand-written loops round stop levels in another order. */
const TOLERANCE_PIPS = 1e-3;

export default async function examples({ scale }: Context): Promise<void> {
  const bars = scale(20_000, 2_000);
  const pool = new aura.Pool({ workers: 1 });
  try {
    for (const { name, sources, grids, byHand } of EXAMPLES) {
      const prices = sources.map((_, i) => aura.syntheticBars({ bars, seed: i + 1 }));
      const data = Object.fromEntries(sources.map((source, i) => [source, prices[i]]));
      const sweep = () =>
        aura.sweep(inProject(`examples/${name}.ts`), { ...COSTS, data, params: scale(...grids), pool });
      const { rows } = await sweep();
      const sets = Array.from(rows, (row) => row.params as Record<string, number>);
      const loop = (): Result[] => sets.map(byHand(prices));
      checkAgreement(name, rows, loop());

      const work = sets.length * bars;
      const [, swept] = await race<unknown>(
        `${name}, ${sets.length} sets on ${bars} synthetic hourly bars; each set's trades, netPips and drawdown agree`,
        [
          { name: "hand-written JavaScript, four metrics", work, run: loop },
          { name: "sweep() on one worker, every metric", work, run: sweep },
        ],
        { rounds: scale(3, 1) },
      );
      target("the sweep's time over the loop's", swept.ratio, { atMost: 1 });
    }
  } finally {
    await pool.close();
  }
}

function checkAgreement(name: string, rows: Rows, results: readonly Result[]): void {
  for (const metric of ["trades", "netPips", "maxDrawdownPips"] as const) {
    const swept = rows.column(metric);
    const set = results.findIndex((result, i) => !(Math.abs(result[metric] - swept[i]) <= TOLERANCE_PIPS));
    if (set < 0) continue;
    throw new Error(
      `${name} at ${JSON.stringify(rows.at(set).params)}: ${metric} is ${swept[set]} in the sweep and ${results[set][metric]} by hand`,
    );
  }
}
