import type { Catalog, NodeDefinition } from "../core/definition.js";
import { InputError } from "../core/errors.js";
import { formatCount, LIMITS } from "../core/limits.js";
import type { InputSpec } from "../core/node.js";
import type { Prices } from "../core/prices.js";
import { membersOf } from "../graph/blueprint/members.js";
import {
  type Blueprint,
  columnsOf,
  HOLDINGS,
  type Holding,
  isHolding,
  isNode,
  ORDER_KEYS,
  type Ref,
  refsOf,
} from "../graph/blueprint/types.js";
import { BootstrapError } from "../graph/plan.js";
import type { Lowering, SourceColumn } from "../graph/program/lower.js";
import { Fixed, parameter, type Term } from "../graph/program/terms.js";
import { givesWeights } from "../nodes/cross-section/index.js";
import { readMember } from "../nodes/cross-section/presence.js";
import { optionText } from "../options/spelling.js";
import { Key } from "./assembly/protocol.js";
import type { InputRole, InstrumentWiring, SignalInput } from "./broker.js";
import { hasSeveralClocks, holdingCount } from "./builds.js";
import { MOVING } from "./entry-forms.js";
import { isConstant } from "./levels.js";
import type { ScriptWiring } from "./script/runner.js";
import { inMilliseconds, wireScript } from "./script/wiring.js";
import { hasCarry, type SourceTerms, type Terms } from "./terms.js";

/** What the broker needs to know of the data. */
export interface Market {
  readonly terms: Terms;
  readonly kinds: ReadonlyMap<string, Prices["kind"]>;
  readonly barLengths: ReadonlyMap<string, Prices["barLength"]>;
  lacksVolume?(source: string): boolean;
}

const START: SourceColumn = { track: "window", column: "start" };
export const RULES: readonly number[] = [Key.EnterLong, Key.ExitLong, Key.EnterShort, Key.ExitShort];
/** By Key. */
const KEYS = [...ORDER_KEYS, MOVING.stopAt, MOVING.takeAt];
const PRICES: readonly number[] = [Key.StopAt, Key.TakeAt];
const DISTANCES: readonly number[] = [Key.Stop, Key.Take, Key.Trail];

/** The sources that a blueprint trades, in the order that it declares them. */
export function tradedBy({ sources, trade }: Blueprint): string[] {
  return sources.filter((source) => Object.hasOwn(trade, source));
}

/** The sources whose position a blueprint reads. */
export function watchedBy(blueprint: Blueprint): Set<string> {
  return new Set(refsOf(blueprint).flatMap((ref) => (isHolding(ref) ? ref.source : [])));
}

/** All that the broker's node reads: the traded sources' bars, and their orders or what their script sees. */
export class BrokerInputs {
  /** These four are by slot. An instrument's signals come after its bars. */
  readonly terms: Term[] = [];
  readonly specs: InputSpec[] = [];
  readonly names: string[] = [];
  readonly roles: InputRole[] = [];
  readonly signals: SignalInput[] = [];
  readonly start: number;
  readonly instruments: InstrumentWiring[] = [];
  /** The levels that are the same for a whole run are the broker's arguments, so they cost nothing per bar. */
  readonly fixed: { readonly index: number; readonly key: Key }[] = [];
  /** Those levels, or a script's parameters. */
  readonly args: Fixed[] = [];
  readonly emitsWith: number[] = [];
  /** What the broker gives of each traded source. */
  readonly holdings: readonly Holding[];
  readonly traded: ReadonlyMap<string, number>;
  script: ScriptWiring | undefined = undefined;
  /** The sources whose position the strategy reads. */
  private readonly watched: ReadonlySet<string>;
  private readonly members: ReadonlySet<string>;
  readonly hasCarry: boolean;

  constructor(
    private readonly blueprint: Blueprint,
    private readonly lowering: Lowering,
    private readonly market: Market,
  ) {
    this.traded = new Map(tradedBy(blueprint).map((source, index) => [source, index]));
    if (this.traded.size > LIMITS.tradedSources) {
      throw new InputError(
        `the strategy trades ${formatCount(this.traded.size)} sources; the limit is ${formatCount(LIMITS.tradedSources)}`,
      );
    }
    this.holdings = HOLDINGS.slice(0, holdingCount(blueprint));
    this.watched = watchedBy(blueprint);
    this.members = new Set(membersOf(blueprint));
    this.hasCarry = hasCarry(market.terms);
    this.start = this.input("start", lowering.column(START), { late: true }, { role: "start" });
  }

  /** Call it once the strategy's nodes are lowered. */
  wire(catalog: Catalog): void {
    const { blueprint, lowering, market } = this;
    for (const [source, index] of this.traded) this.instruments.push(this.instrument(source, index));
    if (!blueprint.script) return;
    const definition = catalog.get(blueprint.script.type) as NodeDefinition;
    this.script = wireScript(blueprint, definition, lowering, market, (name, term, timing) =>
      this.input(name, term, { ...timing, listed: true }, { role: "price" }),
    );
    this.args.push(...columnsOf(blueprint).map((_, column) => parameter(column)));
  }

  private instrument(source: string, index: number): InstrumentWiring {
    const { blueprint, market } = this;
    const quotes = market.kinds.get(source) === "quotes";
    const read = (column: SourceColumn["column"], role: InputRole = { role: "price" }, windowed?: true): number =>
      this.input(column, this.lowering.column({ track: source, column, windowed }), { optional: true }, role);
    const prices = (quotes ? (["bid", "ask"] as const) : (["open", "high", "low", "close"] as const)).map((field) =>
      read(field),
    );
    // A source whose position is not read emits nothing, so any slot is true of it.
    const pace = this.watched.has(source) ? read("day", { role: "holdings", index }) : 0;
    this.emitsWith.push(...this.holdings.map(() => pace));
    const terms = market.terms.sources.get(source) as SourceTerms;
    const orders = blueprint.trade[source];
    const bitsOf = (keys: readonly number[], test: (ref: Ref | undefined) => boolean): number =>
      keys.reduce((bits, key) => bits | (+test(orders[ORDER_KEYS[key]]) << key), 0);
    const isMember = this.members.has(source);
    const byRules = orders.target === undefined && !blueprint.script;
    const sharesEquity = orders.maxPositions !== undefined || (byRules && (isMember || this.traded.size > 1));
    const weighted = blueprint.rebalance !== undefined;
    if (weighted && terms.size !== undefined) {
      throw new InputError(`weights are shares of equity already; drop ${optionText("size")}, and scale the weights`);
    }
    return {
      name: source,
      quotes,
      weighted,
      isMember,
      terms: { ...terms, size: terms.size ?? (sharesEquity ? 0 : 1) },
      barLength: market.barLengths.get(source),
      time: this.hasCarry
        ? this.input(
            "time",
            inMilliseconds(this.lowering.column({ track: source, column: "time" })),
            { optional: true },
            { role: "price" },
          )
        : undefined,
      doubted: bitsOf(DISTANCES, (ref) => mayBeMistaken(ref, terms)) | bitsOf(PRICES, (ref) => ref !== undefined),
      constants: bitsOf(RULES, (ref) => isConstant(ref ?? 0, blueprint)),
      fields: [
        ...(quotes ? [...prices, ...prices] : prices),
        // The broker takes a bar only when its day arrives, which is only inside the window.
        read("day", { role: "bar", index }, true),
        ...(hasSeveralClocks(blueprint) ? [read("opened")] : []),
      ],
      streams: this.orders(source, index),
    };
  }

  /** Wires a source's orders, and returns a bit for each that is a stream. */
  private orders(source: string, index: number): number {
    let bits = 0;
    const orders: Readonly<Record<string, Ref | undefined>> = this.blueprint.trade[source];
    for (const [key, name] of KEYS.entries()) {
      const ref = orders[name];
      if (ref === undefined) continue;
      const term = key === Key.Target ? this.target(source, ref) : this.lowering.term(ref);
      const label = `${name} of ${source}`;
      const kind = RULES.includes(key) || (key === Key.Target && term.kind === "bool") ? "bool" : "f64";
      if (term.kind !== kind) {
        throw new BootstrapError(
          "KindMismatch",
          `the ${label} takes ${kind}, but ${this.lowering.label(ref)} gives ${term.kind}`,
        );
      }
      // A risk is always a stream, so that the broker can tell one of 0 from none.
      if (key >= Key.Stop && key !== Key.Risk && term instanceof Fixed && !isNode(ref)) {
        this.fixed.push({ index, key });
        this.args.push(term);
        continue;
      }
      const role = { role: "signal", index, key, slot: this.terms.length, isCondition: kind === "bool" } as const;
      this.input(label, term, { kind, late: true }, role);
      this.signals.push(role);
      bits |= 1 << key;
    }
    return bits;
  }

  /** A weight is read when each period ends, whether or not it has changed. */
  private target(source: string, ref: Ref): Term {
    const { blueprint, lowering } = this;
    const periodEnds = blueprint.portfolio?.periodEnds;
    const term = lowering.term(ref);
    if (!periodEnds || (isNode(ref) && givesWeights(blueprint.nodes[ref.node].type))) return term;
    const { clock, row } = lowering.crossSection(periodEnds, ref);
    return readMember("weight", term, clock, lowering.column({ track: source, column: "day" }), row);
  }

  private input(name: string, term: Term, timing: Partial<InputSpec>, role: InputRole): number {
    this.names.push(name);
    this.roles.push(role);
    this.specs.push({ kind: "f64", lookback: 1, listed: "index" in role, ...timing });
    return this.terms.push(term) - 1;
  }
}

/** A stream may be a price, and a plain number may be a count of pips. */
function mayBeMistaken(distance: Ref | undefined, { pip }: SourceTerms): boolean {
  if (typeof distance === "object" && !("param" in distance)) return !("pips" in distance);
  return distance !== undefined && pip !== undefined;
}
