import { Arena, blockArena } from "../core/arena.js";
import { mulDecimal, scaleWithin, toTicks } from "../core/decimal.js";
import type { Span } from "../core/prices.js";
import type { ControllerCode } from "../engine/codegen/controller.js";
import { loadWasm } from "../engine/simd/kernels.js";
import { ORDER_KEYS } from "../graph/blueprint/types.js";
import {
  type Action,
  BarField,
  type EventKind,
  InputWord,
  Key,
  TRANSFER,
  TRANSFER_LENGTH,
} from "./assembly/protocol.js";
import type { Build } from "./builds.js";
import type { FillLog } from "./fill-log.js";
import { distanceMistake, isPlainlyDistance, isPlainlyPrice, priceMistake, RISK_RANGE } from "./levels.js";
import type { SourceTerms, Terms } from "./terms.js";

/** The exports of assembly/index.ts. */
export interface CoreExports {
  startJob(instruments: number): number;
  selectBoth(tape: number, account: number): void;
  createTape(): number;
  setTerms(index: number, quotes: boolean, ...terms: [number, number, number, boolean, number, boolean]): void;
  setListing(index: number, isMember: boolean, nameRank: number): void;
  setTicks(index: number, scale: number, ticksPerPip: number, costPerUnit: number, moneyPerTick: number): void;
  createAccount(tape: number, cash: number, fillAtClose: number, barredSide: number): number;
  openPosition(index: number, streams: number, constants: number, doubted: number): void;
  fixLevel(index: number, key: Key, value: number): void;
  usePortfolio(weighted: boolean): void;
  limitBorrowing(leverage: number, maintenance: number): void;
  startLog(days: boolean, marksAndFills: boolean): void;

  loadBlock(start: number, end: number): void;
  scheduleEvent(cycle: number, kind: EventKind, isLate: boolean, ...rest: [number, number, number, number]): void;
  skipThroughBlock(end: number): void;
  inherit(heir: number, waiting: number): void;
  rewindTape(): void;
  controlBlock(states: number, stride: number, holdings: number, readsEquity: number): void;

  startWindow(): void;
  takeBar(index: number, cycle: number): void;
  settle(cycle: number): void;
  writeHoldings(index: number, count: number): void;
  takeSignal(index: number, key: Key): void;
  conclude(cycle: number, hasRow: number): void;

  startScript(): void;
  submitOrder(index: number, cycle: number, row: number): number;
  amendNow(index: number, cycle: number, row: number, action: Action, subject: number, id: number): number;
  orderIdOffset(): number;
  entryIdOffset(): number;
  writeEntry(index: number, row: number, entry: number): void;
  moneyNow(row: number): number;
  conversionNow(index: number): number;
  pipsNow(row: number): number;
  isRuined(): number;
  concludeCycle(cycle: number, row: number): void;
  startBlock(): void;
  settleBar(bar: number): number;
  concludeBar(bar: number): number;
  nextBusyBar(): number;
  finishBlock(): void;

  addGivenMark(day: number, pips: number, money: number, riskFree: number): void;
  addGivenTrade(pips: number, result: number, pipsCosts: number, moneyCosts: number): void;

  writeSummary(): void;
  writePositionSummary(index: number): void;
  writeStanding(index: number): void;
  logOpenTrades(): void;
}

/** A traded source. */
export interface Instrument {
  readonly name: string;
  readonly quotes: boolean;
  readonly barLength?: Span;
  readonly terms: SourceTerms & { readonly size: number };
  /** A bit for each Key that is a stream. */
  readonly streams: number;
  /** Whether its target is a weight. */
  readonly weighted?: boolean;
  /** Whether it belongs to a universe, and so can be delisted. */
  readonly isMember?: boolean;
}

/** A stream's value cannot be traded. */
export class Refusal extends RangeError {
  constructor(
    message: string,
    readonly cycle: number,
  ) {
    super(message);
  }
}

/** The words that describe one instrument's inputs in a block, padded to whole vectors. */
export const INSTRUMENT_WORDS = (InputWord.Count * (BarField.Count + Key.Count) + 3) & ~3;

/** An instrument's first price gets 11 digits, which leaves room for it to grow and for sums to stay whole. */
const FIRST_PRICE_TICKS = 1e11;
/** A Sim has an arena to itself, for one account and whatever orders queue up in it. */
const SIM_ARENA_PAGES = 4096;

const modules: Partial<Record<Build, WebAssembly.Module>> = {};
/** An instance calls its controller directly, so there is one for each. */
const blockCores = new WeakMap<ControllerCode, Partial<Record<Build, BrokerCore>>>();
const NO_CONTROLLER: ControllerCode = { scan: () => 0, step: () => 0 };

/** An instance of the broker's WebAssembly, and the JavaScript side of what it asks for. */
export class BrokerCore {
  readonly exports: CoreExports;
  /** The doubles that pass in and out. */
  readonly transfer: Float64Array;
  /** The table of a block's inputs, by instrument, input and InputWord. */
  inputs: Int32Array = new Int32Array(0);
  /** The address of the selected account, and its log. */
  selected = 0;
  log: FillLog | undefined = undefined;
  /** The pip book counts in ticks of the first instrument that had a price. */
  ticksPerPip = 0;
  private instruments: readonly Instrument[] = [];
  private hasMoney = false;
  private words: Int32Array = new Int32Array(0);

  private constructor(
    build: Build,
    private readonly arena: Arena,
    controller: ControllerCode,
  ) {
    const host = {
      allocate: (bytes: number) => arena.allocate(bytes),
      mulDecimal,
      chooseTicks: this.chooseTicks.bind(this),
      refuse: this.refuse.bind(this),
      checkDistance: this.checkDistance.bind(this),
      logDay: (result: number) => this.log?.journal?.day?.(this.hasMoney ? result : result / this.ticksPerPip),
      logMark: (cycle: number, pips: number, money: number) => this.log?.journal?.detail?.mark(cycle, pips, money),
      logFill: () => this.log?.add(this.transfer, this.ticksPerPip),
      scanSignals: controller.scan,
      stepSignals: controller.step,
    };
    const { memory } = arena;
    modules[build] ??= loadWasm(`broker-${build}`);
    const instance = new WebAssembly.Instance(modules[build], { env: { memory }, host });
    this.exports = instance.exports as unknown as CoreExports;
    this.transfer = new Float64Array(memory.buffer, TRANSFER, TRANSFER_LENGTH);
  }

  /** One in the thread's block arena, which must have been reset before each job. */
  static forBlocks(build: Build, controller = NO_CONTROLLER): BrokerCore {
    const cores = blockCores.get(controller) ?? {};
    blockCores.set(controller, cores);
    cores[build] ??= new BrokerCore(build, blockArena, controller);
    return cores[build];
  }

  static forSim(build: Build): BrokerCore {
    return new BrokerCore(build, new Arena(SIM_ARENA_PAGES), NO_CONTROLLER);
  }

  start(instruments: readonly Instrument[], terms: Terms): this {
    this.instruments = instruments;
    this.hasMoney = terms.cash !== undefined;
    this.ticksPerPip = 0;
    const inputs = this.exports.startJob(instruments.length);
    this.inputs = new Int32Array(this.arena.memory.buffer, inputs, INSTRUMENT_WORDS * instruments.length);
    return this;
  }

  /** Returns the new tape's address. */
  createTape(): number {
    const tape = this.exports.createTape();
    this.selected = 0;
    const ranks = new Map(
      this.instruments
        .map(({ name }) => name)
        .sort()
        .map((name, rank) => [name, rank]),
    );
    for (const [index, { name, quotes, terms, isMember = false }] of this.instruments.entries()) {
      this.exports.setTerms(
        index,
        quotes,
        terms.commission,
        terms.fee,
        terms.size,
        terms.sizeIsShare,
        terms.lot,
        terms.convert === "inverse",
      );
      this.exports.setListing(index, isMember, ranks.get(name) as number);
    }
    return tape;
  }

  /** The 32-bit integer at an address. */
  wordAt(address: number): number {
    const index = address >> 2;
    // A view keeps its length when the memory grows.
    if (index >= this.words.length) this.words = new Int32Array(this.arena.memory.buffer);
    return this.words[index];
  }

  private chooseTicks(index: number, price: number): void {
    const { pip = 1, spread, slippage, pointValue } = this.instruments[index].terms;
    const scale = scaleWithin(Math.abs(price) || 1, FIRST_PRICE_TICKS);
    const ticksPerPip = toTicks(pip, scale);
    const costPerUnit = mulDecimal(spread, ticksPerPip) / 2 + mulDecimal(slippage, ticksPerPip);
    this.ticksPerPip ||= ticksPerPip;
    this.exports.setTicks(index, scale, ticksPerPip, costPerUnit, pointValue / scale);
  }

  private refuse(cycle: number, index: number, key: number, value: number): never {
    const { name } = this.instruments[index];
    if (key === Key.Count) {
      throw new Refusal(`${name} has both a limitEntry and a stopEntry; one of them must be 0`, cycle);
    }
    if (key === Key.StopAt) {
      const remedy = "add stop, or a stopAt that is known before the fill, such as atEntry(bars.low)";
      throw new Refusal(`the risk of ${name} needs a stop, and this entry has none; ${remedy}`, cycle);
    }
    if (key === Key.Risk) throw new Refusal(`the risk of ${name} is ${value}; it must be ${RISK_RANGE}`, cycle);
    const isPrice = key === Key.LimitEntry || key === Key.StopEntry;
    if (key === Key.Target && this.instruments[index].weighted) {
      const remedy = Number.isNaN(value)
        ? "to hold none of it then, write Number.isNaN(weight) ? 0 : weight"
        : "if it divides by 0, write divisor > 0 ? weight : 0";
      throw new Refusal(`the weight of ${name} is ${value}; ${remedy}`, cycle);
    }
    const demand = key === Key.Target ? "" : `; it must be ${isPrice ? "a price" : "positive"}, or 0 for none`;
    throw new Refusal(`the ${ORDER_KEYS[key]} of ${name} is ${value}${demand}`, cycle);
  }

  private checkDistance(cycle: number, index: number, key: number, distance: number, price: number): boolean {
    const { name, streams, terms } = this.instruments[index];
    const isStream = (streams & (1 << key)) !== 0;
    const isPrice = key >= Key.StopAt;
    const mistake = isPrice
      ? priceMistake(ORDER_KEYS[key], distance, price)
      : distanceMistake(ORDER_KEYS[key], distance, price, isStream ? undefined : terms.pip);
    if (mistake) throw new Refusal(`the ${ORDER_KEYS[key]} of ${name} is ${distance}, ${mistake}`, cycle);
    return isPrice ? !isPlainlyPrice(distance, price) : isStream && !isPlainlyDistance(distance, price);
  }
}
