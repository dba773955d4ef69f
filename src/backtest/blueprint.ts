import { InputError } from "../core/errors.js";
import type { Blueprint } from "../graph/blueprint/types.js";
import { Grid } from "../grid/grid.js";
import { checkOptions } from "../options/check.js";
import { optionText } from "../options/spelling.js";
import { loadStrategy, type StrategyInput } from "../strategy/load.js";
import { withFormulas } from "../strategy/with-formulas.js";
import type { SetupOptions } from "./setup.js";

export type BlueprintOptions = Pick<SetupOptions, "params" | "nodes" | "onNote">;

/**
 * A strategy as JSON that is a strategy too. `params` settles the choices and sets the defaults. `where`
 * and `derive` come along as formulas if each is a single expression of the parameters.
 */
export function blueprint(input: StrategyInput, options: BlueprintOptions = {}): Blueprint {
  checkOptions(options);
  const { params, nodes, onNote } = options;
  const strategy = loadStrategy(input, nodes);
  const grid = new Grid({ ...strategy, where: undefined }, params);
  const several = grid.axes.find((axis) => axis.values.length > 1);
  if (several)
    throw new InputError(`parameter ${several.name} has several values, but a blueprint holds one default; give one`);
  const row = new Float64Array(grid.width);
  grid.write(new Int32Array(grid.axes.length), row, 0);
  const defaults = grid.paramsOf(row);
  const built = withFormulas(strategy, grid.variants[0]);

  const derived = built.derived.map(({ name, formula }, i) => {
    if (formula !== undefined) return { name, formula };
    onNote?.(
      "a derive is not one expression of parameters and literals alone, so the blueprint runs only at its defaults",
    );
    return { name, default: row[built.params.length + i] };
  });
  const where = built.defaultsOnly ? undefined : built.where;
  let filter: Pick<Blueprint, "where" | "defaultsOnly"> = where === undefined ? {} : { where };
  if (strategy.where && where === undefined) {
    if (new Grid(strategy, params).locate(defaults).variant < 0) {
      throw new InputError(
        `where is not one expression of parameters and literals alone, so the blueprint could run only at its defaults, which where rejects; give others with ${optionText("params")}`,
      );
    }
    filter = { where: true, defaultsOnly: true };
    onNote?.(
      "where is not one expression of parameters and literals alone, so the blueprint runs only at its defaults",
    );
  }
  const { format, version, name, sources, frames, trade, plot } = built;
  const declared = strategy.params.map(({ name, type, ...param }) => ({
    name,
    type,
    default: defaults[name],
    ...("range" in param && { range: param.range }),
  }));
  return {
    format,
    version,
    name,
    params: declared,
    derived,
    ...filter,
    sources,
    ...(built.universe && { universe: built.universe }),
    ...(built.rebalance && { rebalance: built.rebalance }),
    frames,
    nodes: built.nodes,
    ...(built.script && { script: built.script }),
    trade,
    plot,
  };
}
