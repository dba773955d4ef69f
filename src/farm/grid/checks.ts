import { argProblem } from "../../core/definition.js";
import { InputError } from "../../core/errors.js";
import { type Amount, columnsOf, LEVELS, refsOf } from "../../engine/blueprint/types.js";
import type { Variant } from "../../strategy/strategy.js";
import { missingPip, type Terms } from "../../trading/terms.js";

/** What one column of a parameter row must satisfy. */
export interface ColumnCheck {
  readonly column: number;
  problem(value: number): string | undefined;
}

/** The checks that every set of a variant must pass before anything runs. Fixed amounts are checked here and now. */
export function columnChecks({ blueprint, catalog }: Variant, terms: Terms): ColumnCheck[] {
  const columns = columnsOf(blueprint);
  const checks: ColumnCheck[] = [];
  const demand = (amount: Amount, problem: ColumnCheck["problem"]): void => {
    const fault = typeof amount === "number" ? problem(amount) : undefined;
    if (fault) throw new InputError(fault);
    if (typeof amount === "object") checks.push({ column: columns.indexOf(amount.param), problem });
  };

  for (const { type, args } of blueprint.nodes) {
    for (const [i, arg] of (catalog.get(type)?.args ?? []).entries()) {
      const given = args[i];
      if (typeof given !== "object") continue;
      demand(given, (value) => {
        const problem = argProblem(arg, value);
        return problem && `${type}: ${problem}`;
      });
    }
  }
  for (const orders of Object.values(blueprint.trade)) {
    for (const level of LEVELS.filter((name) => !name.endsWith("Entry"))) {
      const ref = orders[level];
      const amount = typeof ref === "object" && "pips" in ref ? ref.pips : ref;
      if (typeof amount !== "number" && !(typeof amount === "object" && "param" in amount)) continue;
      demand(amount, (value) => (value >= 0 ? undefined : `${level} must be positive, or 0 for none, not ${value}`));
    }
  }
  for (const ref of refsOf(blueprint)) {
    if (typeof ref !== "object" || !("pips" in ref) || terms.sources.get(ref.source)?.pip !== undefined) continue;
    const what = typeof ref.pips === "object" ? ref.pips.param : `pips(${ref.pips})`;
    demand(ref.pips, (value) => (value === 0 ? undefined : missingPip(what, ref.source, blueprint.sources).message));
  }
  return checks;
}
