import { aura, loadInternals } from "./support/built.js";
import { type Context, inProject } from "./support/context.js";
import { race, target } from "./support/race.js";
import { COSTS, lengths, minuteBars } from "./support/workload.js";

const STRATEGY = inProject("bench/strategies/own-node.ts");
const SIM_SETS = 40;

export default async function userNode({ scale }: Context): Promise<void> {
  const [bars, fast, slow] = scale([30_000, 50, 100], [3_000, 10, 20]);
  const options = { ...COSTS, data: minuteBars(bars), params: lengths(fast, slow) };
  const { sets, onSim } = await (await loadInternals()).prepare(STRATEGY, options);
  const pool = new aura.Pool({ workers: 1 });
  try {
    const [, swept] = await race<unknown>(
      `A user's node with no kernel, ${sets} sets on ${bars} synthetic bars`,
      [
        { name: `per-cycle Sim, ${SIM_SETS} of the sets`, work: SIM_SETS * bars, run: () => onSim(SIM_SETS) },
        { name: "sweep() on one worker", work: sets * bars, run: () => aura.sweep(STRATEGY, { ...options, pool }) },
      ],
      { rounds: scale(5, 1), warmups: scale(1, 0) },
    );
    target("the sweep's speed over the Sim's", 1 / swept.ratio, { atLeast: 5 });
  } finally {
    await pool.close();
  }
}
