// What one set makes as costs rise, and where that reaches zero.

import type { LevelsSetup } from "../backtest/levels.js";
import type { TaskRunner } from "../backtest/tasks/runner.js";
import { amountOf, type Cost, costName } from "../grid/costs.js";
import type { MetricName } from "../metrics/metrics.js";
import { metricsOf } from "../search/compute.js";
import { gainMetric } from "../search/standing.js";
import type { ParamValues } from "../strategy/strategy.js";

/** A result that compounds is far from linear in the cost, so the gap between two levels is halved this often first. */
const HALVINGS = 10;

export interface CostPoint {
  readonly cost: Cost;
  /** A position in the sweep's `levels`. */
  readonly level: number;
  /** Null if the set failed there. */
  readonly value: number | null;
}

export interface BreakEven {
  /** In the unit of the costs. Null unless `range` is "within". */
  readonly breakEven: number | null;
  /** Where it lies among the costs that were tried. Null if the set failed before that was known. */
  readonly range: "below" | "within" | "beyond" | null;
  readonly verdict: string;
}

/** The winner's result along one axis of costs, with any others at their first value. */
export interface CostCurve extends BreakEven {
  /** Such as `spread`, or `spread.eur` for one source of several. */
  readonly axis: string;
  readonly metric: MetricName;
  /** From the lowest cost to the highest. */
  readonly points: readonly CostPoint[];
}

/** Runs the set again at each level, since a search need not have tried it there. */
export async function costCurves(setup: LevelsSetup, params: ParamValues, runner: TaskRunner): Promise<CostCurve[]> {
  const metric = gainMetric(setup.metrics);
  const curves: CostCurve[] = [];
  let stride = setup.levels.length;
  for (const costAxis of setup.costAxes) {
    stride /= costAxis.values.length;
    const resultAt = async (cost: Cost): Promise<number | null> =>
      (await metricsOf(setup.atCost(costAxis, cost), params, runner))[metric] ?? null;
    const points: CostPoint[] = [];
    for (const [i, cost] of costAxis.values.entries())
      points.push({ cost, level: i * stride, value: await resultAt(cost) });
    points.sort((a, b) => amountOf(a.cost) - amountOf(b.cost));
    const axis = costName(costAxis);
    curves.push({ axis, metric, points, ...(await breakEvenOf(axis, points, resultAt)) });
  }
  return curves;
}

/** The lowest cost at which the result is no longer above zero. */
export async function breakEvenOf(
  axis: string,
  points: readonly Omit<CostPoint, "level">[],
  resultAt: (cost: Cost) => Promise<number | null>,
): Promise<BreakEven> {
  const at = points.findIndex(({ value }) => value === null || value <= 0);
  if (at < 0) {
    const verdict = `It still gains at ${axis} ${points[points.length - 1].cost}, the highest tried, so it breaks even beyond that.`;
    return { breakEven: null, range: "beyond", verdict };
  }
  const { cost, value } = points[at];
  if (value === null)
    return { breakEven: null, range: null, verdict: `It failed at ${axis} ${cost}, so its break-even is unknown.` };
  if (at === 0) {
    const verdict = `It gains nothing even at ${axis} ${cost}, the lowest tried, so any break-even lies below that.`;
    return { breakEven: null, range: "below", verdict };
  }
  const asCost = (amount: number): Cost => (typeof cost === "string" ? `${amount}bps` : amount);
  let [low, gain] = [amountOf(points[at - 1].cost), points[at - 1].value as number];
  let [high, loss] = [amountOf(cost), value];
  for (let halving = 0; halving < HALVINGS; halving++) {
    const middle = Number(((low + high) / 2).toFixed(12));
    const result = await resultAt(asCost(middle));
    if (result === null) break;
    if (result > 0) [low, gain] = [middle, result];
    else [high, loss] = [middle, result];
  }
  const breakEven = low + ((high - low) * gain) / (gain - loss);
  return {
    breakEven,
    range: "within",
    verdict: `It breaks even at ${axis} ${asCost(Number(breakEven.toPrecision(3)))}.`,
  };
}
