import { Figure } from "../../broker/assembly/protocol.js";
import type { Broker } from "../../broker/broker.js";
import type { FillRecord, TradeRecord } from "../../broker/journal.js";
import type { Terms } from "../../broker/terms.js";
import { paysCarry } from "../../broker/terms.js";
import type { Column } from "../../core/column.js";
import { canonicalise, isWide, type ScalarKind } from "../../core/scalar.js";
import { TableBuilder } from "../../core/table.js";
import type { Lane } from "../../engine/block/lane.js";
import { daysAYear, measure, metricsFor } from "../../metrics/metrics.js";
import { withOverhang } from "../../metrics/overhang.js";
import { RelativeReturns } from "../../metrics/relative.js";
import { TRACED_FILL_SCHEMA } from "../fills.js";
import { tradeRecordSchema } from "../trades.js";
import type { Signal, Trace } from "./tasks.js";

/** Writes down what one output emits, from either executor. */
export class SignalRecorder {
  private readonly values: Float64Array;
  private readonly wide: BigInt64Array | undefined;
  private readonly emitted: Uint8Array;

  constructor(
    private readonly label: string,
    kind: ScalarKind,
    cycles: number,
  ) {
    this.values = new Float64Array(cycles);
    this.wide = isWide(kind) ? new BigInt64Array(this.values.buffer) : undefined;
    this.emitted = new Uint8Array(cycles);
  }

  fromColumn(column: Column, cycle: number): void {
    if (column.stamp !== cycle) return;
    if (this.wide) this.wide[cycle] = column.read(0) as bigint;
    else this.values[cycle] = column.newest;
    this.emitted[cycle] = 1;
  }

  fromLane({ cycles, values, storage, from, to }: Lane): void {
    for (let i = from; i < to; i++) {
      if (this.wide) this.wide[cycles[i]] = storage.wide[i];
      else this.values[cycles[i]] = values[i];
      this.emitted[cycles[i]] = 1;
    }
  }

  finish(): Signal {
    return { label: this.label, values: this.wide ? this.values : canonicalise(this.values), emitted: this.emitted };
  }
}

/** Writes down what an account does. With no room for marks, it keeps only the daily results. */
export class AccountRecorder {
  private readonly days: number[] = [];
  private readonly trades: TableBuilder<TradeRecord>;
  private readonly fills = new TableBuilder(TRACED_FILL_SCHEMA);
  private readonly cycles: Int32Array;
  private readonly pips: Float64Array;
  private readonly money: Float64Array;
  private marks = 0;

  constructor(
    private readonly broker: Broker,
    private readonly terms: Terms,
    private readonly overhang: number,
    room: number,
    private readonly benchmarkReturns?: Float64Array,
  ) {
    const { cash } = terms;
    this.trades = new TableBuilder(tradeRecordSchema(cash !== undefined, paysCarry(terms)));
    this.cycles = new Int32Array(room);
    this.pips = new Float64Array(room);
    this.money = new Float64Array(cash === undefined ? 0 : room);
    broker.keep({ day: (result) => this.days.push(result), detail: room > 0 ? this : undefined });
  }

  mark(cycle: number, pips: number, money: number): void {
    const at = this.marks++;
    this.cycles[at] = cycle;
    this.pips[at] = pips;
    if (at < this.money.length) this.money[at] = money;
  }

  fill({ bar, source, side, units, price, costs, reason, tag }: FillRecord, held: number): void {
    this.fills.push({ bar, source, side, units, price, costs, reason, tag, held });
  }

  trade(record: TradeRecord): void {
    this.trades.push(record);
  }

  finish(signals: readonly Signal[]): Trace {
    const { broker, terms, marks } = this;
    const figures = withOverhang(broker.summarise(), this.overhang);
    const metrics = new Float64Array(metricsFor(terms).length);
    const relative = this.benchmarkReturns && new RelativeReturns(this.benchmarkReturns);
    if (relative) for (const result of this.days) relative.day(result);
    measure(figures, terms, metrics, 0, relative);
    broker.noteOpenTrades();
    return {
      metrics: canonicalise(metrics),
      days: canonicalise(Float64Array.from(this.days)),
      daysAYear: daysAYear(figures[Figure.Days], figures[Figure.DaysSpanned]),
      equity: {
        cycles: this.cycles.subarray(0, marks),
        pips: canonicalise(this.pips.subarray(0, marks)),
        money: canonicalise(this.money.subarray(0, marks)),
      },
      trades: this.trades.table(),
      fills: this.fills.table(),
      sources: broker.bySource(),
      exitCosts: broker.exitCosts(),
      signals,
    };
  }
}

export function failedTrace(error: string): Trace {
  const none = (): Float64Array => new Float64Array(0);
  return {
    error,
    metrics: none(),
    days: none(),
    daysAYear: 0,
    equity: { cycles: new Int32Array(0), pips: none(), money: none() },
    trades: new TableBuilder(tradeRecordSchema(false)).table(),
    fills: new TableBuilder(TRACED_FILL_SCHEMA).table(),
    sources: {},
    exitCosts: {},
    signals: [],
  };
}
