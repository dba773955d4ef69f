import type { Program } from "../../broker/compile.js";
import type { NodeDefinition } from "../../core/definition.js";
import { plural } from "../../core/limits.js";
import type { Sim } from "../../engine/sim.js";
import { type Amount, type Blueprint, columnsOf, isFrozen, isNode, type Ref } from "../../graph/blueprint/types.js";
import type { Variant } from "../../strategy/strategy.js";
import { Activity } from "./activity.js";

/** How many levels of calls a message spells out. */
const SHOWN_DEPTH = 3;

/** Says why one of a set's streams never held or never had a value, in the words of the calls that made it. */
export class StreamDiagnosis {
  readonly activity: Activity;
  private readonly blueprint: Blueprint;

  constructor(
    private readonly variant: Variant,
    private readonly row: Float64Array,
    program: Program,
    sim: Sim,
  ) {
    this.blueprint = variant.blueprint;
    this.activity = new Activity(this.blueprint, program, sim, (ref) => this.constantOf(ref));
  }

  /** `key` names the stream, and `what` is what it never was, such as "true". */
  whyNever(key: string, what: string, ref: Ref): string {
    const head = this.isSilent(ref) ? `${key} never had a value` : `${key} was never ${what}`;
    const cause = this.whyFalse(ref);
    return cause ? `${head}: ${cause}` : head;
  }

  /** Looks through `and` for the part that is to blame. */
  private whyFalse(ref: Ref): string | undefined {
    if (!isNode(ref)) return this.silenceBehind(ref);
    const { type, inputs } = this.blueprint.nodes[ref.node];
    if (type === "and") {
      const never = inputs.find((input) => !this.activity.wasTrue(input));
      if (never !== undefined) return this.whyFalse(never) ?? `it needs ${this.show(never)}`;
      return `${inputs.map((input) => this.show(input)).join(" and ")} never held together`;
    }
    if (type === "select" && !this.activity.wasTrue(inputs[0])) return this.whyFalse(inputs[0]);
    const neverHeld = this.isCondition(ref) && !this.activity.wasTrue(ref);
    return this.silenceBehind(ref) ?? (neverHeld ? `${this.show(ref)} never held` : undefined);
  }

  /** Describes a stream that `ref` is made from, or is, and that stayed silent although its own inputs did not. */
  silenceBehind(ref: Ref): string | undefined {
    const upstream = [ref];
    const seen = new Set<number>();
    for (const each of upstream) {
      if (isNode(each) && seen.has(each.node)) continue;
      const inputs = isNode(each) ? this.inputsOf(each) : [];
      if (this.isSilent(each) && !inputs.some((input) => this.isSilent(input))) return this.whySilent(each);
      if (isNode(each)) seen.add(each.node);
      upstream.push(...inputs);
    }
    return undefined;
  }

  private whySilent(ref: Ref): string {
    if (!isNode(ref)) return `${this.show(ref)} had no finished bar`;
    const [inputs, { args }] = [this.inputsOf(ref), this.blueprint.nodes[ref.node]];
    const definition = this.definitionOf(ref.node);
    const needed = 1 + (definition.warmup?.(...args.map((arg) => this.valueOf(arg))) ?? 0);
    const had = Math.max(...inputs.map((input) => this.activity.count(input) ?? 1));
    if (had < needed) return `${this.show(ref)} needs ${plural(needed, "value")} to warm up, and got ${had}`;
    const waiting = inputs.find((input) => !this.activity.wasTrue(input) && this.isCondition(input));
    return `${this.show(ref)} never emitted${waiting === undefined ? "" : ", since its condition never held"}`;
  }

  /** Of a node across the members, only the input of the member that is being explained. */
  private inputsOf({ node, member }: Extract<Ref, { node: number }>): readonly Ref[] {
    const { inputs } = this.blueprint.nodes[node];
    return member === undefined ? inputs : [inputs[member]];
  }

  isSilent(ref: Ref): boolean {
    return this.activity.count(ref) === 0;
  }

  isCondition(ref: Ref): boolean {
    return isNode(ref) ? this.definitionOf(ref.node).output === "bool" : typeof ref === "boolean";
  }

  private definitionOf(node: number): NodeDefinition {
    return this.variant.catalog.get(this.blueprint.nodes[node].type) as NodeDefinition;
  }

  private valueOf(amount: Amount | string): number | string {
    return typeof amount === "object" ? this.row[columnsOf(this.blueprint).indexOf(amount.param)] : amount;
  }

  /** A holding counts as 0, since nothing was held. */
  private constantOf(ref: Ref): number {
    if (typeof ref !== "object") return Number(ref);
    return "pips" in ref ? this.constantOf(ref.pips) : "param" in ref ? Number(this.valueOf(ref)) : 0;
  }

  /** A stream as the calls that make it, with the set's values for its parameters. */
  private show(ref: Ref, depth = SHOWN_DEPTH): string {
    if (typeof ref !== "object") return String(ref);
    if ("param" in ref) return String(this.valueOf(ref));
    if ("pips" in ref) return `pips(${this.valueOf(ref.pips)})`;
    if ("field" in ref) return `${ref.source.replace(/@source$/, "")}.${ref.field}`;
    if ("holding" in ref && isFrozen(ref.holding)) {
      return `atEntry(${depth > 0 ? this.show(this.blueprint.trade[ref.source][ref.holding] as Ref, depth - 1) : "…"})`;
    }
    if ("holding" in ref) return `${ref.holding}(${ref.source})`;
    const [inputs, { args }] = [this.inputsOf(ref), this.blueprint.nodes[ref.node]];
    const { name, inputs: declared } = this.definitionOf(ref.node);
    const slots = [...inputs];
    const written = (): string[] => [
      ...declared.map((input) =>
        "fields" in input
          ? (slots.splice(0, input.fields.length)[0] as { source: string }).source
          : this.show(slots.shift() as Ref, depth - 1),
      ),
      ...args.map((arg) => JSON.stringify(this.valueOf(arg))),
    ];
    return `${name}(${depth > 0 ? written().join(", ") : "..."})${ref.output ? `.${ref.output}` : ""}`;
  }
}
