import { type Block, NEVER } from "../../core/block.js";
import type { Ctx } from "../../core/ctx.js";
import type { SourceTerms } from "../terms.js";
import { Market } from "./market.js";

/** Which of the broker's inputs carry one traded source. */
export interface MarketSlots {
  readonly name: string;
  readonly terms: SourceTerms;
  /** Open, high, low and close, or bid and ask. */
  readonly prices: readonly number[];
  readonly day: number;
  /** −1 where every order decided so far is due. */
  readonly opened: number;
}

/**
 * The traded sources' prices, with a row for each cycle in which any of them has a record. The Sim
 * writes one row over and over; the block executor loads a block once for all the brokers of a batch.
 */
export class Tape {
  readonly markets: readonly Market[];
  rows = 0;
  /** Each row's cycle, then NEVER. */
  readonly cycles: Int32Array;
  /** The first row at or after each cycle of the block. */
  readonly rowAt: Int32Array;
  /** The first row, at or after each, that starts a new day. */
  readonly nextDay: Int32Array;
  /** Room for a stretch's equity. */
  readonly scratch: Float64Array;
  /** Pip results are kept in ticks of the first market that has a price. */
  ticksPerPip = 0;
  days = 0;
  firstDay = 0;
  lastDay = 0;
  /** The row written last. */
  latest = 0;
  private loaded = -1;
  private readonly cursors: Int32Array;

  constructor(
    private readonly slots: readonly MarketSlots[],
    capacity: number,
  ) {
    this.markets = slots.map(({ name, prices, terms }) => new Market(name, prices.length === 2, terms, capacity));
    this.cycles = new Int32Array(capacity + 1);
    this.rowAt = new Int32Array(capacity);
    this.nextDay = new Int32Array(capacity + 1);
    this.scratch = new Float64Array(capacity);
    this.cursors = new Int32Array(slots.length);
  }

  /** Writes this cycle's records into row 0. False if there are none. */
  read(ctx: Ctx): boolean {
    const { slots, markets } = this;
    let day = -NEVER;
    for (let i = 0; i < slots.length; i++) {
      const { prices, opened, day: daySlot } = slots[i];
      if (!ctx.fresh(daySlot)) {
        markets[i].hold(0, 0);
        continue;
      }
      for (let k = 0; k < prices.length; k++) markets[i].record[k] = ctx.f64(prices[k]);
      this.write(markets[i], 0, opened < 0 ? NEVER : ctx.f64(opened) | 0);
      day = Math.max(day, ctx.f64(daySlot) | 0);
    }
    if (day === -NEVER) return false;
    this.cycles[0] = ctx.cycle;
    this.nextDay[0] = this.startsDay(day) ? 0 : 1;
    return true;
  }

  /** Loads a block, unless another broker has already. */
  load({ emissions, start, end }: Block): void {
    if (this.loaded === start) return;
    this.loaded = start;
    const { slots, markets, cursors } = this;
    for (let i = 0; i < slots.length; i++) cursors[i] = emissions[slots[i].day].from;
    const arrives = (i: number, cycle: number): boolean => {
      const { cycles, to } = emissions[slots[i].day];
      return cursors[i] < to && cycles[cursors[i]] === cycle;
    };

    let row = 0;
    for (let cycle = start; cycle < end; cycle++) {
      this.rowAt[cycle - start] = row;
      let any = false;
      for (let i = 0; i < slots.length && !any; i++) any = arrives(i, cycle);
      if (!any) continue;
      let day = -NEVER;
      for (let i = 0; i < slots.length; i++) {
        if (!arrives(i, cycle)) {
          markets[i].hold(row, this.latest);
          continue;
        }
        const { prices, opened, day: daySlot } = slots[i];
        const at = cursors[i]++;
        for (let k = 0; k < prices.length; k++) markets[i].record[k] = emissions[prices[k]].values[at];
        this.write(markets[i], row, opened < 0 ? NEVER : emissions[opened].values[at] | 0);
        day = Math.max(day, emissions[daySlot].values[at] | 0);
      }
      this.cycles[row] = cycle;
      this.nextDay[row] = this.startsDay(day) ? row : NEVER;
      this.latest = row++;
    }
    this.seal(row);
  }

  private write(market: Market, row: number, opened: number): void {
    if (market.bars === 0) this.ticksPerPip = market.calibrate(this.ticksPerPip);
    market.write(row, opened);
  }

  /** A long bar's label may lie before a short one's that is known earlier, so days only move forward. */
  private startsDay(day: number): boolean {
    if (this.days > 0 && day <= this.lastDay) return false;
    if (this.days++ === 0) this.firstDay = day;
    this.lastDay = day;
    return true;
  }

  private seal(rows: number): void {
    const { nextDay } = this;
    this.rows = rows;
    this.cycles[rows] = NEVER;
    nextDay[rows] = NEVER;
    for (let row = rows - 1; row >= 0; row--) nextDay[row] = Math.min(nextDay[row], nextDay[row + 1]);
    for (const market of this.markets) market.reset(rows);
  }
}
