import type { Command } from "commander";
import type { EachResult, SweepResult } from "../../api/sweep.js";
import { COST_LISTS, EACH_OPTION, FARM, SWEEP_OPTIONS } from "../../options/table.js";
import { addBacktestFlags, addFlags, addRecordingFlags, type Flags, outputFile, REPORT_FLAG } from "../flags.js";
import { withGridWork } from "../grid-work.js";
import { resumably } from "../resumably.js";

export function sweepCommand(program: Command): void {
  const command = program.command("sweep").description("backtest every set of a grid, and rank them");
  addFlags(addBacktestFlags(command, undefined, COST_LISTS), { ...EACH_OPTION, ...FARM, ...SWEEP_OPTIONS }, "Sweep:");
  addFlags(
    command,
    { out: outputFile("write a CSV or Parquet row for each set, in order"), ...REPORT_FLAG },
    "Output:",
  );
  const data = command.options.find((option) => option.long === "--data")?.conflicts("each");
  command.on("option:each", () => data?.makeOptionMandatory(false));
  addRecordingFlags(command).action(action);
}

async function action(name: string, flags: Flags): Promise<void> {
  const { out, report } = flags;
  const result = await withGridWork(name, flags, { out, report }, async (strategy, options, files) => {
    const { sweep } = await import("../../api/sweep.js");
    const onRows = files.out ? await (await import("../output/tables.js")).rowWriter(files.out) : () => {};
    const { data, ...rest } = options;
    return resumably<SweepResult | EachResult>(flags, (control) =>
      flags.each === undefined
        ? sweep(strategy, { ...options, ...control, onRows })
        : sweep(strategy, { ...rest, ...control, onRows, each: data[strategy.sources[0]] }),
    );
  });
  if ("symbols" in result) (await import("../output/each.js")).printEach(result, flags.json);
  else (await import("../output/sweep.js")).printSweep(result, flags.json);
}
