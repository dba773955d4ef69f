// The pass that turns a checked blueprint into terms. A composite node becomes the primitives that it is made of.

import {
  type ArgValue,
  type Catalog,
  type Field,
  kindOfField,
  type NodeDefinition,
  slotsOf,
} from "../../core/definition.js";
import { outputNames } from "../../core/node.js";
import { clocksOf } from "../blueprint/clocks.js";
import {
  type Amount,
  type Blueprint,
  columnsOf,
  type Holding,
  isNode,
  type Portfolio,
  type Ref,
} from "../blueprint/types.js";
import { BootstrapError, type GraphSource } from "../plan.js";
import { calleeOf, lowerNode } from "./call.js";
import { product } from "./decimal-operations.js";
import { Call, type Fixed, Input, literal, parameter, type Term } from "./terms.js";

/** One column of a track, as a source of the graph. */
export interface SourceColumn {
  readonly track: string;
  /** `start` is no column: it emits once, in the window's first cycle. */
  readonly column: Field | "day" | "opened" | "start";
  /** Withholds the rows before the window. */
  readonly windowed?: boolean;
  /** For `time`: the zone that its reader works in, where a bar of a day or more must have its written date. */
  readonly zone?: string;
}

/** What a blueprint leaves to whoever runs it. */
export interface Host {
  /** The size of a source's pip. */
  pip(source: string): number;
  holding(source: string, holding: Holding): Term;
}

/** What a node that looks across the members is lowered with, beside a stream for each. */
export interface CrossSection {
  /** When it is computed. */
  readonly clock: Term;
  /** The number of each of the universe's rows, and for each member a stream that emits with its bars. */
  readonly row: Term;
  readonly bars: readonly Term[];
  /** Whether the streams come from another such node, which has left out the members without a bar. */
  readonly isRead: boolean;
}

export class Lowering {
  readonly sources: GraphSource[] = [];
  readonly sourceColumns: SourceColumn[] = [];
  /** The calls of users' nodes. They may throw or print, so they run whether or not anything reads them. */
  readonly foreignCalls: Call[] = [];
  private readonly inputs = new Map<string, Input>();
  private memberBars: readonly Term[] | undefined;
  private readonly columns: readonly string[];
  private readonly sourceNames: ReadonlySet<string>;
  /** The outputs of each of the blueprint's nodes. */
  private readonly lowered: (readonly Term[])[] = [];
  /** The nodes that are being lowered, each waiting for the next. */
  private readonly path: number[] = [];
  /** Fills in the late inputs, once the loops that they close exist. */
  private readonly closers: (() => void)[] = [];

  constructor(
    private readonly blueprint: Blueprint,
    private readonly catalog: Catalog,
    private readonly host: Host,
  ) {
    this.columns = columnsOf(blueprint);
    this.sourceNames = new Set(blueprint.sources);
  }

  /** Lowers every node, and returns the outputs of each. In order, so that a long chain needs no deep recursion. */
  lowerAll(): (readonly Term[])[] {
    const outputs = this.blueprint.nodes.map((_, index) => this.outputsOf(index));
    for (const close of this.closers.splice(0)) close();
    return outputs;
  }

  column(wanted: SourceColumn): Term {
    const { track, column, windowed, zone } = wanted;
    const key = JSON.stringify([track, column, windowed, zone]);
    const known = this.inputs.get(key);
    if (known) return known;
    const kind = column === "day" || column === "opened" || column === "start" ? "f64" : kindOfField(column);
    const input = new Input(this.sources.length, kind);
    this.inputs.set(key, input);
    this.sourceColumns.push(wanted);
    this.sources.push({ label: `${track}.${column}`, kind, quiet: column === "start" });
    return input;
  }

  term(ref: Ref): Term {
    if (typeof ref === "boolean") return literal(Number(ref), "bool");
    if (typeof ref === "number" || "param" in ref) return this.fixed(ref);
    if ("pips" in ref) return product(this.fixed(ref.pips), this.host.pip(ref.source));
    if ("field" in ref) return this.column({ track: ref.source, column: ref.field });
    if ("holding" in ref) return this.host.holding(ref.source, ref.holding);
    if (ref.member !== undefined) return this.outputsOf(ref.node)[ref.member];
    return this.outputsOf(ref.node)[
      ref.output === undefined ? 0 : outputNames(this.definition(ref.node)).indexOf(ref.output)
    ];
  }

  /** How messages name a stream. */
  label(ref: Ref): string {
    if (typeof ref !== "object") return `the constant ${ref}`;
    if ("param" in ref) return `params.${ref.param}`;
    if ("pips" in ref) return this.label(ref.pips);
    if ("node" in ref) return `${this.definition(ref.node).name}#${ref.node}${ref.output ? `.${ref.output}` : ""}`;
    return `${ref.source}.${"field" in ref ? ref.field : ref.holding}`;
  }

  private fixed(amount: Amount): Fixed {
    return typeof amount === "number" ? literal(amount) : parameter(this.columns.indexOf(amount.param));
  }

  private definition(index: number): NodeDefinition {
    return this.catalog.get(this.blueprint.nodes[index].type) as NodeDefinition;
  }

  private outputsOf(index: number): readonly Term[] {
    if (this.lowered[index]) return this.lowered[index];
    if (this.path.includes(index)) {
      const loop = [index, ...this.path.slice(this.path.indexOf(index)).reverse()].map((node) => this.label({ node }));
      throw new BootstrapError("Cycle", `the graph has a cycle: ${loop.join(" -> ")}; only a delay may close a loop`);
    }
    this.path.push(index);
    this.lowered[index] = this.lower(index);
    this.path.pop();
    return this.lowered[index];
  }

  private lower(index: number): readonly Term[] {
    const node = this.blueprint.nodes[index];
    const definition = this.definition(index);
    const slots = slotsOf(definition);
    const args = node.args.map((arg: Amount | ArgValue) => (typeof arg === "string" ? arg : this.fixed(arg)));
    if (node.clock) {
      const streams = node.inputs.map((_, member) => this.input(index, 0, member));
      const lower = definition.lower as (section: CrossSection, streams: Term[], args: unknown[]) => Term[];
      return lower.call(definition, this.crossSection(node.clock, node.inputs[0]), streams, args);
    }
    const inputs = slots.map(({ late }, slot): Term => (late ? literal(0) : this.input(index, slot)));
    if (definition.lower) return lowerNode(definition, inputs, args);

    const callee = { ...calleeOf(definition), label: this.label({ node: index }), type: node.type, written: index };
    if (!slots.some((slot) => slot.late)) return this.call(new Call(callee, inputs, args));
    this.closers.push(() =>
      slots.forEach((slot, at) => void (slot.late && inputs.splice(at, 1, this.input(index, at)))),
    );
    if (callee.foreign) return this.call(new Call(callee, inputs, args));
    // A delay steps with the bars that it is made from, so that no other source or resample can hurry it.
    const clocks = clocksOf(this.blueprint, index).map((track) => this.clock(track));
    const specs = [
      ...callee.schema.inputs,
      ...clocks.map(() => ({ kind: "f64", optional: true, lookback: 1 }) as const),
    ];
    inputs.push(...clocks);
    return this.call(new Call({ ...callee, schema: { ...callee.schema, inputs: specs, quiet: true } }, inputs, args));
  }

  /** For a stream, or the first of one for each member, that is to be read at a clock. */
  crossSection(clock: Ref, stream: Ref): CrossSection {
    const { calendar, members } = this.blueprint.portfolio as Portfolio;
    const maker = isNode(stream) ? stream.node : undefined;
    const isChoice = maker !== undefined && this.definition(maker).output === "bool";
    this.memberBars ??= members.map((member) => this.clock(member));
    return {
      clock: this.term(clock),
      row: this.column({ track: calendar, column: "close" }),
      bars: this.memberBars,
      isRead: isChoice && JSON.stringify(this.blueprint.nodes[maker].clock) === JSON.stringify(clock),
    };
  }

  private call(call: Call): readonly Term[] {
    if (call.callee.foreign) this.foreignCalls.push(call);
    return call.outputs;
  }

  private input(index: number, slot: number, at = slot): Term {
    const { inputs, args } = this.blueprint.nodes[index];
    const definition = this.definition(index);
    const ref = inputs[at];
    // A user's node may mean anything by an argument of this name.
    const zone = definition.origin === undefined && args[definition.args.findIndex((arg) => arg.name === "zone")];
    const isTime = typeof ref === "object" && "field" in ref && ref.field === "time";
    const term =
      isTime && typeof zone === "string" ? this.column({ track: ref.source, column: "time", zone }) : this.term(ref);
    const { name, kind } = slotsOf(definition)[slot];
    if (term.kind === kind) return term;
    const input = `input ${name} of ${this.label({ node: index })}`;
    throw new BootstrapError("KindMismatch", `${input} takes ${kind}, but ${this.label(ref)} gives ${term.kind}`);
  }

  /** A stream that emits with each row of a track. */
  private clock(track: string): Term {
    return this.column({ track, column: this.sourceNames.has(track) ? "day" : "close" });
  }
}
