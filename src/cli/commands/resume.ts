import type { Command } from "commander";
import { InputError } from "../../core/errors.js";
import { withOutputs } from "../output/files.js";
import { ID_HELP, type ReopenFlags, reopenFlags, resumably } from "../registry.js";

interface ResumeFlags extends ReopenFlags {
  readonly out?: string;
}

export function resumeCommand(program: Command): void {
  reopenFlags(program.command("resume").description("finish a sweep or a walk that was cut short"))
    .argument("[id]", `${ID_HELP} (default: the latest unfinished one)`)
    .option("--out <file>", "write a CSV row for each set, in grid order")
    .action(action);
}

async function action(id: string | undefined, flags: ResumeFlags): Promise<void> {
  const [{ resume }, { readRecord }, { protectRecord, reopenOptions }] = await Promise.all([
    import("../../api/resume.js"),
    import("../../api/records.js"),
    import("../reopening.js"),
  ]);
  const record = await readRecord(id, flags);
  if (flags.out !== undefined && record.kind === "walk")
    throw new InputError(`${record.id} is a walk, and only a sweep has rows to write; drop --out`);
  const result = await withOutputs({ out: flags.out }, async (files) => {
    protectRecord(files, record, flags);
    const options = reopenOptions(record, flags);
    const onRows = files.out ? (await import("../output/csv.js")).rowWriter(files.out) : () => {};
    return resumably(flags, (control) => resume(record.id, { ...options, ...control, onRows }));
  });
  if ("folds" in result) (await import("../output/walk.js")).printWalk(result, flags.json);
  else (await import("../output/sweep.js")).printSweep(result, flags.json);
}
