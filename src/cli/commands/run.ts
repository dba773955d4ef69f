import type { Command } from "commander";
import { SAMPLING } from "../../options/table.js";
import { addBacktestFlags, addFlags, addRecordingFlags, type Flags, outputFile, REPORT_FLAG } from "../flags.js";
import { supervised } from "../interrupt.js";
import { storeOf } from "../library-options.js";
import { withOutputs } from "../output/files.js";

const OUTPUTS = {
  trades: outputFile("write the position table as CSV or Parquet"),
  fills: outputFile("write each fill as CSV or Parquet"),
  equity: outputFile("write the equity at each bar as CSV or Parquet"),
  series: outputFile("write the plotted streams and the position as CSV or Parquet"),
};

export function runCommand(program: Command): void {
  const command = program.command("run").description("backtest one set of parameters");
  addBacktestFlags(command, "a parameter's value");
  const seed = { ...SAMPLING.seed, help: "which draw of the days gives the 90% ranges (default 1)" };
  addFlags(command, { ...OUTPUTS, ...REPORT_FLAG, seed }, "Output:");
  addRecordingFlags(command).action(action);
}

async function action(name: string, flags: Flags): Promise<void> {
  const [{ performRun }, { invocation }] = await Promise.all([import("../../api/run.js"), import("../invocation.js")]);
  const { trades, fills, equity, series, report } = flags;
  const result = await withOutputs({ trades, fills, equity, series, report }, async (files) => {
    const { strategy, options } = invocation(name, flags, files);
    const outcome = await supervised("sets", (control) =>
      performRun(strategy, { ...options, ...control, store: storeOf(flags) }),
    );
    if (!(files.trades || files.fills || files.equity || files.series)) return outcome;
    const { writeAccount, writeSeries } = await import("../output/tables.js");
    await writeAccount(files, outcome);
    if (files.series) await writeSeries(files.series, outcome);
    return outcome;
  });
  (await import("../output/run.js")).printRun(result, flags.json);
}
