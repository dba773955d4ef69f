import type { SweepOptions } from "aura-sim";
import { table } from "../scripts/docs/markdown.js";
import { aura, loadInternals } from "./support/built.js";
import { type Context, inProject, reference } from "./support/context.js";
import { race, target } from "./support/race.js";
import { COSTS, minuteBars } from "./support/workload.js";

const SMA = { fast: "2..51", slow: "52..250:2", stop: "0..95:5", take: "0..180:20" };
/** A search may spend one set in so many. */
const THRIFT = 200;

const GRIDS: (Omit<SweepOptions, "data"> & { readonly strategy: string; readonly file: string })[] = [
  { strategy: "sma-cross", file: "eurusd-h1", params: SMA, ...COSTS },
  {
    strategy: "examples/donchian-breakout.ts",
    file: "eurusd-h1",
    params: { entry: "4..200:2", exit: "2..100:2", days: "2..41" },
    ...COSTS,
  },
  {
    strategy: "bench/strategies/race/distance.ts",
    file: "goog-d1",
    params: { short: "2..51", long: "52..250:2", share: "0..0.039:0.001" },
    commission: 0.001,
  },
  {
    strategy: "bench/strategies/race/bollinger.ts",
    file: "nvda-d1",
    params: { window: "5..404", deviations: "0.5..3.49:0.01" },
    commission: 0.001,
  },
];

/** How near to a grid's best set a search and a random draw come, and how much of a search's time goes on choosing. */
export default async function search({ scale }: Context): Promise<void> {
  const pool = new aura.Pool();
  const seeds = Array.from({ length: scale(20, 1) }, (_, i) => i + 1);
  try {
    const rows: string[][] = [];
    for (const { strategy: name, file, ...terms } of GRIDS) {
      const strategy = name.endsWith(".ts") ? inProject(name) : name;
      const options = { ...terms, pool, data: await aura.loadPrices(reference(`data/${file}.csv`)) };
      const all = await aura.sweep(strategy, { ...options, sample: scale(undefined, 20_000) });
      const sharpes = all.rows.column("sharpe");
      const budget = Math.round(all.sets / THRIFT);
      const placesOf = async (way: Partial<SweepOptions>): Promise<number[]> => {
        const places: number[] = [];
        for (const seed of seeds) {
          const found = (await aura.sweep(strategy, { ...options, ...way, seed })).best?.metrics.sharpe ?? -Infinity;
          places.push(sharpes.reduce((place, sharpe) => place + Number(sharpe > found), 1));
        }
        return places.sort((a, b) => a - b);
      };
      const ways = [await placesOf({ search: budget }), await placesOf({ sample: budget })];
      const wins = (places: number[]): number => places.filter((place) => place === 1).length;
      const cells = ways.flatMap((places) => [wins(places), places[places.length >> 1]]);
      rows.push([`${all.strategy} on ${file}`, ...[all.sets, budget, ...cells].map(String)]);
      if (terms.params === SMA) target("seeds that find the best of a million", wins(ways[0]), { atLeast: 15 });
    }
    const header = ["Grid", "Sets", "Spent", "Search finds", "Median place", "Draw finds", "Median place"];
    console.log(`\nThe best Sharpe ratio, over ${seeds.length} seeds\n\n${table(header, rows)}`);

    const options = { ...COSTS, data: minuteBars(scale(30_000, 2000)), params: SMA, search: scale(20_000, 400) };
    const { cells } = (await aura.sweep("sma-cross", { ...options, pool })).rows;
    const choose = await (await loadInternals()).chooser("sma-cross", options);
    const [, choosing] = await race<unknown>(
      `A search of ${options.search} sets`,
      [
        { name: "the whole search", work: 1, run: () => aura.sweep("sma-cross", { ...options, pool }) },
        { name: "choosing its sets, given their rows", work: 1, run: () => choose(cells) },
      ],
      { rounds: scale(3, 1), unit: null },
    );
    target("choosing sets, as a share of the search", choosing.ratio, { atMost: 0.2 });
  } finally {
    await pool.close();
  }
}
