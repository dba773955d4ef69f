import { strictEqual } from "node:assert";
import { availableParallelism } from "node:os";
import { aura } from "./support/built.js";
import type { Context } from "./support/context.js";
import { race } from "./support/race.js";
import { COSTS, lengths, minuteBars, pairCount } from "./support/workload.js";

export default async function farm({ scale }: Context): Promise<void> {
  const [bars, fast, slow] = scale([30_000, 200, 400], [3_000, 10, 20]);
  const options = { ...COSTS, data: minuteBars(bars), params: lengths(fast, slow), onRows() {} };
  const sets = pairCount(fast, slow);
  const cores = availableParallelism();
  const counts = [...[1, 2, 4, 8, 16, 32, 64].filter((count) => count < cores), cores];
  const pools = counts.map((workers) => new aura.Pool({ workers }));
  try {
    const outcomes = await race(
      `sweep() on an open pool, ${sets} sets of sma-cross on ${bars} synthetic bars`,
      pools.map((pool) => ({
        name: `workers: ${pool.workers}`,
        work: sets * bars,
        run: async () => (await aura.sweep("sma-cross", { ...options, pool })).digest,
      })),
      { rounds: scale(3, 1), warmups: scale(1, 0) },
    );
    strictEqual(new Set(outcomes.flatMap(({ results }) => results)).size, 1, "the digests differ");
  } finally {
    await Promise.all(pools.map((pool) => pool.close()));
  }
}
