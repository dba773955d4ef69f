import { type Command, Option } from "commander";
import { checkValue } from "../options/check.js";
import type { Declaration, Declarations, ValueOf } from "../options/declaration.js";
import { flagOf } from "../options/spelling.js";
import {
  BENCHMARK,
  DATA,
  FARM,
  READING,
  REOPENING,
  type SHARED,
  STORE,
  STRATEGY,
  TERMS,
  TIMEOUT,
  TRADING,
} from "../options/table.js";
import { onOff, text } from "../options/value-types.js";

type Declared = typeof SHARED & typeof READING;

/** Flags as commander gives them. Those that take a value for each source are still text, until the sources are known. */
export type Flags = {
  readonly [Name in Exclude<keyof Declared, "data" | "params" | "store">]?: Declared[Name] extends { perSource: true }
    ? ValueOf<Declared[Name]> extends boolean
      ? boolean
      : string[]
    : ValueOf<Declared[Name]>;
} & {
  readonly data?: string[];
  readonly param?: string[];
  readonly store?: string | false;
  readonly json?: boolean;
} & Partial<Record<"each" | "out" | "trades" | "fills" | "equity" | "series" | "report", string>>;

export const ID_HELP = "a record's ID, or the start of one";

export const JSON_FLAG = { json: { type: onOff, help: "print the result as JSON" } };
export const REPORT_FLAG = { report: outputFile("write a report as one HTML file") };

export function outputFile(help: string): Declaration {
  return { type: text("file"), help };
}

/** Gives a command a flag for each option, listed under `heading` in its help. */
export function addFlags(command: Command, options: Declarations, heading?: string): Command {
  if (heading) command.optionsGroup(heading);
  for (const [name, declaration] of Object.entries(options)) {
    const { type, flag = flagOf(name), help, needs, perSource, required = false } = declaration;
    const option = new Option(
      type.placeholder ? `${flag} <${type.placeholder}>` : flag,
      needs ? `with ${flagOf(needs.option)}: ${help}` : help,
    );
    if (type.placeholder) option.argParser(parserOf(name, declaration));
    command.addOption(option.makeOptionMandatory(required));
    if (perSource && !type.placeholder)
      command.option(`${flag}-source <name>`, "the same for one source; may repeat", append<string>);
  }
  return command;
}

function parserOf(name: string, declaration: Declaration): (text: string, earlier: unknown) => unknown {
  const { parse = String, repeats } = declaration.type;
  if (declaration.perSource) return (text, earlier) => append(text, earlier as string[] | undefined);
  return (text, earlier) => {
    const value = repeats ? append(parse(text), earlier as unknown[] | undefined) : parse(text);
    checkValue(name, declaration, value);
    return value;
  };
}

function append<T>(value: T, earlier: T[] = []): T[] {
  return [...earlier, value];
}

/** `values` says what `-p` takes, where that is not a grid. */
export function addStrategyFlags(command: Command, values?: string): Command {
  const params = values ? { ...STRATEGY.params, help: `${values}; repeat for each parameter` } : STRATEGY.params;
  command.argument("<strategy>", "a built-in name (sma-cross), a .ts or .js module, or a blueprint .json");
  return addFlags(command, { ...STRATEGY, params });
}

/** For commands that run a strategy on prices. `costs` stand in for those of `TRADING`. */
export function addBacktestFlags(command: Command, values?: string, costs: Declarations = {}): Command {
  addFlags(addStrategyFlags(command, values), { ...TIMEOUT, ...JSON_FLAG });
  addFlags(command, { ...DATA, ...READING }, "Data (write name=VALUE for one source of several):");
  return addFlags(
    command,
    { ...TRADING, ...costs, ...TERMS, ...BENCHMARK },
    "Trading (write name=VALUE for one source of several):",
  );
}

/** For commands that make a record. */
export function addRecordingFlags(command: Command): Command {
  return addFlags(command, STORE, "Registry:").option("--no-store", "record nothing");
}

/** For commands that read records. */
export function addRegistryFlags(command: Command): Command {
  return addFlags(command, { ...STORE, ...JSON_FLAG });
}

/** For commands that load a record's inputs again. */
export function addReopeningFlags(command: Command): Command {
  return addFlags(addRegistryFlags(command), {
    ...FARM,
    ...withRecordedDefaults(TIMEOUT),
    ...REOPENING,
    benchmark: { ...BENCHMARK.benchmark, help: "the benchmark's prices, if they have moved" },
    nodes: { ...STRATEGY.nodes, help: "a module of a blueprint's own nodes, if it has moved; may repeat" },
    data: {
      ...DATA.data,
      required: undefined,
      help: "the prices, if they have moved; name=FILE for one source of several",
    },
  });
}

/** The same options, for a command that takes their defaults from a record. */
export function withRecordedDefaults(options: Declarations): Declarations {
  const reworded = (help: string): string => `${help.replace(/ \(default.*\)$/, "")} (default: as recorded)`;
  return Object.fromEntries(
    Object.entries(options).map(([name, each]) => [name, { ...each, help: reworded(each.help) }]),
  );
}
