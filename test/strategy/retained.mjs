// Runs the strategy at a path twelve times. Each load of it adds a weak reference to `loads`, in its own thread.
import { setTimeout as sleep } from "node:timers/promises";
import { Pool, run, sweep, syntheticBars } from "aura-sim";

const [path] = process.argv.slice(2);
const data = syntheticBars({ bars: 50 });
const pool = new Pool({ workers: 1 });
for (let i = 0; i < 6; i++) {
  await run(path, { data, pool });
  await sweep(path, { data, pool, params: { length: "2..4" } });
}
await sleep(0);
const main = globalThis.countLoads();
// With this length, the node answers by failing with its thread's count.
const { rows } = await sweep(path, { data, pool, params: { length: 99 } });
console.log(JSON.stringify({ main, thread: JSON.parse(/\{.*\}/.exec([...rows][0].error)[0]) }));
await pool.close();
