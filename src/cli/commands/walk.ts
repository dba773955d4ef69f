import type { Command } from "commander";
import type { SampleOptions } from "../../farm/grid/sample.js";
import type { RankOptions } from "../../farm/sweep/ranking.js";
import type { FoldOptions } from "../../research/folds.js";
import {
  type FarmFlags,
  farmFlags,
  farmOptions,
  rankFlags,
  reportFlag,
  type SetupFlags,
  sampleFlags,
  setupFlags,
} from "../flags.js";
import { withOutputs } from "../output/files.js";
import { type RecordFlags, recordFlags, resumably, storeOf } from "../registry.js";
import { GRID_HELP } from "./sweep.js";

interface WalkFlags extends SetupFlags, FarmFlags, FoldOptions, RankOptions, SampleOptions, RecordFlags {
  readonly trades?: string;
  readonly equity?: string;
  readonly report?: string;
}

export function walkCommand(program: Command): void {
  const command = setupFlags(
    program.command("walk").description("choose parameters on the past, and test them on what came next"),
    GRID_HELP,
  )
    .optionsGroup("Walk:")
    .requiredOption("--train <span>", "how long each training window is, such as 90d or 6mo")
    .requiredOption("--test <span>", "how long each test window is")
    .option("--anchored", "start every training window where the first starts");
  sampleFlags(rankFlags(farmFlags(command)))
    .optionsGroup("Output:")
    .option("--trades <file>", "write the out-of-sample trades as CSV")
    .option("--equity <file>", "write the stitched out-of-sample equity as CSV");
  recordFlags(reportFlag(command)).action(action);
}

async function action(name: string, flags: WalkFlags): Promise<void> {
  const { withFarm } = await import("../../farm/farming.js");
  const { train, test, anchored, rank, minTrades, sample, seed, trades, equity, report } = flags;
  const settings = { train, test, anchored, rank, minTrades, sample, seed, store: storeOf(flags) };
  // The threads start first, so that they load while everything else does.
  const result = await withFarm(farmOptions(flags), (pool) =>
    withOutputs({ trades, equity, report }, async (files) => {
      const [{ walk }, { invocation }] = await Promise.all([import("../../api/walk.js"), import("../invocation.js")]);
      const { strategy, options } = invocation(name, flags, files);
      const onReport = files.report?.write.bind(files.report);
      const walked = await resumably(flags, (control) =>
        walk(strategy, { ...options, ...control, onReport, ...settings, pool }),
      );
      (await import("../output/csv.js")).writeBooks(files, walked);
      return walked;
    }),
  );
  (await import("../output/walk.js")).printWalk(result, flags.json);
}
