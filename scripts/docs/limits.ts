import { formatCount, LIMITS } from "../../src/core/limits.js";
import { table } from "./markdown.js";

const MEANINGS: Record<keyof typeof LIMITS, string> = {
  gridPoints: "Points in a grid, before `where` drops any",
  axisValues: "Values of one parameter",
  sampleSets: "Sets that `--sample` draws",
  searchSets: "Sets that `--search` spends",
  listedSets: "Sets in a list for `--sets`",
  listBytes: "Bytes in a file of sets",
  pboSets: "Sets in a sweep with `--pbo`, which holds 256 bytes for each",
  costLevels: "Levels of costs in a sweep",
  folds: "Folds in a walk",
  shuffles: "Histories that `--shuffles` makes",
  variants: "Combinations of `choice` parameters in a sweep",
  tradedSources: "Traded sources in a strategy",
  workingOrders: "A script's orders in one source that have yet to fill",
  entries: "A script's open entries in one source",
  lookback: "A node's length or lookback",
  windowValues: "Values in all the windows of one set",
  graphNodes: "Nodes in a strategy",
  blueprintBytes: "Bytes in a blueprint file",
  blueprintNesting: "Levels of nesting in a blueprint",
  expressionLength: "Characters in `--rank` or one `--where`",
  expressionNesting: "Levels of nesting in one",
  cycles: "Rows of all sources, times one more than the number of resamplings",
  spanYears: "Years in a span, such as a bar length",
  workers: "Worker threads",
  termsBytes: "Bytes in a file of terms",
  lineLength: "Characters in a line of a price file",
  fileColumns: "Columns in a price file",
  members: "Members of a universe",
  fileRows: "Rows in the files of one source",
  leadingLines: "Lines before a file's first price",
  unpackedBytes: "Bytes that a compressed file unpacks to",
  packingRatio: "Times its own size that a gzip, zstd, zip, Arrow or xlsx file unpacks to, past the first 8 MiB",
  bufferedBytes: "Bytes of Arrow, and of zip or Parquet that come through a pipe or an archive",
  documentBytes: "Bytes of an unpacked workbook, or of JSON that is not JSON Lines",
  jsonLists: "Arrays and objects in JSON that is not JSON Lines",
  sheetCells: "Cells in a workbook, with the empty ones among them",
};

export function limitsPage(): string {
  const sizes = Object.entries(MEANINGS).map(([name, meaning]) => [
    meaning,
    formatCount(LIMITS[name as keyof typeof LIMITS]),
  ]);
  return `# Limits

## Sizes

Input past one of these is refused, with a message that names the limit.

${table(["What", "At most"], sizes)}

## Memory and time

- Prices must fit in memory: 8 bytes a row for the time and for each column, held once for all threads.
- A run keeps its equity, trades and plots for every bar. A sweep keeps none of them.
- The library's \`sweep\` keeps a row for each set, unless it is given \`onRows\`. The command keeps only the best.
- Times are 64-bit nanoseconds, which reach from September 1677 to April 2262.

## Strategy files

- A strategy file, and what it imports, cannot use top-level \`await\`: it is loaded as CommonJS, which starts sooner.
- The \`tsconfig.json\` nearest to a strategy file gives its \`paths\`. One that cannot be read counts as none.
- Each edit of a module keeps its compiled text, but not its data, in memory until the process ends.
- Define your own nodes at the top level of a module, and not in the program that starts the sweep. Workers find a node
  by loading its module again.
- [Operators](writing-strategies.md#operators) work on streams only in a file that Aura loads, and in its local imports.
  In a package, or in a strategy object handed to the library, they are refused.
- A strategy file is a program, and runs with your permissions. A blueprint holds no code, and loads only the modules
  that you name with \`--nodes\`.
- A blueprint keeps \`where\` and \`derive\` only if each is a single expression of the parameters. Otherwise it runs
  only at its defaults.

## The model

Partial fills and market impact are not modelled. See [the rules of the simulation](simulation.md),
[where brokers differ](account.md#where-brokers-differ), and [where determinism ends](determinism.md#limits).
`;
}
