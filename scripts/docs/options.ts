import { readdirSync } from "node:fs";
import { Command, type Option } from "commander";
import { table } from "./markdown.js";

const FOLDER = new URL("../../src/cli/commands/", import.meta.url);

const program = new Command("aura");
for (const file of readdirSync(FOLDER).sort()) {
  const exports: Record<string, (program: Command) => void> = await import(new URL(file, FOLDER).href);
  for (const [name, register] of Object.entries(exports)) if (name.endsWith("Command")) register(program);
}

/** Options that read the same are listed once, under the commands that share them. */
export function optionsPage(): string {
  const sections = new Map<string, Map<string, Option>>();
  for (const option of program.commands.flatMap((command) => command.options)) {
    const same = (other: Option): boolean => other.flags === option.flags && other.description === option.description;
    const heading = program.commands
      .filter((command) => command.options.some(same))
      .map((command) => `\`${command.name()}\``)
      .join(", ");
    sections.set(heading, (sections.get(heading) ?? new Map()).set(option.flags, option));
  }
  const commands = program.commands.map((each) => [`\`aura ${each.name()} ${each.usage()}\``, each.description()]);
  const options = Array.from(sections, ([heading, listed]) => {
    const rows = Array.from(listed, ([flags, { description }]) => [`\`${flags}\``, description]);
    return `## Options of ${heading}\n\n${table(["Option", "Meaning"], rows)}`;
  });
  return `# Commands and options

[The command line](cli.md) shows them in use.

${[table(["Command", "Purpose"], commands), ...options].join("\n\n")}
`;
}
