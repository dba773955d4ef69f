import * as v from "valibot";
import { MOST_SUBPERIODS, sumsPerSet } from "../../../backtest/tasks/subperiods.js";
import type { FarmTask } from "../../../backtest/tasks/tasks.js";
import { MOST_WINDOWS } from "../../../backtest/tasks/windows.js";
import { LIMITS } from "../../../core/limits.js";
import { metricsFor } from "../../../metrics/metrics.js";
import { LARGEST_SIZE } from "../../../options/table.js";
import { doubles, hashes, whole } from "./schema.js";

const subperiods = v.object({ count: v.pipe(whole(2, MOST_SUBPERIODS), v.multipleOf(2)), days: whole(1) });
const size = whole(1, LARGEST_SIZE);
const windows = v.pipe(
  v.array(v.object({ from: v.optional(v.bigint()), to: v.optional(v.bigint()) })),
  v.nonEmpty(),
  v.maxLength(MOST_WINDOWS),
);
const shuffle = v.object({
  id: v.string(),
  sources: v.array(v.string()),
  windows,
  seed: whole(0),
  number: whole(0, LIMITS.shuffles),
});
/** `job` names the chunks of a `JobSpec`. */
const sets = { job: hashes, sets: size, rows: doubles, blockSize: v.optional(size), shuffle: v.optional(shuffle) };

/** Each kind of task is declared here, and its result in `resultSpec`. */
export const TaskSpec = v.variant("kind", [
  v.object({ kind: v.literal("batch"), ...sets, subperiods: v.optional(subperiods), windows: v.optional(windows) }),
  v.object({
    kind: v.literal("trace"),
    ...sets,
    executor: v.picklist(["block", "sim"]),
    detail: v.picklist(["days", "equity", "plots", "nodes"]),
  }),
  v.pipe(
    v.object({ kind: v.literal("cscv"), subperiods, sums: doubles, rivals: v.optional(doubles) }),
    v.check((task) => task.sums.length % sumsPerSet(task.subperiods) === 0),
  ),
]);

export function resultSpec(task: FarmTask): v.GenericSchema {
  if (task.kind === "cscv") return v.object({ best: doubles, other: doubles, beaten: doubles });
  const traces = v.pipe(v.array(v.looseObject({ metrics: doubles })), v.length(task.sets));
  if (task.kind === "trace") return v.object({ thread: v.string(), traces });
  return v.object({
    metrics: v.pipe(doubles, v.length(task.sets * (task.windows?.length ?? 1) * metricsFor(task.job.terms).length)),
    sums: v.pipe(doubles, v.length(task.sets * sumsPerSet(task.subperiods))),
    failures: v.array(v.tuple([whole(0, task.sets - 1), v.string()])),
  });
}

/** A BullMQ job's data: the chunks of a `TaskSpec`, and the name of a worker that must not run it. */
export const Request = v.object({ task: hashes, timeout: v.optional(v.number()), except: v.optional(v.string()) });

/** A BullMQ job's progress. */
export const Progress = v.object({ worker: v.string(), share: v.pipe(v.number(), v.minValue(0), v.maxValue(1)) });

/** A BullMQ job's return value: the result's chunks, a chunk that Redis lacks, or an error that a retry would not mend. */
export const Outcome = v.union([
  v.object({ worker: v.string(), result: v.pipe(hashes, v.nonEmpty()) }),
  v.object({ missingChunk: v.literal(true) }),
  v.object({ worker: v.string(), error: v.string(), audit: v.boolean() }),
]);
