import type { Catalog, ExtraField } from "../core/definition.js";
import { AuraError, InputError } from "../core/errors.js";
import type { Blueprint, ParamValue } from "../graph/blueprint/types.js";
import { validateBlueprint } from "../graph/blueprint/validate.js";
import { whileBuilding } from "../graph/streams/building.js";
import { Bundle, Param } from "../graph/streams/handles.js";
import { collectDefinitions, defineScript } from "../graph/streams/user-nodes.js";
import { catalogWith } from "../nodes/catalog.js";
import * as builder from "./builder.js";
import type { Code } from "./code.js";
import { callAudited } from "./operators/audit.js";
import type { ParamSpec } from "./params.js";
import { refuseStreams } from "./script-check.js";
import { refuseUnknownNames } from "./script-names.js";
import { checkSpec, type Decisions, type Declared, type StrategySpec } from "./spec.js";
import { withinTimeLimit } from "./time-limit.js";
import { Tracer } from "./tracer.js";
import { userCodeError } from "./user-error.js";

const OWN_FUNCTIONS = [...Object.values(builder), strategy];

export type ParamValues = Record<string, ParamValue>;

/** The graph of one combination of choices, and the closures that its JSON cannot hold. */
export interface Variant {
  readonly blueprint: Blueprint;
  /** For a portfolio: the blueprint before it was given its members. */
  readonly written?: Blueprint;
  readonly catalog: Catalog;
  /** One for each of `blueprint.derived`. */
  readonly derive: readonly ((params: ParamValues) => number)[];
}

/** A strategy from any origin: the builder, a module or a blueprint file. */
export interface Strategy {
  readonly name: string;
  /** A universe comes first. */
  readonly sources: readonly string[];
  readonly universe?: string;
  /** The columns of the user's own that it declares, whether or not it reads them. */
  readonly columns?: readonly string[];
  readonly params: readonly (ParamSpec & { readonly name: string })[];
  readonly where?: (params: ParamValues) => unknown;
  /** How many of each variant's derived parameters `where` may read. */
  readonly declaredDerived: number;
  /** The built-in name or the absolute path that it was loaded from. */
  readonly origin?: string;
  /** The user's modules that it was loaded from or with. */
  readonly code?: Code;
  /** `audited` is whether to check `build` for operators that were not rewritten. The default is to. */
  variant(choices: ParamValues, audited?: boolean): Variant;
}

export function strategy<
  const P extends Declared = Record<never, never>,
  const U extends string = never,
  const S extends string = [U] extends [never] ? "bars" : never,
  R extends Decisions = Decisions<S | U>,
  const C extends string = never,
>(spec: StrategySpec<P, S, R, U, C>): Strategy {
  const { name, universe, sources: others, params = {}, where } = checkSpec(spec as unknown as StrategySpec);
  const sources = universe === undefined ? (others ?? ["bars"]) : [universe, ...(others ?? [])];
  const script = spec.script && defineScript(name, spec.script, strategy);
  const entries = Object.entries(params) as [string, ParamSpec | Param][];
  const declared = entries.flatMap(([key, param]) => (param instanceof Param ? [] : { ...param, name: key }));
  const derived = entries.flatMap(([key, param]) => (param instanceof Param ? new Param(key, param.compute) : []));

  function variant(choices: ParamValues, audited = true): Variant {
    const settled = declared.map(({ name: key, type, default: value }) => ({
      name: key,
      type,
      default: type === "choice" ? choices[key] : value,
    }));
    const handles = [
      ...settled.map((param) => [param.name, param.type === "choice" ? param.default : new Param(param.name)]),
      ...derived.map((param) => [param.name, param]),
    ];
    const bundles = sources.map((source) => [
      source,
      new Bundle(source, undefined, spec.columns as ExtraField[] | undefined),
    ]);
    const decisions = build(
      spec as unknown as StrategySpec,
      Object.fromEntries(bundles),
      Object.fromEntries(handles),
      audited,
    );
    const tracer = new Tracer(sources, derived, universe);
    const draft = tracer.trace(name, settled, decisions, script);
    const catalog = catalogWith(tracer.userNodes);
    return { blueprint: validateBlueprint(draft, catalog), catalog, derive: tracer.derive };
  }

  return {
    name,
    sources,
    universe,
    columns: spec.columns,
    params: declared,
    where: where as Strategy["where"],
    declaredDerived: derived.length,
    variant,
  };
}

/** The same strategy, for when all the code that its `build` can reach is rewritten, or is Aura's own. */
export function unaudited(strategy: Strategy): Strategy {
  return { ...strategy, variant: (choices) => strategy.variant(choices, false) };
}

export function isStrategy(value: unknown): value is Strategy {
  return typeof (value as Partial<Strategy> | undefined)?.variant === "function";
}

function build(
  spec: StrategySpec,
  sources: Record<string, Bundle>,
  params: Record<string, never>,
  audited: boolean,
): Decisions {
  const { build: written = () => ({}) } = spec;
  const args = [
    rejectUndeclared(sources, "source", "sources"),
    rejectUndeclared(params, "parameter", "params"),
  ] as const;
  try {
    const [decisions, defined] = collectDefinitions(() =>
      whileBuilding(() =>
        withinTimeLimit(() =>
          audited && spec.build ? callAudited(written, spec, [...args], OWN_FUNCTIONS) : written.call(spec, ...args),
        ),
      ),
    );
    if (defined.length > 0) {
      throw new InputError(
        `node ${defined[0].name} is defined inside build, where workers cannot find it; move it to the top level`,
      );
    }
    if (spec.script) {
      refuseStreams(spec.script, OWN_FUNCTIONS);
      refuseUnknownNames(spec.script, Object.keys(params), Object.keys(Object(decisions).watch ?? {}));
    }
    return decisions;
  } catch (error) {
    throw userCodeError(`strategy ${spec.name}${error instanceof AuraError ? "" : " threw in build"}`, error);
  }
}

/** Makes reading an undeclared name throw an error that names it, instead of giving `undefined`. */
function rejectUndeclared<T extends object>(values: T, noun: string, field: string): T {
  return new Proxy(values, {
    get(target, key) {
      if (typeof key === "symbol" || key in target || key === "toJSON") return Reflect.get(target, key);
      throw new InputError(
        `there is no ${noun} ${key}; "${field}" declares ${Object.keys(target).join(", ") || "none"}`,
      );
    },
  });
}
