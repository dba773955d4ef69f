import { Diagnosis } from "../backtest/no-trades/diagnosis.js";
import type { CoverCheck } from "../backtest/rate-files.js";
import { failureText } from "../backtest/tasks/context.js";
import type { Trade } from "../backtest/trades.js";
import type { Bound } from "../backtest/window.js";
import type { Broker, SourceResult } from "../broker/broker.js";
import { compile, type Program, tradedBy } from "../broker/compile.js";
import type { Standing } from "../broker/standing.js";
import type { Terms } from "../broker/terms.js";
import { BAR_FIELDS, type PriceField } from "../core/definition.js";
import { RunError } from "../core/errors.js";
import { formatCount, LIMITS } from "../core/limits.js";
import { NodeFailure } from "../engine/node-failure.js";
import type { Sim } from "../engine/sim.js";
import { createSim } from "../engine/template.js";
import { countedIn, lastDayOf, type TimeView, viewFrom } from "../engine/timeline/dates.js";
import { Merge } from "../engine/timeline/merge.js";
import { Resampler } from "../engine/timeline/resampler.js";
import { homeOf } from "../graph/blueprint/types.js";
import type { SourceColumn } from "../graph/program/lower.js";
import type { Metrics } from "../metrics/metrics.js";
import type { Variant } from "../strategy/strategy.js";
import { addSpan } from "../time/units.js";
import { LiveAccount } from "./account.js";
import { LiveCalendar } from "./calendar.js";
import { LiveSource, type NamedSource } from "./feed.js";

/** The state of a strategy after one cycle. */
export interface Update {
  /** When the cycle's records became known. */
  readonly time: bigint;
  /** The label of each record that arrived in it, by source. */
  readonly labels: Readonly<Record<string, bigint>>;
  /** Whether the window that `from` sets has yet to start. */
  readonly warmingUp: boolean;
  /** Each plot's held value; null until it first emits. A condition is 1 or 0. */
  readonly plots: Readonly<Record<string, number | null>>;
  /** What is held and wanted in each traded source. */
  readonly sources: Readonly<Record<string, Standing>>;
  /** As last marked. `money` is null without a money account. */
  readonly equity: { readonly pips: number; readonly money: number | null };
  /** Whether equity was marked in this cycle, which makes it a row of a run's equity series. */
  readonly marked: boolean;
  /** The trades that ended in this cycle. */
  readonly closed: readonly Trade[];
}

/** What `run` would give if the data ended here. */
export interface Summary {
  readonly metrics: Metrics;
  readonly sources: Readonly<Record<string, SourceResult>>;
  readonly openTrades: readonly Trade[];
  /** There until the first trade is made. */
  readonly whyNoTrade?: string;
}

/** A source column's wire, and how its reader sees times if it has a zone. */
interface Wire extends Pick<SourceColumn, "column" | "windowed"> {
  readonly wire: number;
  readonly view: TimeView | undefined;
}

/** One set on the per-cycle Sim, fed by a merge as it goes where a run is fed by a finished timeline. */
export class Session {
  private readonly program: Program;
  private readonly plots: readonly (readonly [name: string, wire: number])[];
  private readonly sim: Sim;
  private readonly broker: Broker;
  private readonly account: LiveAccount;
  private readonly diagnosis: Diagnosis;
  private readonly resamplers: readonly Resampler[];
  private readonly merge: Merge;
  /** The source at whose midnights days are cut. */
  private readonly home: NamedSource;
  /** The columns that the graph reads, by source and then by resample. */
  private readonly wires: readonly Wire[][];
  /** The wire that emits when the window starts. */
  private readonly startWire: number;
  private readonly wide = new BigInt64Array(1);
  /** The window's first cycle. */
  private start: number | undefined;

  constructor(
    variant: Variant,
    row: Float64Array,
    terms: Terms,
    private readonly sources: readonly NamedSource[],
    private readonly from: Bound | undefined,
    /** By traded source. */
    private readonly coverChecks: ReadonlyMap<string, CoverCheck>,
  ) {
    const { blueprint, catalog } = variant;
    const barLengths = new Map(sources.map(({ name, barLength }) => [name, barLength]));
    const kinds = new Map(sources.map(({ name, kind }) => [name, kind]));
    this.program = compile(blueprint, catalog, { terms, kinds, barLengths });
    const { sim, behaviours } = createSim(this.program.template, row);
    this.plots = Object.entries(blueprint.plot).map(([name, ref]) => [name, this.program.wireOf(ref)]);
    this.sim = sim;
    this.broker = behaviours[this.program.broker] as Broker;
    this.account = new LiveAccount(this.broker, tradedBy(blueprint), terms);
    this.diagnosis = new Diagnosis(variant, row, terms, this.program, sim);
    const byName = new Map(sources.map((source) => [source.name, source]));
    this.resamplers = blueprint.frames.map((frame) => new Resampler(byName.get(frame.source) as NamedSource, frame));
    this.merge = new Merge(sources, this.resamplers);
    this.home = sources[blueprint.sources.indexOf(homeOf(blueprint))];
    const { sourceColumns } = this.program;
    const wires = new Map([...sources, ...blueprint.frames].map(({ name }): [string, Wire[]] => [name, []]));
    for (const [wire, { track, column, windowed, zone }] of sourceColumns.entries()) {
      if (column === "start") continue;
      wires.get(track)?.push({ wire, column, windowed, view: zone === undefined ? undefined : viewFrom(zone) });
    }
    this.wires = [...wires.values()];
    this.startWire = sourceColumns.findIndex(({ column }) => column === "start");
  }

  /** The feeds that must advance before the next cycle, in the order that the strategy declares them. */
  get consumed(): readonly LiveSource[] {
    return this.taken.filter((source) => source instanceof LiveSource);
  }

  private get taken(): readonly NamedSource[] {
    return this.merge.taken.toSorted((a, b) => a - b).map((index) => this.sources[index]);
  }

  /** Runs the next cycle, unless every source has ended. */
  step(): Update | undefined {
    const { merge, sources, account } = this;
    for (const index of merge.taken) {
      const source = sources[index];
      if (source instanceof LiveCalendar) source.advance();
    }
    if (!merge.next()) return undefined;
    if (merge.cycle >= LIMITS.cycles) {
      throw new RunError(`the feeds have passed the limit of ${formatCount(LIMITS.cycles)} cycles; start again`);
    }
    if (this.start === undefined && merge.opening.some((index) => this.inWindow(sources[index]))) {
      this.start = merge.cycle;
      this.sim.push(this.startWire, 1);
    }
    const arrived = this.consumed;
    for (const source of arrived) {
      if (!this.inWindow(source)) continue;
      this.coverChecks.get(source.name)?.(source.start, addSpan(source.start, source.barLength));
      const day = this.dayOf(source);
      account.noteRecord(source.name, source.start, [day, lastDayOf(day, source.barLength)]);
    }
    for (const index of merge.taken) this.pushRecord(index);
    for (const index of merge.finished) this.pushResampled(index);
    try {
      this.sim.step();
    } catch (error) {
      if (!(error instanceof NodeFailure)) throw error;
      throw new RunError(failureText(error, arrived[0]?.start ?? (merge.now as bigint)), { cause: error });
    }
    if (this.start !== undefined) this.diagnosis.note(merge.cycle);
    return {
      time: merge.now as bigint,
      labels: Object.fromEntries(arrived.map(({ name, start }) => [name, start])),
      warmingUp: this.start === undefined,
      plots: Object.fromEntries(this.plots.map(([name, wire]) => [name, this.held(wire)])),
      equity: account.equity,
      marked: account.markedAt === merge.cycle,
      ...account.endCycle(),
    };
  }

  summary(): Summary {
    const metrics = this.account.metrics();
    const summary = { metrics, sources: this.broker.bySource(), openTrades: this.account.openTrades() };
    return metrics.trades === 0 ? { ...summary, whyNoTrade: this.diagnosis.explain(metrics) } : summary;
  }

  private inWindow({ start, calendar }: NamedSource): boolean {
    const { from } = this;
    return from === undefined || start >= (from.local ? calendar.fromWall(from.time) : from.time);
  }

  private dayOf(source: NamedSource): number {
    return countedIn(source, this.home.calendar).dayOf(source.start);
  }

  private pushRecord(index: number): void {
    const source = this.sources[index];
    for (const { wire, column, windowed, view } of this.wires[index]) {
      if (windowed && !this.inWindow(source)) continue;
      if (column === "time") this.push(wire, view ? view(source, source.start) : source.start);
      else if (column === "day") this.push(wire, this.dayOf(source));
      else if (column === "opened") this.push(wire, this.merge.opened[index]);
      else this.push(wire, source.columns[column as PriceField] ?? Number.NaN);
    }
  }

  private pushResampled(index: number): void {
    const { source, label, bar } = this.resamplers[index];
    for (const { wire, column, view } of this.wires[this.sources.length + index]) {
      if (column === "time") this.push(wire, view ? view(source, label) : label);
      else this.push(wire, bar[(BAR_FIELDS as readonly string[]).indexOf(column)]);
    }
  }

  private push(wire: number, value: number | bigint | undefined): void {
    if (typeof value === "number") this.sim.push(wire, value);
    if (typeof value !== "bigint") return;
    this.wide[0] = value;
    this.sim.pushWide(wire, this.wide, 0);
  }

  private held(wire: number): number | null {
    const column = this.sim.column(wire);
    return column.runCount === 0 ? null : column.newest + 0;
  }
}
