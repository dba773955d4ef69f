import type { Setup } from "../backtest/setup.js";
import type { TaskRunner } from "../backtest/tasks/runner.js";
import type { Axis } from "../grid/axis.js";
import { columnChecks } from "../grid/checks.js";
import { nameMetrics } from "../metrics/metrics.js";
import { Objective } from "../search/objective.js";
import { layoutOf, type Row } from "../search/rows.js";
import { columnName, gainMetric } from "../search/standing.js";
import type { ParamValues } from "../strategy/strategy.js";
import { scorePercent, THRESHOLDS } from "./scores.js";

export interface Neighbour {
  readonly params: ParamValues;
  /** Its value of the objective, whether or not it meets `where`. Null if it has none, failed, was ruined or never traded. */
  readonly value: number | null;
}

export interface Neighbourhood {
  /** The mean share of the winner's objective that its neighbours keep: 1 is all of it. */
  readonly score: number | null;
  readonly shape: "plateau" | "spike" | null;
  /** The sets one step from the winner along one numeric parameter. */
  readonly neighbours: readonly Neighbour[];
  /** One plain sentence: what the score means, or why there is none. */
  readonly verdict: string;
}

/** Runs the winner's neighbours afresh, so that no rows need keeping and a sample's winner has neighbours too. */
export async function scoreNeighbourhood(
  setup: Setup,
  best: Row,
  objective: Objective,
  runner: TaskRunner,
): Promise<Neighbourhood> {
  const { grid } = setup;
  const { variant } = grid.locate(best.params);
  const rows = neighbourRows(setup, best.params, variant);
  if (rows.length === 0) return noNeighbourhood("the winner has no neighbours in the grid");
  const cells = Float64Array.from(rows.flatMap((row) => [...row]));
  const { metrics } = await runner.run({ kind: "batch", job: setup.job(variant), sets: rows.length, rows: cells });
  const results = rows.map((row, set) => ({
    params: grid.paramsOf(row),
    metrics: nameMetrics(setup.metrics, metrics, set * setup.metrics.length),
  }));
  const neighbours = results.map((result) => {
    const value = objective.figureOf(result);
    return { params: result.params, value: Number.isFinite(value) ? value : null };
  });

  // An infinite ratio cannot be compared by shares. Such a winner was ranked by its gain, so that is compared.
  const unbounded = objective.figureOf(best) === Infinity;
  const by = unbounded ? new Objective(layoutOf(setup), { rank: gainMetric(setup.metrics) }) : objective;
  const higher = by.better === "higher";
  const peak = by.figureOf(best);
  if (!(peak > 0))
    return { ...noNeighbourhood(`the winner's ${columnName(objective.name)} is not above 0`), neighbours };
  const shareOf = (value: number): number => {
    if (Number.isNaN(value)) return 0;
    // A neighbour that was not drawn, or did not qualify, may have no risk at all.
    if (!higher) return Math.min(1, peak / value);
    return value === Infinity ? 1 : value / peak;
  };
  const score = results.reduce((sum, result) => sum + shareOf(by.figureOf(result)), 0) / rows.length;
  const shape = score >= THRESHOLDS.neighbourhood ? "plateau" : "spike";
  const who = rows.length === 1 ? "its one neighbour does" : `on average its ${rows.length} neighbours do`;
  const how = score > 0 ? `${scorePercent("neighbourhood", score)} as well` : "no good at all";
  return {
    score,
    shape,
    neighbours,
    verdict: `The winner stands on a ${shape}: ${who} ${how} by ${by.metric?.name ?? "the objective"}.`,
  };
}

export function noNeighbourhood(reason: string): Neighbourhood {
  return { score: null, shape: null, neighbours: [], verdict: `There is no neighbourhood score: ${reason}.` };
}

function neighbourRows({ grid, terms }: Setup, params: ParamValues, variant: number): Float64Array[] {
  const digits = grid.digitsOf(params);
  const checks = columnChecks(grid.variants[variant], terms);
  return grid.axes.flatMap((axis, i) =>
    stepsFrom(axis, digits[i]).flatMap((digit) => {
      const row = new Float64Array(grid.width);
      // A sample checks only the sets that it draws, so a neighbour may be one that cannot run.
      const runs = grid.write(digits.with(i, digit), row, 0) >= 0 && !checks.some((check) => check.problem(row));
      return runs ? [row] : [];
    }),
  );
}

/** The positions of the next value down and up. A list may be in any order, and choices have none. */
function stepsFrom({ values, choices }: Axis, digit: number): number[] {
  if (choices) return [];
  let [down, up] = [-1, -1];
  for (let i = 0; i < values.length; i++) {
    if (values[i] < values[digit] && (down < 0 || values[i] > values[down])) down = i;
    if (values[i] > values[digit] && (up < 0 || values[i] < values[up])) up = i;
  }
  return [down, up].filter((position) => position >= 0);
}
