// Prints how much the heap grew over the later cycles of a long feed.
import { follow } from "../../dist/index.js";

const [WARM, CYCLES] = [30_000, 150_000];

async function* records() {
  for (let i = 0; ; i++) yield { time: BigInt(i) * 60_000_000_000n, close: 100 + (i % 7) };
}

function used() {
  globalThis.gc();
  return process.memoryUsage().heapUsed;
}

const feeds = { bars: { barLength: "1m", records: records() } };
const { signal } = new AbortController();
let [cycle, trades, before] = [0, 0, 0];
for await (const { closed } of follow("sma-cross", { feeds, params: { fast: 1, slow: 3 }, signal })) {
  trades += closed.length;
  if (++cycle === WARM) before = used();
  if (cycle < WARM + CYCLES) continue;
  console.log(JSON.stringify({ cycles: CYCLES, trades, bytes: used() - before }));
  break;
}
