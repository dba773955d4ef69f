import type { Command } from "commander";
import { addRegistryFlags, type Flags, ID_HELP } from "../flags.js";
import { storeOf } from "../library-options.js";
import { printJson } from "../output/terminal.js";

export function compareCommand(program: Command): void {
  addRegistryFlags(program.command("compare").description("say what differs between two records"))
    .argument("<first>", ID_HELP)
    .argument("<second>", ID_HELP)
    .action(action);
}

async function action(first: string, second: string, flags: Flags): Promise<void> {
  const options = { store: storeOf(flags) };
  const comparison = await (await import("../../registry/compare.js")).compare(first, second, options);
  if (flags.json) return printJson(comparison);
  const { readRecord } = await import("../../registry/records.js");
  const records = [await readRecord(first, options), await readRecord(second, options)];
  (await import("../output/compare.js")).printComparison(comparison, records);
}
