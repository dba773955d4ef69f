import { availableParallelism, cpus, totalmem } from "node:os";
import { inspect } from "node:util";
import { Argument, program } from "commander";
import { type Section, withContext } from "./support/context.js";

/** To add a section, write a file whose default export is a `Section`, and list it here. */
const SECTIONS: Record<string, () => Promise<{ default: Section }>> = {
  sim: () => import("./sim.js"),
  startup: () => import("./startup.js"),
  executor: () => import("./executor.js"),
  farm: () => import("./farm.js"),
  "user-node": () => import("./user-node.js"),
  sweep: () => import("./sweep.js"),
  race: () => import("./race.js"),
  examples: () => import("./examples.js"),
  indicators: () => import("./indicators.js"),
  "many-sets": () => import("./many-sets.js"),
  "many-bars": () => import("./many-bars.js"),
  "many-trades": () => import("./many-trades.js"),
  search: () => import("./search.js"),
  walk: () => import("./walk.js"),
  sources: () => import("./sources.js"),
  portfolio: () => import("./portfolio.js"),
  cluster: () => import("./cluster.js"),
  store: () => import("./store.js"),
  reader: () => import("./reader.js"),
  report: () => import("./report.js"),
  shuffles: () => import("./shuffles.js"),
  // These time nothing, so a busy machine gives the same figures.
  garbage: () => import("./garbage.js"),
  retained: () => import("./retained.js"),
  luck: () => import("./luck.js"),
  calibration: () => import("./calibration.js"),
  "walk-calibration": async () => ({ default: (await import("./calibration.js")).walkCalibration }),
};

program
  .name("npm run bench --")
  .addArgument(new Argument("[sections...]", "the default is all of them").choices(Object.keys(SECTIONS)))
  .option("--quick", "one small round, which shows that a section works and not how fast it is")
  .option("--only <names...>", "in a section with a row for each node or strategy, the rows to run")
  .parse();
const { quick = false, only } = program.opts();

const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(
  `${availableParallelism()} cores (${cpus()[0]?.model}, ${process.arch}), ${memory}, ${process.platform}, Node ${process.version}`,
);
console.log(
  quick
    ? "A quick run: these figures mean nothing."
    : "Contenders take turns. Times are medians, and a ratio is the time per unit of work over the first row's.",
);

for (const name of program.args.length > 0 ? program.args : Object.keys(SECTIONS)) {
  console.log(`\n# ${name}`);
  const start = performance.now();
  try {
    await withContext({ quick, only }, (await SECTIONS[name]()).default);
  } catch (error) {
    console.log(`\nFAILED: ${inspect(error)}`);
    process.exitCode = 1;
  }
  console.log(`\n${name} took ${Math.round((performance.now() - start) / 1000)} s.`);
}
