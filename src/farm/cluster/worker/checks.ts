import { forMembers } from "../../../backtest/portfolio.js";
import { checkColumns } from "../../../backtest/sources.js";
import { type Job, rowOf, type Task } from "../../../backtest/tasks/tasks.js";
import { InputError } from "../../../core/errors.js";
import { buildTimeline } from "../../../engine/timeline/timeline.js";
import { columnsOf } from "../../../graph/blueprint/types.js";
import { type ColumnCheck, columnChecks } from "../../../grid/checks.js";
import type { LoadedCode } from "../../../strategy/code.js";
import { fromBlueprint } from "../../../strategy/from-blueprint.js";
import type { JobSpec } from "../protocol/job-spec.js";

export type CheckedJob = { readonly spec: JobSpec; readonly job: Job; readonly checks: readonly ColumnCheck[] };

/** Nothing that comes from Redis is trusted: it passes the checks that a user's own input passes. */
export function checkJob(spec: JobSpec, data: Job["data"], loaded: LoadedCode | undefined): CheckedJob {
  const { terms, window } = spec;
  const strategy = fromBlueprint(JSON.parse(spec.blueprint), loaded?.nodes ?? []);
  // This also bounds the work of instantiating.
  if (spec.members.length >= data.size || (strategy.universe && spec.members.length === 0))
    throw new InputError("the job's members are not those of its prices");
  const variant = forMembers(strategy, strategy.universe ? spec.members : []).variant({});
  const { blueprint } = variant;
  const hasTerms = [...strategy.sources, ...spec.members].every((name) => terms.sources.has(name));
  if (`${[...data.keys()]}` !== `${blueprint.sources}` || !hasTerms)
    throw new InputError("the job's prices or terms are not those of its blueprint's sources");
  checkColumns(blueprint, data);
  const job = { blueprint, terms, data, window, timeline: buildTimeline(data, blueprint, window), code: loaded?.code };
  return { spec, job, checks: columnChecks(variant, terms) };
}

export function checkRows(task: Task, checks: readonly ColumnCheck[]): void {
  if (task.rows.length !== task.sets * columnsOf(task.job.blueprint).length)
    throw new InputError("the job's parameter rows do not fit its blueprint");
  if (task.shuffle?.sources.some((name) => !task.job.data.has(name)))
    throw new InputError("the job's shuffle names a source that it lacks");
  for (let set = 0; set < task.sets; set++) {
    const row = rowOf(task, set);
    for (const check of checks) if (check.problem(row)) throw new InputError(`${check.problem(row)}`);
  }
}
