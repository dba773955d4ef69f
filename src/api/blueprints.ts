import type { Blueprint } from "../engine/blueprint/types.js";
import type { Grid } from "../farm/grid/grid.js";
import { fromBlueprint } from "../strategy/from-blueprint.js";
import type { Strategy } from "../strategy/strategy.js";
import { withFormulas } from "../strategy/with-formulas.js";

/** A grid's blueprints, with `where` and `derive` as formulas where they can be. `complete` says that all could. */
export function blueprintsOf({ strategy, variants }: Grid): { blueprints: Blueprint[]; complete: boolean } {
  const blueprints = variants.map((variant) => withFormulas(strategy, variant));
  const complete = blueprints.every(
    ({ where, derived }) =>
      (where !== undefined || !strategy.where) && derived.every((param) => param.formula !== undefined),
  );
  return { blueprints, complete };
}

/** The strategy that complete blueprints of standard nodes stand for. */
export function strategyOf(blueprints: readonly Blueprint[], params: Strategy["params"]): Strategy {
  const settled = blueprints.map((blueprint) => fromBlueprint(blueprint, []));
  return {
    ...settled[0],
    params,
    variant(choices) {
      const index = blueprints.findIndex((blueprint) =>
        blueprint.params.every((param) => param.type !== "choice" || param.default === choices[param.name]),
      );
      return settled[index].variant(choices);
    },
  };
}
