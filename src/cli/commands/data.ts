import type { Command } from "commander";
import { formatCount, plural } from "../../core/limits.js";
import type { Description, FileLayout } from "../../data/describe.js";
import type { UniverseDescription } from "../../data/members/describe.js";
import { optionText } from "../../options/spelling.js";
import { READING } from "../../options/table.js";
import { addFlags, type Flags, JSON_FLAG } from "../flags.js";
import { readOptionsOf } from "../library-options.js";
import { print, printJson, table } from "../output/terminal.js";

const UNITS = Object.entries({ d: 86_400, h: 3600, m: 60, s: 1 });

export function dataCommand(program: Command): void {
  const command = program
    .command("data")
    .description("show how a price file or a universe is understood")
    .argument("<file>", "a file, a folder, a glob in quotes, or - for standard input")
    .option("--universe", "describe it as a universe, even if it could be one instrument");
  addFlags(command, JSON_FLAG);
  addFlags(command, READING, "Data:").action(action);
}

async function action(path: string, flags: Flags & { readonly universe?: boolean }): Promise<void> {
  const { describePrices } = await import("../../data/describe.js");
  const file = { path, ...readOptionsOf(flags, ["bars"])("bars") };
  const { describeUniverse, seemsUniverse } = await import("../../data/members/describe.js");
  if (flags.universe || (await seemsUniverse(file))) {
    const universe = await describeUniverse(file);
    if (flags.json) printJson(universe);
    else printUniverse(universe);
    if (universe.broken.length > 0) process.exitCode = 2;
    return;
  }
  const description = await describePrices(file);
  if (flags.json) printJson(description);
  else print(...table(linesOf(description), [0, 1]));
}

function printUniverse({ members, broken, notes }: UniverseDescription): void {
  const rows = members.map(({ name, rows, first, last, barLength, oddities }) => [
    name,
    formatCount(rows),
    first,
    last,
    barLength ?? "quotes",
    oddities.join("; "),
  ]);
  print(
    ...table([["member", "rows", "first", "last", "bars", "oddities"], ...rows], [0, 2, 3, 4, 5]),
    "",
    `${plural(members.length, "member")}, ${formatCount(members.filter(({ oddities }) => oddities.length > 0).length)} with oddities`,
    ...notes,
    ...broken.map(({ name, problem }) => `${name} cannot be read: ${problem}`),
  );
  if (broken.length > 0)
    print(`To leave out what is broken, give ${optionText("exclude", broken.map(({ name }) => name).join())}`);
}

function linesOf({
  kind,
  rows,
  first,
  last,
  barLength,
  labels,
  decimals,
  adjusted,
  gaps,
  oddities,
  layouts,
}: Description): string[][] {
  const under = (title: string, texts: readonly string[]): string[][] =>
    (texts.length > 0 ? texts : ["none"]).map((text, index) => [index === 0 ? title : "", text]);
  const distinct = (say: (layout: FileLayout) => string): string[] => [...new Set(layouts.map(say))];
  const values = ({ time, ...rest }: Description["first"]): string =>
    `${time}  ${Object.entries(rest)
      .map((entry) => entry.join(" "))
      .join(", ")}`;
  const columns = (layout: FileLayout): string =>
    Object.entries(layout.columns)
      .map((entry) => entry.join("="))
      .join(", ");
  const more = layouts.length > 1 ? ` and ${formatCount(layouts.length - 1)} more` : "";
  return [
    ["file", layouts[0].file + more],
    ...under(
      "layout",
      distinct((each) => `${each.format}, decimal ${each.decimal}, ${each.newestFirst ? "newest" : "oldest"} first`),
    ),
    ...under("columns", distinct(columns)),
    ...(layouts.some((each) => each.priceDivisor)
      ? under(
          "prices",
          distinct((each) => `divided by ${formatCount(each.priceDivisor ?? 1)}`),
        )
      : []),
    ...under(
      "times",
      distinct((each) => each.times),
    ),
    [
      "kind",
      barLength ? `${kind} of ${barLength}, labelled at their ${labels === "lastDay" ? "last day" : labels}` : kind,
    ],
    [
      "rows",
      `${formatCount(rows)} over ${duration((Date.parse(String(last.time)) - Date.parse(String(first.time))) / 1000)}`,
    ],
    ["first", values(first)],
    ["last", values(last)],
    ["adjusted", adjusted],
    ["decimals", String(decimals ?? "more than 14 digits")],
    ...under(
      "gaps",
      gaps.map(({ from, seconds }) => `${duration(seconds)} after ${from}`),
    ),
    ...under("oddities", oddities),
  ];
}

/** In its two largest units. */
function duration(seconds: number): string {
  const parts = UNITS.map(([unit, size], index) => [
    Math.floor((index ? seconds % UNITS[index - 1][1] : seconds) / size),
    unit,
  ]);
  return (
    parts
      .filter(([count]) => count)
      .slice(0, 2)
      .map((part) => part.join(""))
      .join(" ") || `${seconds}s`
  );
}
