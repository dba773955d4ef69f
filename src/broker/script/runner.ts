import type { Script, ScriptFactory } from "../../core/script.js";
import { threadCycle } from "../../core/thread-cycle.js";
import { FillFigure, Reason } from "../assembly/protocol.js";
import type { BrokerWiring } from "../broker.js";
import type { FillListener } from "../fill-log.js";
import type { FillRecord, TradeRecord } from "../journal.js";
import type { BarLoop } from "./bar-loop.js";
import { Ledger } from "./ledger.js";
import { type Lanes, Present, SCRIPT_FIELDS, type ScriptField } from "./present.js";
import { AccountHandle, SourceHandle } from "./source.js";
import { readersOf, type UniverseWiring } from "./universe.js";

/** What the scripts of one run or batch have in common. */
export interface ScriptWiring {
  readonly factory: ScriptFactory;
  readonly loop: BarLoop;
  /** The broker's inputs that the script reads: the watched streams, and then the sources' fields. */
  readonly slots: readonly number[];
  readonly watched: number;
  /** The slots that must have a value before `onBar` is called. */
  readonly awaited: readonly number[];
  /** For each source, where each of its fields is among `slots`, or −1. */
  readonly sources: ReadonlyMap<string, Readonly<Record<ScriptField, number>>>;
  readonly universe?: UniverseWiring;
  paramsOf(row: readonly number[]): Parameters<ScriptFactory>[1];
}

export interface OrderTaker {
  /** Takes what the script has ordered at this close. False if the account is ruined. */
  takeOrders(): boolean;
}

const CALLBACKS = ["onBar", "onFill", "onTrade"];
/** With fills at the close, a script may answer each fill with another order. */
const MOST_ROUNDS = 1000;
const NO_VALUE = Float64Array.of(Number.NaN);

/** One set's script, with the objects that it sees. */
export class ScriptRunner implements FillListener {
  readonly now = new Present();
  readonly ledgers: readonly Ledger[];
  readonly wantsRecords: boolean;
  private readonly script: Script;
  private readonly readers: object | undefined;
  private readonly lanes = new Map<string, Lanes>();
  private inputs: readonly Float64Array[] = [];
  /** That of the latest fill. */
  private filled: Ledger;
  private news: (() => void)[] = [];

  constructor(
    { core, instruments, terms }: BrokerWiring,
    private readonly wiring: ScriptWiring,
    row: readonly number[],
  ) {
    const { now, lanes } = this;
    for (const name of wiring.sources.keys()) {
      lanes.set(name, Object.fromEntries(SCRIPT_FIELDS.map((field) => [field, NO_VALUE])) as Lanes);
    }
    const hasMoney = terms.cash !== undefined;
    this.ledgers = instruments.map(
      (each, i) => new Ledger(core, i, each, hasMoney, now, lanes.get(each.name) as Lanes),
    );
    this.filled = this.ledgers[0];
    const byName = new Map(this.ledgers.map((ledger) => [ledger.instrument.name, ledger]));
    const handles = new Map(
      Array.from(wiring.sources, ([name, { volume }]) => [
        name,
        new SourceHandle(name, now, lanes.get(name) as Lanes, byName.get(name), volume >= 0),
      ]),
    );
    const sources = new Map<string, SourceHandle | readonly SourceHandle[]>(handles);
    const { universe } = wiring;
    if (universe) {
      const members = Object.freeze(universe.members.map((name) => handles.get(name) as SourceHandle));
      for (const name of universe.members) sources.delete(name);
      sources.set(universe.name, members);
      this.readers = readersOf(universe, members, (place) => this.inputs[place]?.[now.row] ?? Number.NaN);
    }
    const account = new AccountHandle(core, now, this.ledgers, terms.cash);
    core.exports.startScript();
    this.script = checkScript(wiring.factory(Object.fromEntries(sources), wiring.paramsOf(row), account));
    this.wantsRecords = this.script.onFill !== undefined || this.script.onTrade !== undefined;
  }

  /** Gives the script an array for each of its slots, by row. */
  readFrom(inputs: readonly Float64Array[]): void {
    this.inputs = inputs;
    for (const [name, places] of this.wiring.sources) {
      const lanes = this.lanes.get(name) as Lanes;
      for (const field of SCRIPT_FIELDS) lanes[field] = inputs[places[field]];
    }
  }

  noteFill(figures: Float64Array): string | undefined {
    if (figures[FillFigure.Reason] === Reason.Open) return undefined;
    this.filled = this.ledgers[figures[FillFigure.Instrument]];
    const tag = this.filled.noteFill(figures);
    if (this.filled.needsWeighing) this.weighFirst(this.filled);
    return tag;
  }

  noteRecords(fill: FillRecord, trade: TradeRecord | undefined): void {
    const { script, news } = this;
    if (script.onFill) {
      const described = this.filled.describe(fill);
      news.push(() => script.onFill?.(described));
    }
    if (script.onTrade && trade) news.push(() => script.onTrade?.({ ...trade }));
  }

  /** Tells the script of the fills and trades since it last heard. */
  report(): void {
    const { news, now } = this;
    if (news.length === 0) return;
    this.news = [];
    threadCycle[0] = now.cycle;
    now.isActive = true;
    for (const tell of news) tell();
    now.isActive = false;
  }

  /** See BarLoop. */
  showBars(from: number, to: number): number {
    const { now, script } = this;
    if (!script.onBar) return to;
    now.isActive = true;
    const next = this.wiring.loop(script, now, this.inputs, from, to, this.readers);
    now.isActive = false;
    return next;
  }

  /** Has the broker take the script's orders, until none of them fills at this close. */
  conclude(broker: OrderTaker): void {
    for (let round = 0; broker.takeOrders() && this.news.length > 0; round++) {
      if (round === MOST_ROUNDS) {
        throw new RangeError(`onFill and onTrade answered ${MOST_ROUNDS} fills in a row at one close with new orders`);
      }
      this.report();
    }
    this.now.touched = false;
  }

  /** Once the broker can be called again, and before the script hears of any fill. */
  private weighFirst(ledger: Ledger): void {
    this.news.unshift(() => ledger.weighPrices());
  }
}

function checkScript(script: Script): Script {
  const example = "such as ({ onBar(values) { … } })";
  if (typeof script !== "object" || script === null || "then" in script) {
    throw new TypeError(`script must return its functions, ${example}`);
  }
  const callbacks = script as Record<string, unknown>;
  for (const name in script) {
    if (/^on/i.test(name) && !CALLBACKS.includes(name) && typeof callbacks[name] === "function") {
      throw new TypeError(`a script has no function ${name}; it may have ${CALLBACKS.join(", ")}`);
    }
  }
  if (CALLBACKS.every((name) => callbacks[name] === undefined))
    throw new TypeError(`script must return onBar, ${example}`);
  for (const name of CALLBACKS) {
    const callback = callbacks[name];
    if (callback === undefined || Object.prototype.toString.call(callback) === "[object Function]") continue;
    throw new TypeError(`the script's ${name} must be a plain function, not async and not a generator`);
  }
  return script;
}
