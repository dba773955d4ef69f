import { SMA } from "trading-signals";
import { aura, loadInternals } from "./support/built.js";
import type { Context } from "./support/context.js";
import { race, target } from "./support/race.js";
import { COSTS, minuteBars } from "./support/workload.js";

const PARAMS = { fast: 10, slow: 30 };

export default async function sim({ scale }: Context): Promise<void> {
  const bars = scale(1_000_000, 10_000);
  const options = { ...COSTS, data: minuteBars(bars), params: PARAMS };
  const closes = options.data.columns.close as Float64Array;
  const executors = await (await loadInternals()).prepare("sma-cross", options);
  const [, bare] = await race<unknown>(
    `sma-cross, one set on ${bars} synthetic bars`,
    [
      { name: "trading-signals, the two averages alone", work: bars, run: () => twoAverages(closes) },
      { name: "per-cycle Sim, recording nothing", work: bars, run: () => executors.onSim(1) },
      {
        name: "run(), with equity, trades and plots",
        work: bars,
        run: async () => (await aura.run("sma-cross", options)).digest,
      },
    ],
    { rounds: scale(7, 1), warmups: scale(2, 0), unit: "bar" },
  );
  target("the Sim's time over trading-signals'", bare.ratio, { atMost: 1 });
}

function twoAverages(closes: Float64Array): number {
  const fast = new SMA(PARAMS.fast);
  const slow = new SMA(PARAMS.slow);
  let sum = 0;
  for (let i = 0; i < closes.length; i++) sum += (fast.add(closes[i]) ?? 0) - (slow.add(closes[i]) ?? 0);
  return sum;
}
