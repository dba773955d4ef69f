import type { Command } from "commander";
import { RunError } from "../../core/errors.js";
import { formatCount } from "../../core/limits.js";
import { supervised } from "../interrupt.js";
import { print } from "../output/terminal.js";

const PRICES = { bars: 20_000, seed: 7 };
const TERMS = { pip: 0.0001, spread: 1 };
const GRID = { fast: "2..60", slow: "10..200:2" };

export function demoCommand(program: Command): void {
  program.command("demo").description("sweep made-up prices and verify the winner").action(action);
}

async function action(): Promise<void> {
  const [{ sweep, syntheticBars, verify }, { printSweep }, { verdictLine }] = await Promise.all([
    import("../../index.js"),
    import("../output/sweep.js"),
    import("../output/results.js"),
  ]);
  print(`Synthetic prices: ${formatCount(PRICES.bars)} hourly bars of a seeded random walk, not a real market.`, "");
  const options = { ...TERMS, data: syntheticBars(PRICES) };
  const result = await supervised("sets", (control) =>
    sweep("sma-cross", { ...options, ...control, params: GRID, top: 5 }),
  );
  printSweep(result);

  const verdict = await verify("sma-cross", { ...options, params: result.best?.params, workers: 2 });
  if (!verdict.identical) throw new RunError(verdictLine(verdict));
  print("", `Verifying the winner. ${verdictLine(verdict)}`);
}
