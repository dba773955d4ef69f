// The sources and the account that a script is given. Their private fields keep later rows out of its reach.

import type { Entry, Order, OrderRequest, ScriptAccount, ScriptSource } from "../../core/script.js";
import { optionText } from "../../options/spelling.js";
import type { BrokerCore } from "../core.js";
import { Holding, type Ledger } from "./ledger.js";
import { type Lanes, type Present, SCRIPT_FIELDS } from "./present.js";

const NO_KEYS: OrderRequest = {};

export class SourceHandle implements ScriptSource {
  readonly #now: Present;
  readonly #lanes: Lanes;
  readonly #holding: Holding;
  /** Undefined for a source that is only read. */
  readonly #ledger: Ledger | undefined;

  constructor(
    readonly name: string,
    now: Present,
    lanes: Lanes,
    ledger: Ledger | undefined,
    hasVolume: boolean,
  ) {
    this.#now = now;
    this.#lanes = lanes;
    this.#holding = ledger?.holding ?? new Holding();
    this.#ledger = ledger;
    Object.freeze(Object.defineProperties(this, hasVolume ? WITH_VOLUME : WITHOUT_VOLUME));
  }

  get time(): number {
    return this.#lanes.time[this.#now.row];
  }

  get open(): number {
    return this.#lanes.open[this.#now.row];
  }

  get high(): number {
    return this.#lanes.high[this.#now.row];
  }

  get low(): number {
    return this.#lanes.low[this.#now.row];
  }

  get close(): number {
    return this.#lanes.close[this.#now.row];
  }

  get volume(): number {
    // A live record that has none gives NaN.
    const volume = this.#lanes.volume?.[this.#now.row];
    if (volume !== undefined && (!Number.isNaN(volume) || Number.isNaN(this.close))) return volume;
    throw new Error(`${this.name} has no volume; use bars that have one`);
  }

  get bid(): number {
    return this.#lanes.bid[this.#now.row];
  }

  get ask(): number {
    return this.#lanes.ask[this.#now.row];
  }

  get position(): number {
    return this.#holding.position;
  }

  get units(): number {
    return this.#holding.units;
  }

  get averagePrice(): number {
    return this.#holding.averagePrice;
  }

  get entries(): readonly Entry[] {
    return this.#ledger?.entries ?? [];
  }

  get orders(): readonly Order[] {
    return this.#ledger?.orders ?? [];
  }

  buy(order: OrderRequest = NO_KEYS): Order {
    return SourceHandle.#traded(this).trade("buy", order);
  }

  sell(order: OrderRequest = NO_KEYS): Order {
    return SourceHandle.#traded(this).trade("sell", order);
  }

  flatten(share?: unknown): void {
    if (typeof share === "number") throw new TypeError("flatten closes everything; for a share, use an entry's close");
    SourceHandle.#traded(this).flatten();
  }

  cancelAll(): void {
    SourceHandle.#traded(this).cancelAll();
  }

  static #traded(source: unknown): Ledger {
    if (!(source instanceof SourceHandle))
      throw new TypeError("an order needs its source; write bars.buy(), not buy()");
    if (!source.#ledger) throw new Error(`${source.name} is not traded; add it to the strategy's trade`);
    return source.#ledger;
  }
}

/** A source has its bar as properties of its own, so that `{ ...bars }` copies it. */
function ownGetters(fields: readonly string[]): PropertyDescriptorMap {
  const shared = Object.getOwnPropertyDescriptors(SourceHandle.prototype) as PropertyDescriptorMap;
  return Object.fromEntries(fields.map((field) => [field, { get: shared[field].get, enumerable: true }]));
}

const WITH_VOLUME = ownGetters(SCRIPT_FIELDS);
const WITHOUT_VOLUME = ownGetters(SCRIPT_FIELDS.filter((field) => field !== "volume"));

export class AccountHandle implements ScriptAccount {
  readonly #core: BrokerCore;
  readonly #now: Present;
  readonly #ledgers: readonly Ledger[];
  readonly #cash: number | undefined;

  constructor(core: BrokerCore, now: Present, ledgers: readonly Ledger[], cash: number | undefined) {
    this.#core = core;
    this.#now = now;
    this.#ledgers = ledgers;
    this.#cash = cash;
    Object.freeze(this);
  }

  get equity(): number {
    if (this.#cash === undefined) {
      throw new Error(`the account has no money; add ${optionText("cash", 10000)}, or read account.pips`);
    }
    return this.#now.isActive ? this.#core.exports.moneyNow(this.#now.bar) : this.#cash;
  }

  get cash(): number {
    return this.#ledgers.reduce((cash, { holding: { units }, lanes, instrument }, index) => {
      if (units === 0) return cash;
      const mark = (units > 0 ? lanes.bid : lanes.ask)[this.#now.row];
      return cash - units * mark * instrument.terms.pointValue * this.#core.exports.conversionNow(index);
    }, this.equity);
  }

  get pips(): number {
    return this.#now.isActive ? this.#core.exports.pipsNow(this.#now.bar) + 0 : 0;
  }
}
