import type { Command } from "commander";
import type { SampleOptions } from "../../farm/grid/sample.js";
import type { RankOptions } from "../../farm/sweep/ranking.js";
import type { PboOptions } from "../../research/pbo.js";
import {
  type FarmFlags,
  farmFlags,
  farmOptions,
  number,
  rankFlags,
  reportFlag,
  type SetupFlags,
  sampleFlags,
  setupFlags,
} from "../flags.js";
import { withOutputs } from "../output/files.js";
import { type RecordFlags, recordFlags, resumably, storeOf } from "../registry.js";

interface SweepFlags extends SetupFlags, FarmFlags, RankOptions, SampleOptions, PboOptions, RecordFlags {
  readonly out?: string;
  readonly report?: string;
}

export const GRID_HELP = "a value, a list (0,3,11) or a range (10..200:5)";

export function sweepCommand(program: Command): void {
  const command = setupFlags(
    program.command("sweep").description("backtest every set of a grid, and rank them"),
    GRID_HELP,
  );
  sampleFlags(rankFlags(farmFlags(command.optionsGroup("Sweep:"))))
    .option("--pbo", "add the probability of backtest overfitting")
    .option("--pbo-blocks <count>", "how many blocks --pbo cuts the days into (default 16)", number)
    .option("--top <count>", "how many of the best sets to show (default 10)", number)
    .option("--out <file>", "write a CSV row for each set, in grid order");
  recordFlags(reportFlag(command)).action(action);
}

async function action(name: string, flags: SweepFlags): Promise<void> {
  const { withFarm } = await import("../../farm/farming.js");
  const { rank, top, minTrades, sample, seed, pbo, pboBlocks, out, report } = flags;
  const settings = { rank, top, minTrades, sample, seed, pbo, pboBlocks, store: storeOf(flags) };
  // The threads start first, so that they load while everything else does.
  const result = await withFarm(farmOptions(flags), (pool) =>
    withOutputs({ out, report }, async (files) => {
      const [{ sweep }, { invocation }] = await Promise.all([import("../../api/sweep.js"), import("../invocation.js")]);
      const { strategy, options } = invocation(name, flags, files);
      const onReport = files.report?.write.bind(files.report);
      const onRows = files.out ? (await import("../output/csv.js")).rowWriter(files.out) : () => {};
      return resumably(flags, (control) =>
        sweep(strategy, { ...options, ...control, onReport, ...settings, pool, onRows }),
      );
    }),
  );
  (await import("../output/sweep.js")).printSweep(result, flags.json);
}
