import type { Trade } from "../backtest/trades.js";
import { StandingFigure } from "../broker/assembly/protocol.js";
import type { Broker } from "../broker/broker.js";
import type { TradeRecord } from "../broker/journal.js";
import { nameStanding, type Standing, withScript } from "../broker/standing.js";
import type { Terms } from "../broker/terms.js";
import { type Metrics, metricsOfFigures } from "../metrics/metrics.js";
import { overhangOf, type Reach, withOverhang } from "../metrics/overhang.js";

/** The only two labels of a source that a trade can still need. */
interface Labels {
  /** The number of the latest bar, from 0 at the window's start. */
  bar: number;
  latest: bigint;
  entry: bigint;
}

/** A live account's equity, trades and metrics. It keeps no history. */
export class LiveAccount {
  equity: { readonly pips: number; readonly money: number | null };
  /** The last cycle in which equity was marked. */
  markedAt = -1;
  private trades: Trade[] = [];
  private readonly reaches = new Map<string, Reach>();
  private readonly labels: ReadonlyMap<string, Labels>;

  constructor(
    private readonly broker: Broker,
    traded: readonly string[],
    private readonly terms: Terms,
  ) {
    this.equity = { pips: 0, money: terms.cash ?? null };
    this.labels = new Map(traded.map((source) => [source, { bar: -1, latest: 0n, entry: 0n }]));
    broker.keep({ detail: this });
  }

  /** A source's record inside the window is about to be settled. */
  noteRecord(source: string, label: bigint, reach: Reach): void {
    const labels = this.labels.get(source);
    if (!labels) return;
    this.reaches.set(source, reach);
    labels.bar++;
    labels.latest = label;
  }

  mark(cycle: number, pips: number, money: number): void {
    this.markedAt = cycle;
    this.equity = { pips: pips + 0, money: this.terms.cash === undefined ? null : money + 0 };
  }

  trade({ entryBar, exitBar: _, ...trade }: TradeRecord): void {
    const { bar, latest, entry } = this.labels.get(trade.source) as Labels;
    this.trades.push({ ...trade, entryTime: entryBar === bar ? latest : entry, exitTime: latest });
  }

  /** Ends a cycle: the trades that closed in it, and where each source stands. */
  endCycle(): { closed: Trade[]; sources: Record<string, Standing> } {
    const sources = Array.from(this.labels, ([source, labels], leg) => {
      const figures = this.broker.standing(leg);
      if (figures[StandingFigure.EntryBar] === labels.bar) labels.entry = labels.latest;
      const standing = nameStanding(figures, this.terms.cash !== undefined);
      const script = this.broker.scriptStanding?.(leg);
      return [source, script ? withScript(standing, script) : standing];
    });
    return { closed: this.trades.splice(0), sources: Object.fromEntries(sources) };
  }

  openTrades(): Trade[] {
    const closed = this.trades.length;
    this.broker.noteOpenTrades();
    return this.trades.splice(closed);
  }

  metrics(): Metrics {
    const overhang = overhangOf([...this.reaches.values()]);
    return metricsOfFigures(withOverhang(this.broker.summarise(), overhang), this.terms);
  }
}
