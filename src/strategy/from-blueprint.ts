import type { NodeDefinition } from "../core/definition.js";
import { InputError } from "../core/errors.js";
import { compileFormula } from "../engine/blueprint/formula.js";
import type { Blueprint, DerivedParam } from "../engine/blueprint/types.js";
import { validateBlueprint } from "../engine/blueprint/validate.js";
import { catalogWith } from "../nodes/catalog.js";
import type { ParamValues, Strategy } from "./strategy.js";

/** A blueprint as a strategy. Its choices are settled, so it has one variant. */
export function fromBlueprint(json: unknown, userNodes: readonly NodeDefinition[]): Strategy {
  const catalog = catalogWith(userNodes);
  const blueprint = validateBlueprint(json, catalog);
  const { name, sources, params, derived, where } = blueprint;
  const variant = { blueprint, catalog, derive: derived.map((param) => deriver(param, blueprint)) };
  return {
    name,
    sources,
    params: params.map(({ name: key, type, default: value }) =>
      type === "choice"
        ? { name: key, type, default: value, options: [value] }
        : { name: key, type, default: value as number },
    ),
    where: where === undefined ? undefined : compileFormula(where),
    declaredDerived: derived.filter((param) => !param.name.startsWith("$")).length,
    variant: () => variant,
  };
}

function deriver({ formula, default: fixed }: DerivedParam, { params }: Blueprint): (values: ParamValues) => number {
  if (formula !== undefined) return compileFormula(formula) as (values: ParamValues) => number;
  return (values) => {
    const moved = params.find((param) => values[param.name] !== param.default);
    if (!moved) return fixed ?? Number.NaN;
    throw new InputError(
      `the blueprint holds a derived parameter without its formula, so ${moved.name} must stay ${moved.default}; run the strategy's module instead`,
    );
  };
}
