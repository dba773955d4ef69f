import type { Command } from "commander";
import { InputError } from "../../core/errors.js";
import { addFlags, addReopeningFlags, type Flags, ID_HELP, outputFile } from "../flags.js";
import { storeOf } from "../library-options.js";
import { withOutputs } from "../output/files.js";
import { resumably } from "../resumably.js";

export function resumeCommand(program: Command): void {
  const command = program
    .command("resume")
    .description("finish a sweep or a walk that was cut short")
    .argument("[id]", `${ID_HELP} (default: the latest unfinished one)`);
  addFlags(addReopeningFlags(command), {
    out: outputFile("of a sweep: write a CSV or Parquet row for each set, in order"),
    trades: outputFile("of a walk: write the out-of-sample trades as CSV or Parquet"),
    fills: outputFile("of a walk: write the out-of-sample fills as CSV or Parquet"),
    equity: outputFile("of a walk: write the stitched out-of-sample equity as CSV or Parquet"),
  }).action(action);
}

async function action(id: string | undefined, flags: Flags): Promise<void> {
  const [{ performResume }, { readRecord, latestUnfinished }, { protectRecord, reopenOptions }] = await Promise.all([
    import("../../api/resume.js"),
    import("../../registry/records.js"),
    import("../reopening.js"),
  ]);
  const record = await readRecord(id ?? latestUnfinished, { store: storeOf(flags) });
  const { out, trades, fills, equity } = flags;
  if (out !== undefined && record.kind === "walk")
    throw new InputError(`${record.id} is a walk, and only a sweep has rows to write; drop --out`);
  if ((trades ?? fills ?? equity) !== undefined && ["sweep", "each"].includes(record.kind))
    throw new InputError(`${record.id} is a sweep, which keeps no trades or equity; aura run writes those of one set`);
  const result = await withOutputs({ out, trades, fills, equity }, async (files) => {
    protectRecord(files, record, flags);
    const options = reopenOptions(record, flags);
    const { rowWriter, writeAccount } = await import("../output/tables.js");
    const onRows = files.out ? await rowWriter(files.out) : () => {};
    const resumed = await resumably(flags, (control) => performResume(record.id, { ...options, ...control, onRows }));
    if ("folds" in resumed) await writeAccount(files, resumed);
    return resumed;
  });
  if ("folds" in result) (await import("../output/walk.js")).printWalk(result, flags.json);
  else if ("symbols" in result) (await import("../output/each.js")).printEach(result, flags.json);
  else (await import("../output/sweep.js")).printSweep(result, flags.json);
}
