import { mulDecimal } from "../core/decimal.js";
import type { Catalog } from "../core/definition.js";
import type { InputSpec } from "../core/node.js";
import type { Prices } from "../core/prices.js";
import type { ScalarKind } from "../core/scalar.js";
import { Assembly, type Intake } from "../engine/blueprint/assembly.js";
import { type Amount, type Blueprint, HOLDINGS, ORDER_KEYS, type Ref, refsOf } from "../engine/blueprint/types.js";
import type { Port } from "../engine/plan.js";
import type { Arg, NodeTemplate, Template } from "../engine/template.js";
import { Changes } from "../nodes/signals/changes.js";
import { Broker, type LegWiring, type OrderSlot } from "./broker.js";
import { type MarketSlots, Tape } from "./market/tape.js";
import { FIRST_LEVEL } from "./orders/desk.js";
import { SkippingBroker } from "./skipping-broker.js";
import type { SourceTerms, Terms } from "./terms.js";

/** What compiling needs to know of the data. */
export interface Setting {
  readonly terms: Terms;
  readonly kinds: ReadonlyMap<string, Prices["kind"]>;
  /** The most cycles in a block; 0 for the per-cycle Sim. */
  readonly blockSize: number;
}

/** A blueprint with its broker attached. Its brokers share one tape, so it serves one run or one batch. */
export interface Program {
  readonly template: Template;
  /** What each of the template's sources reads. */
  readonly intakes: readonly Intake[];
  /** The broker's node. */
  readonly broker: number;
  /** The wire of each plotted stream. */
  readonly plots: ReadonlyMap<string, number>;
}

const START: Intake = { track: "window", column: "start" };

/** The sources that a blueprint trades, in the order that it declares them. */
export function tradedBy({ sources, trade }: Blueprint): string[] {
  return sources.filter((source) => Object.hasOwn(trade, source));
}

export function compile(blueprint: Blueprint, catalog: Catalog, setting: Setting): Program {
  const traded = tradedBy(blueprint);
  const assembly: Assembly = new Assembly(blueprint, catalog, {
    pip: (source) => setting.terms.sources.get(source)?.pip ?? 1,
    holding: (source, holding) => ({
      node: broker,
      output: traded.indexOf(source) * HOLDINGS.length + HOLDINGS.indexOf(holding),
    }),
  });
  const broker = assembly.reserve();
  assembly.place(broker, new BrokerBuilder(blueprint, assembly, setting).build());
  const plotted = Object.entries(blueprint.plot).map(([name, ref]) => [name, assembly.port(ref)] as const);

  const template = assembly.finish();
  const wireOf = (port: Port): number =>
    "source" in port ? port.source : template.plan.nodes[port.node].outputs[port.output];
  return {
    template,
    intakes: assembly.intakes,
    broker,
    plots: new Map(plotted.map(([name, port]) => [name, wireOf(port)])),
  };
}

/** A level that is the same for the whole run: an argument of the broker, so it costs nothing per bar. */
interface FixedLevel {
  readonly leg: number;
  readonly key: number;
  readonly amount: Arg;
  readonly unit: number;
}

class BrokerBuilder {
  private readonly inputs: Port[] = [];
  private readonly specs: InputSpec[] = [];
  private readonly names: string[] = [];
  private readonly signals: OrderSlot[] = [];
  private readonly levels: OrderSlot[] = [];
  private readonly fixed: FixedLevel[] = [];

  constructor(
    private readonly blueprint: Blueprint,
    private readonly assembly: Assembly,
    private readonly setting: Setting,
  ) {}

  build(): NodeTemplate {
    const { signals, levels, fixed, setting } = this;
    const traded = tradedBy(this.blueprint);
    const markets = traded.map((source) => this.market(source));
    const legs = traded.map((source, leg) => this.orders(source, leg));
    const wiring = {
      terms: setting.terms,
      legs,
      signals,
      levels,
      start: this.late("start", this.assembly.intake(START)),
    };
    const skips = setting.blockSize > 0 && legs.every((leg) => leg.pulse < 0);
    const shared = skips ? new Tape(markets, setting.blockSize) : undefined;
    const outputs = traded.flatMap((source) => HOLDINGS.map((holding) => [`${source}.${holding}`, "f64"] as const));
    // Filled with a double so that V8 stores the copies unboxed.
    const zeros = ORDER_KEYS.map(() => 0.5).fill(0);
    return {
      label: "broker",
      type: undefined,
      schema: { inputs: this.specs, output: skips ? {} : Object.fromEntries(outputs) },
      inputs: this.inputs,
      inputNames: this.names,
      args: fixed.map((level) => level.amount),
      create(...amounts: number[]): Broker {
        const values = legs.map(() => zeros.slice());
        for (const [i, { leg, key, unit }] of fixed.entries()) values[leg][key] = mulDecimal(amounts[i], unit);
        return shared ? new SkippingBroker(wiring, shared, values) : new Broker(wiring, new Tape(markets, 1), values);
      },
    };
  }

  private market(source: string): MarketSlots {
    const { sources, frames } = this.blueprint;
    const fields =
      this.setting.kinds.get(source) === "quotes"
        ? (["bid", "ask"] as const)
        : (["open", "high", "low", "close"] as const);
    const read = (column: Intake["column"], windowed?: true): number =>
      this.prompt({ track: source, column, windowed });
    return {
      name: source,
      terms: this.setting.terms.sources.get(source) as SourceTerms,
      prices: fields.map((field) => read(field)),
      // The broker takes a row only when its day arrives, which is only inside the window.
      day: read("day", true),
      opened: sources.length + frames.length > 1 ? read("opened") : -1,
    };
  }

  private orders(source: string, leg: number): LegWiring {
    const { assembly, blueprint } = this;
    const orders = blueprint.trade[source];
    for (const [key, name] of ORDER_KEYS.entries()) {
      const ref = orders[name];
      if (ref === undefined) continue;
      const label = `${name} of ${source}`;
      const fixed = key >= FIRST_LEVEL ? this.fixedAmount(ref) : undefined;
      if (fixed) this.fixed.push({ leg, key, amount: assembly.arg(fixed[0]), unit: fixed[1] });
      else if (key >= FIRST_LEVEL) this.levels.push({ leg, key, slot: this.late(label, assembly.port(ref)) });
      else this.signals.push({ leg, key, slot: this.late(label, this.changes(label, ref, name !== "target")) });
    }
    const isRead = refsOf(blueprint).some(
      (ref) => typeof ref === "object" && "holding" in ref && ref.source === source,
    );
    return {
      byRules: orders.target === undefined,
      hasLevels: ORDER_KEYS.slice(FIRST_LEVEL).some((name) => orders[name] !== undefined),
      pulse: isRead ? this.prompt({ track: source, column: "day" }) : -1,
    };
  }

  private fixedAmount(ref: Ref): [Amount, number] | undefined {
    if (typeof ref === "boolean") return undefined;
    if (typeof ref === "number" || "param" in ref) return [ref, 1];
    return "pips" in ref ? [ref.pips, this.setting.terms.sources.get(ref.source)?.pip ?? 1] : undefined;
  }

  /** Thins a signal to its changes. A rule's also waits for the window's start, which drops its earlier signals. */
  private changes(label: string, ref: Ref, isRule: boolean): Port {
    const { assembly } = this;
    const signal = assembly.port(ref);
    const kinds: ScalarKind[] = isRule ? ["bool", "f64"] : [assembly.kindOf(signal) === "bool" ? "bool" : "f64"];
    return assembly.place(assembly.reserve(), {
      label: `the ${label}`,
      type: "changes of a signal",
      schema: { inputs: kinds.map((kind) => ({ kind, lookback: 1 })), output: "f64" },
      inputs: isRule ? [signal, assembly.intake(START)] : [signal],
      args: [],
      create: () => new Changes(),
    });
  }

  private prompt(intake: Intake): number {
    return this.input(intake.column, this.assembly.intake(intake), { optional: true });
  }

  private late(name: string, port: Port): number {
    return this.input(name, port, { late: true });
  }

  private input(name: string, port: Port, timing: Partial<InputSpec>): number {
    this.names.push(name);
    this.specs.push({ kind: "f64", lookback: 1, ...timing });
    return this.inputs.push(port) - 1;
  }
}
