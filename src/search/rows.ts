import { createHash } from "node:crypto";
import type { Setup } from "../backtest/setup.js";
import { bytesOf } from "../core/bytes.js";
import { InputError } from "../core/errors.js";
import type { ParamValue } from "../graph/blueprint/types.js";
import { cellValue } from "../grid/axis.js";
import { amountOf, type Cost, type Costs, costColumns } from "../grid/costs.js";
import { type MetricName, type Metrics, nameMetrics } from "../metrics/metrics.js";
import type { ParamValues } from "../strategy/strategy.js";

/** What the cells of a row are: the parameters, then the metrics. */
export interface Layout {
  /** A choice's cell is a position in its `choices`. */
  readonly params: readonly { readonly name: string; readonly choices?: readonly ParamValue[] }[];
  readonly metrics: readonly MetricName[];
}

/** What tells the parts of a sweep apart, where it runs its sets several times. */
export interface Label {
  /** The member that they ran on, in a sweep over each. */
  readonly symbol?: string;
  /** The level that they ran at, in a sweep with lists of costs. */
  readonly costs?: Costs;
}

export interface Row extends Label {
  /** The set's number: its place in the grid, the sample or the list, or among those that a search chose. */
  readonly index: number;
  readonly params: ParamValues;
  readonly metrics: Metrics;
  /** Why the set failed, in which case every metric is null. */
  readonly error?: string;
}

export function layoutOf({ grid, metrics }: Setup): Layout {
  return { params: grid.axes.map(({ name, choices }) => (choices ? { name, choices } : { name })), metrics };
}

export function widthOf({ params, metrics }: Layout): number {
  return params.length + metrics.length;
}

/** Where in a row a metric or, failing that, a parameter lies. */
export function offsetIn({ params, metrics }: Layout, name: string): number {
  const metric = metrics.indexOf(name as MetricName);
  const offset = metric >= 0 ? params.length + metric : params.findIndex((param) => param.name === name);
  if (offset >= 0) return offset;
  throw new InputError(
    `there is no column ${name}; choose from ${[...params.map((param) => param.name), ...metrics].join(", ")}`,
  );
}

/** The columns that a label gives each of its rows. */
export function labelColumns({ symbol, costs = {} }: Label, layout: Layout): [column: string, value: Cost][] {
  const params = layout.params.map(({ name }) => name);
  return symbol === undefined ? costColumns(costs, params) : [["symbol", symbol]];
}

/** Consecutive rows of a sweep. */
export class Rows implements Iterable<Row> {
  readonly length: number;
  readonly width: number;

  constructor(
    readonly layout: Layout,
    /** The number of the first set. */
    readonly first: number,
    /** Row after row. NaN is null. */
    readonly cells: Float64Array,
    /** The failed sets' errors, by set number. */
    readonly errors: ReadonlyMap<number, string>,
    readonly label: Label = {},
  ) {
    this.width = widthOf(layout);
    this.length = cells.length / this.width;
  }

  get symbol(): string | undefined {
    return this.label.symbol;
  }

  static concat(layout: Layout, parts: readonly Rows[]): Rows {
    if (parts.length === 1) return parts[0];
    const cells = new Float64Array(parts.reduce((sum, part) => sum + part.cells.length, 0));
    for (const part of parts) cells.set(part.cells, (part.first - parts[0].first) * part.width);
    return new Rows(layout, parts[0]?.first ?? 0, cells, new Map(parts.flatMap((part) => [...part.errors])));
  }

  /** The row at a position among these. */
  at(position: number): Row {
    const { layout, cells } = this;
    if (!(position >= 0 && position < this.length))
      throw new RangeError(`there is no row ${position} among ${this.length}`);
    const offset = position * this.width;
    const index = this.first + position;
    const row = {
      index,
      ...this.label,
      params: Object.fromEntries(layout.params.map((param, i) => [param.name, cellValue(param, cells[offset + i])])),
      metrics: nameMetrics(layout.metrics, cells, offset + layout.params.length),
    };
    return this.errors.has(index) ? { ...row, error: this.errors.get(index) } : row;
  }

  /** Where in a row a column lies. */
  offsetOf(name: string): number {
    return offsetIn(this.layout, name);
  }

  column(name: string): Float64Array {
    const [, cost] =
      (this.label.costs && labelColumns(this.label, this.layout).find(([column]) => column === name)) ?? [];
    if (cost !== undefined) return new Float64Array(this.length).fill(amountOf(cost));
    const offset = this.offsetOf(name);
    return Float64Array.from({ length: this.length }, (_, position) => this.cells[position * this.width + offset]);
  }

  *[Symbol.iterator](): Iterator<Row> {
    for (let position = 0; position < this.length; position++) yield this.at(position);
  }
}

/** A sweep's digest: of its layout, and then of its rows in the order of their sets. */
export class RowsDigest {
  private readonly hash = createHash("sha256");

  constructor(layout: Layout) {
    this.hash.update(JSON.stringify(layout));
  }

  add(rows: Rows): void {
    if (rows.first === 0) for (const value of Object.values(rows.label)) this.hash.update(JSON.stringify(value));
    this.hash.update(bytesOf(rows.cells));
  }

  finish(): string {
    return this.hash.digest("hex");
  }
}
