import { lstatSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Command } from "commander";
import { RunError } from "../../core/errors.js";
import { formatCount } from "../../core/limits.js";
import { supervised } from "../interrupt.js";
import { withOutputs } from "../output/files.js";
import { print } from "../output/terminal.js";

const PRICES = { bars: 20_000, seed: 7 };
const TERMS = { pip: 0.0001, spread: 1 };
const GRID = { fast: "2..60", slow: "10..200:2" };
const ORIGIN = {
  prices: "Synthetic prices",
  command: "aura demo",
  commandNotes: ["The prices are a seeded random walk, not a real market."],
  runNotes: ["The demo's prices are in no file, so put a file of your own for FILE."],
};

export function demoCommand(program: Command): void {
  program
    .command("demo")
    .description("sweep made-up prices, verify the winner and write a report")
    .option("--report <file>", "where to write the report (default aura-demo.html)")
    .action(action);
}

async function action({ report = freePath() }: { readonly report?: string }): Promise<void> {
  const [{ syntheticBars }, { verify }, { SWEEP }, { perform }, { reporting }, { printSweep }, { verdictLine }] =
    await Promise.all([
      import("../../data/synthetic.js"),
      import("../../api/verify.js"),
      import("../../registry/kinds/sweep.js"),
      import("../../registry/recording.js"),
      import("../../registry/reporting.js"),
      import("../output/sweep.js"),
      import("../output/verify.js"),
    ]);
  await withOutputs({ report }, async (files) => {
    print(`Synthetic prices: ${formatCount(PRICES.bars)} hourly bars of a seeded random walk, not a real market.`, "");
    const options = { ...TERMS, data: syntheticBars(PRICES) };
    const sweep = reporting(SWEEP, (html) => files.report?.write(html), ORIGIN);
    const result = await supervised("sets", (control) =>
      perform(sweep, "sma-cross", { ...options, ...control, params: GRID, top: 5, pbo: true }),
    );
    printSweep(result);

    const verdict = await verify("sma-cross", { ...options, params: result.best?.params, workers: 2 });
    if (!verdict.identical) throw new RunError(verdictLine(verdict));
    print("", `Verifying the winner. ${verdictLine(verdict)}`);
  });
  print("", `Open the report in a browser: ${resolve(report)}`);
}

/** The user did not name this file, so it may replace only an earlier demo's report. */
function freePath(): string {
  for (let count = 1; ; count++) {
    const path = `aura-demo${count > 1 ? `-${count}` : ""}.html`;
    const existing = lstatSync(path, { throwIfNoEntry: false });
    if (!existing || (existing.isFile() && readFileSync(path).includes(`"command":"${ORIGIN.command}"`))) return path;
  }
}
