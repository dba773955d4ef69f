import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { run, syntheticBars } from "aura-sim";

const folder = mkdtempSync(join(tmpdir(), "aura-bench-"));
const json = JSON.stringify(Array.from({ length: 6000 }, (_, i) => ({ day: i, weight: i % 97 })));
writeFileSync(join(folder, "table.json"), json);
writeFileSync(
  join(folder, "mine.ts"),
  `import { sma, strategy } from "aura-sim";
   import table from "./table.json";
   export default strategy({ name: "mine", build: ({ bars }) => ({ target: bars.close > sma(bars.close, table[9].day) }) });`,
);
const data = syntheticBars({ bars: 200 });

async function heapAfter(runs) {
  for (let i = 0; i < runs; i++) await run(join(folder, "mine.ts"), { data });
  await sleep(0);
  globalThis.gc();
  return process.memoryUsage().heapUsed;
}

const before = await heapAfter(3);
const grown = (await heapAfter(Number(process.argv[2]))) - before;
console.log(JSON.stringify({ jsonBytes: json.length, grown }));
rmSync(folder, { recursive: true });
