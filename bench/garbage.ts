import { execute } from "./support/command.js";
import { type Context, inProject } from "./support/context.js";

// Compiling on the main thread keeps the result apart from how busy the machine is.
const FLAGS = ["--import", "tsx", "--expose-gc", "--no-concurrent-recompilation"];
/** Half a boxed double. Measuring takes a little itself. */
const SLACK = 8;

export default async function garbage({ scale }: Context): Promise<void> {
  const script = inProject("bench/support/measure-garbage.mjs");
  const report: Record<string, Record<string, number>> = JSON.parse(
    execute(process.execPath, [...FLAGS, script, ...scale([], ["sma"])]),
  );
  const worst = Object.entries(report).map(([name, bytes]) => ({ name, bytes: Math.max(...Object.values(bytes)) }));
  const allocating = worst.filter(({ bytes }) => bytes > SLACK);
  console.log(
    `\n${allocating.length} of ${worst.length} standard nodes of one source allocate in a step of the per-cycle Sim.`,
  );
  for (const { name, bytes } of allocating) console.log(`${name}: ${bytes} bytes`);
}
