import type { Command } from "commander";
import { RANKING, TOP } from "../../options/table.js";
import { addFlags, addRegistryFlags, type Flags, ID_HELP, outputFile, withRecordedDefaults } from "../flags.js";
import { plainOptions, storeOf } from "../library-options.js";
import { withOutputs } from "../output/files.js";
import { printJson } from "../output/terminal.js";

export function showCommand(program: Command): void {
  const command = program.command("show").description("show a record; rank, filter or export a sweep's rows");
  addFlags(addRegistryFlags(command.argument("<id>", ID_HELP)), {
    ...withRecordedDefaults({ ...RANKING, ...TOP }),
    out: outputFile("write a CSV or Parquet row for each set, or for each that meets the --where given here, in order"),
  }).action(action);
}

async function action(id: string, flags: Flags): Promise<void> {
  const [{ show }, { readRecord }] = await Promise.all([
    import("../../registry/show.js"),
    import("../../registry/records.js"),
  ]);
  const store = storeOf(flags);
  const shown = await withOutputs({ out: flags.out }, async (files) => {
    if (files.out) (await import("../reopening.js")).protectRecord(files, await readRecord(id, { store }), flags);
    const onRows = files.out && (await (await import("../output/tables.js")).rowWriter(files.out));
    return show(id, { ...plainOptions(flags), store, onRows });
  });
  if (flags.json) printJson(shown);
  else (await import("../output/record.js")).printRecord(shown);
}
