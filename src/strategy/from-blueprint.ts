import type { NodeDefinition } from "../core/definition.js";
import { InputError } from "../core/errors.js";
import { compileFormula } from "../graph/blueprint/formula.js";
import type { Blueprint, DerivedParam } from "../graph/blueprint/types.js";
import { validateBlueprint } from "../graph/blueprint/validate.js";
import { catalogWith } from "../nodes/catalog.js";
import type { ParamValues, Strategy } from "./strategy.js";

/** A blueprint as a strategy. Its choice parameters are fixed, so it has one variant. */
export function fromBlueprint(json: unknown, userNodes: readonly NodeDefinition[]): Strategy {
  const catalog = catalogWith(userNodes);
  const blueprint = validateBlueprint(json, catalog);
  const { name, sources, params, derived } = blueprint;
  const variant = { blueprint, catalog, derive: derived.map((param) => deriver(param, blueprint)) };
  return {
    name,
    sources,
    universe: blueprint.universe,
    params: params.map(({ name: key, type, default: value, range }) =>
      type === "choice"
        ? { name: key, type, default: value, options: [value] }
        : { name: key, type, default: value as number, ...(range && { range }) },
    ),
    where: filterOf(blueprint),
    declaredDerived: derived.filter((param) => !param.name.startsWith("$")).length,
    variant: () => variant,
  };
}

function filterOf(blueprint: Blueprint): Strategy["where"] {
  const keeps = blueprint.where === undefined ? undefined : compileFormula(blueprint.where);
  if (!blueprint.defaultsOnly) return keeps;
  return (values) => {
    requireDefaults(blueprint, values, "a where");
    return keeps?.(values) ?? true;
  };
}

function deriver({ formula, default: fixed }: DerivedParam, blueprint: Blueprint): (values: ParamValues) => number {
  if (formula !== undefined) return compileFormula(formula) as (values: ParamValues) => number;
  return (values) => {
    requireDefaults(blueprint, values, "a derived parameter");
    return fixed ?? Number.NaN;
  };
}

function requireDefaults({ params }: Blueprint, values: ParamValues, what: string): void {
  const moved = params.find((param) => values[param.name] !== param.default);
  if (!moved) return;
  throw new InputError(
    `the blueprint holds ${what} without its formula, so ${moved.name} must stay ${moved.default}; run the strategy's module instead`,
  );
}
