import type { NodeDefinition } from "../core/definition.js";
import { InputError } from "../core/errors.js";
import { compileFormula } from "../graph/blueprint/formula.js";
import {
  type Amount,
  BLUEPRINT_FORMAT,
  BLUEPRINT_VERSION,
  type Blueprint,
  type BlueprintParam,
  type Formula,
  FROZEN,
  type Frame,
  type Orders,
  type ParamValue,
  type Ref,
} from "../graph/blueprint/types.js";
import { type Bundle, type Call, Param, Stream } from "../graph/streams/handles.js";
import { typeOf } from "../nodes/catalog.js";
import { dependenciesOf } from "./call-order.js";
import { type AnyOperand, type Named, readDecisions } from "./decisions.js";

/** Converts the streams that `build` returned, and all that they depend on, to a blueprint. */
export class Tracer {
  readonly userNodes = new Set<NodeDefinition>();
  private readonly derived: Map<Param, string>;
  private readonly formulas = new Map<Param, Formula>();
  private readonly frames = new Map<string, Frame>();
  /** What `atEntry` keeps of each traded source's entries, by slot. */
  private readonly frozen = new Map<string, Ref[]>();
  private traded: readonly string[] = [];
  private hasScript = false;
  private numbers = new Map<Call, number>();

  constructor(
    private readonly sources: readonly string[],
    declaredDerived: readonly Param[],
    private readonly universe?: string,
  ) {
    this.derived = new Map(declaredDerived.map((param) => [param, param.name as string]));
  }

  get derive(): ((params: Record<string, ParamValue>) => number)[] {
    return Array.from(
      this.derived.keys(),
      (param) => param.compute ?? (compileFormula(this.formulas.get(param) as Formula) as () => number),
    );
  }

  trace(name: string, params: readonly BlueprintParam[], decisions: unknown, script?: NodeDefinition): Blueprint {
    const { sources, universe } = this;
    const { orders, watched, plots, rebalance } = readDecisions(decisions, {
      sources,
      universe,
      hasScript: script !== undefined,
    });
    if (script) this.userNodes.add(script);
    this.traded = sources.filter((source) => orders.some(([traded]) => traded === source));
    this.hasScript = script !== undefined;

    const calls = dependenciesOf(
      [...orders.flatMap(([, named]) => named), ...watched, ...plots].map(([, operand]) => operand),
    );
    this.numbers = new Map(calls.map((call, number) => [call, number]));
    const refs = (named: Named, source?: string): Orders =>
      Object.fromEntries(named.map(([key, operand]) => [key, this.ref(operand, source)]));
    const graph = {
      nodes: calls.map(({ definition, inputs, args }) => {
        if (definition.origin !== undefined) this.userNodes.add(definition);
        return {
          type: typeOf(definition),
          inputs: inputs.map((operand) => this.ref(operand)),
          args: args.map((value) => (typeof value === "string" ? value : this.amount(value))),
        };
      }),
      trade: Object.fromEntries(orders.map(([source, named]) => [source, refs(named, source)])),
      ...(script && { script: { type: typeOf(script), watch: refs(watched) as Blueprint["plot"] } }),
      plot: refs(plots) as Blueprint["plot"],
    };
    for (const [source, kept] of this.frozen) {
      if (!this.traded.includes(source)) continue;
      graph.trade[source] = { ...graph.trade[source], ...Object.fromEntries(kept.map((ref, i) => [FROZEN[i], ref])) };
    }
    return {
      format: BLUEPRINT_FORMAT,
      version: BLUEPRINT_VERSION,
      name,
      params,
      derived: Array.from(this.derived, ([param, each]) =>
        param.expression ? { name: each, formula: this.formulas.get(param) } : { name: each },
      ),
      sources,
      ...(universe && { universe }),
      ...(rebalance !== undefined && { rebalance }),
      frames: [...this.frames.values()],
      ...graph,
    };
  }

  /** `traded` is the source whose order this is, and so whose pip is meant. */
  private ref(operand: AnyOperand, traded?: string): Ref {
    if (!(operand instanceof Stream)) return typeof operand === "boolean" ? operand : this.amount(operand);
    const { origin } = operand;
    if ("call" in origin) {
      const node = this.numbers.get(origin.call) as number;
      return origin.output === undefined ? { node } : { node, output: origin.output };
    }
    if ("field" in origin) return { source: this.trackOf(origin.bundle), field: origin.field };
    if ("holding" in origin) {
      return { source: origin.bundle?.source ?? this.traded[0] ?? this.sources[0], holding: origin.holding };
    }
    if ("frozen" in origin) return this.freeze(origin.frozen, origin.bundle?.source ?? traded);
    const source = origin.bundle?.source ?? traded ?? (this.sources.length === 1 ? this.sources[0] : undefined);
    if (source === undefined) {
      throw new InputError(
        `pips is used in a calculation with several sources; say whose pip it is, as in pips(20, ${this.sources[0]})`,
      );
    }
    return { pips: this.amount(origin.pips), source };
  }

  private freeze(value: AnyOperand, named: string | undefined): Ref {
    if (this.hasScript)
      throw new InputError("atEntry is for targets and rules; a script keeps the value in a variable");
    if (named === undefined && this.traded.length > 1) {
      throw new InputError(
        `atEntry is used in a calculation with several traded sources; say whose entry it is, as in atEntry(x, ${this.traded[0]})`,
      );
    }
    const source = named ?? this.traded[0] ?? this.sources[0];
    const ref = this.ref(value, source);
    const kept = this.frozen.get(source) ?? [];
    this.frozen.set(source, kept);
    const known = kept.findIndex((each) => JSON.stringify(each) === JSON.stringify(ref));
    const slot = known >= 0 ? known : kept.push(ref) - 1;
    if (slot >= FROZEN.length) {
      throw new InputError(
        `atEntry keeps more than ${FROZEN.length} values for ${source}, which is the limit; combine some inside one atEntry`,
      );
    }
    return { source, holding: FROZEN[slot] };
  }

  private amount(value: number | Param): Amount {
    // JSON has no −0.
    if (!(value instanceof Param)) return value + 0;
    if ((value.compute || value.expression) && !this.derived.has(value)) {
      // The formula comes first, since it may name derived parameters that must precede it.
      if (value.expression) this.formulas.set(value, this.formula(value));
      this.derived.set(value, `$${this.derived.size + 1}`);
    }
    return { param: this.derived.get(value) ?? (value.name as string) };
  }

  private formula(value: Param | number | boolean): Formula {
    if (typeof value === "boolean") return value;
    if (typeof value === "number" && !Number.isFinite(value))
      throw new InputError(`arithmetic on parameters needs finite numbers, not ${value}`);
    if (typeof value === "number" || !value.expression) return this.amount(value);
    return [value.expression.operator, ...value.expression.operands.map((operand) => this.formula(operand))];
  }

  private trackOf({ source, period }: Bundle): string {
    if (!period) return source;
    const parts = Object.entries(period).filter(([, value]) => value !== undefined);
    const name = [source, ...parts.map(([, value]) => value)].join("@");
    this.frames.set(name, { name, source, every: period.every, ...Object.fromEntries(parts) });
    return name;
  }
}
