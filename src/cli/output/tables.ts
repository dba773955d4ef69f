import type { Fill } from "../../backtest/fills.js";
import type { RunOutcome } from "../../backtest/run.js";
import type { Trade } from "../../backtest/trades.js";
import { cellAt, type TableColumn } from "../../core/table.js";
import { isPortfolio } from "../../metrics/units.js";
import { type Layout, labelColumns, type Rows } from "../../search/rows.js";
import { type AppendRows, type Column, distinctNames } from "./column.js";
import type { OutputFile, Outputs } from "./files.js";

async function writerOf(file: OutputFile): Promise<AppendRows> {
  if (file.format === "Parquet") return (await import("./parquet.js")).parquetWriter(file);
  return (await import("./csv.js")).csvWriter(file);
}

/** Returns a function that appends a sweep's rows. `admit` may leave some out. */
export async function rowWriter(
  file: OutputFile,
): Promise<(rows: Rows, admit?: (position: number) => boolean) => void> {
  const append = await writerOf(file);
  return ({ layout, cells, width, length, first, errors, label }, admit) => {
    const all = Array.from({ length }, (_, position) => position);
    const positions = admit ? all.filter((position) => admit(position)) : all;
    const params = layout.params.map((param, i) => paramColumn(param, (row) => cells[positions[row] * width + i]));
    const metrics = layout.metrics.map((name, i) =>
      numbers(name, (row) => {
        const value = cells[positions[row] * width + params.length + i];
        return Number.isNaN(value) ? null : value;
      }),
    );
    const error: Column = { name: "error", type: "text", at: (row) => errors.get(first + positions[row]) ?? null };
    const labels = labelColumns(label, layout).map(
      ([name, value]): Column => ({ name, type: typeof value === "number" ? "number" : "text", at: () => value }),
    );
    append([...labels, ...params, ...metrics, error], positions.length);
  };
}

function paramColumn({ name, choices }: Layout["params"][number], cell: (row: number) => number): Column {
  if (!choices) return numbers(name, cell);
  const type = (["number", "boolean"] as const).find((each) => choices.every((choice) => typeof choice === each));
  return { name, type: type ?? "text", at: (row) => choices[cell(row)] };
}

const TRADE_COLUMNS = {
  source: "text",
  side: "text",
  size: "number",
  units: "number",
  entryTime: "time",
  entryPrice: "number",
  exitTime: "time",
  exitPrice: "number",
  pips: "number",
  costsPips: "number",
  profit: "number",
  costs: "number",
  carry: "number",
  reason: "text",
  bestPips: "number",
  worstPips: "number",
  open: "boolean",
} as const satisfies Partial<Record<keyof Trade, Column["type"]>>;
const MONEY_COLUMNS: readonly (keyof Trade)[] = ["units", "profit", "costs"];

const FILL_COLUMNS = {
  time: "time",
  source: "text",
  side: "text",
  units: "number",
  price: "number",
  costs: "number",
  reason: "text",
  tag: "text",
} as const satisfies Record<keyof Fill, Column["type"]>;

type AccountTables = Pick<RunOutcome, "trades" | "fills" | "equity">;

/** Writes whichever were asked for. */
export async function writeAccount(files: Outputs<keyof AccountTables>, tables: AccountTables): Promise<void> {
  if (files.trades) (await writerOf(files.trades))(tradeColumns(tables), tables.trades.length);
  if (files.fills) (await writerOf(files.fills))(fillColumns(tables), tables.fills.length);
  if (files.equity) (await writerOf(files.equity))(equityColumns(tables.equity), tables.equity.time.length);
}

function tradeColumns({ trades, equity }: AccountTables): Column[] {
  return (Object.keys(TRADE_COLUMNS) as (keyof typeof TRADE_COLUMNS)[])
    .filter((name) => name in trades.columns && (equity.money || !MONEY_COLUMNS.includes(name)))
    .map((name) => {
      const column = trades.columns[name] as TableColumn<Required<Trade>[typeof name]>;
      return { name, type: TRADE_COLUMNS[name], zones: equity.zones, at: (row) => cellAt(column, row) };
    });
}

function fillColumns({ fills, equity }: AccountTables): Column[] {
  return (Object.keys(FILL_COLUMNS) as (keyof Fill)[]).map((name) => {
    const column: TableColumn<Fill[typeof name]> = fills.columns[name];
    return { name, type: FILL_COLUMNS[name], zones: equity.zones, at: (row) => cellAt(column, row) };
  });
}

function equityColumns({ time, pips, money, zones }: RunOutcome["equity"]): Column[] {
  return [
    times(time, zones),
    numbers("pips", (row) => pips[row]),
    ...(money ? [numbers("money", (row) => money[row])] : []),
  ];
}

export async function writeSeries(
  file: OutputFile,
  { series, equity, metrics, sources }: Pick<RunOutcome, "series" | "equity" | "metrics" | "sources">,
): Promise<void> {
  const { time, plots, positions } = series;
  const columns = Object.entries(plots).map(([name, { values, first }]) =>
    numbers(name, (row) => (row < first ? null : values[row])),
  );
  const all = Object.keys(positions);
  const held = all
    .filter((source) => !isPortfolio(metrics) || sources[source].trades > 0)
    .map((source) => numbers(all.length > 1 ? `position.${source}` : "position", (row) => positions[source][row]));
  // A plot keeps its name.
  const names = distinctNames([...columns, ...held]).slice(columns.length);
  const renamed = held.map((column, i) => ({ ...column, name: names[i] }));
  (await writerOf(file))([times(time, equity.zones), ...columns, ...renamed], time.length);
}

function numbers(name: string, at: (row: number) => number | null): Column {
  return { name, type: "number", at };
}

function times(time: BigInt64Array, zones: Column["zones"]): Column {
  return { name: "time", type: "time", zones, at: (row) => time[row] };
}
