import { strictEqual } from "node:assert";
import { loadInternals } from "./support/built.js";
import type { Context } from "./support/context.js";
import { handLoop } from "./support/hand-loop.js";
import { race, target } from "./support/race.js";
import { COSTS, lengths, minuteBars } from "./support/workload.js";

const SIM_SETS = 20;

export default async function executor({ scale }: Context): Promise<void> {
  const [bars, fast, slow] = scale([30_000, 80, 160], [3_000, 10, 20]);
  const data = minuteBars(bars);
  const params = lengths(fast, slow);
  const { prepare } = await loadInternals();
  const plain = await prepare("sma-cross", { ...COSTS, data, params });
  const guarded = await prepare("sma-cross", { ...COSTS, data, params: { ...params, stop: 20, take: 40 } });
  const work = plain.sets * bars;
  const [hand, blocks, exits] = await race<unknown>(
    `sma-cross in one thread, ${plain.sets} sets on ${bars} synthetic bars`,
    [
      { name: "hand-written JavaScript loop", work, run: () => handLoop(data, fast, slow).trades },
      { name: "block executor", work, run: plain.onBlocks },
      { name: "block executor, stop and take", work, run: guarded.onBlocks },
      { name: `per-cycle Sim, ${SIM_SETS} of the sets`, work: SIM_SETS * bars, run: () => plain.onSim(SIM_SETS) },
    ],
    { rounds: scale(5, 1), warmups: scale(1, 0) },
  );
  strictEqual(blocks.results[0], hand.results[0], "the hand-written loop made other trades");
  target("a stop and a take over the plain sweep", exits.ratio / blocks.ratio, { atMost: 1.5 });
}
