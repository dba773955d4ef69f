import { canonicalise } from "../../core/scalar.js";
import { BlockExecutor, LARGEST_BLOCK } from "../../engine/block/executor.js";
import type { Broker } from "../../trading/broker.js";
import { feedsFor } from "../../trading/feeds.js";
import { measure, metricsFor } from "../../trading/metrics.js";
import { describeFailure, programFor, type TaskContext } from "./context.js";
import { type BatchResult, type BatchTask, rowOf } from "./tasks.js";

export function runBatch(task: BatchTask, { catalog, supervisor, tick }: TaskContext): BatchResult {
  const { job, sets, blockSize } = task;
  const { cycles } = job.timeline;
  const { template, intakes, broker } = programFor(job, catalog, blockSize ?? LARGEST_BLOCK);
  const executor = new BlockExecutor(template, { blockSize, supervisor });
  for (let set = 0; set < sets; set++) executor.add(rowOf(task, set));
  executor.run(feedsFor(intakes, job.timeline), cycles, (done) => tick(done / cycles));

  const columns = metricsFor(job.terms.cash !== undefined);
  const metrics = new Float64Array(sets * columns.length).fill(Number.NaN);
  const failures: [number, string][] = [];
  for (let set = 0; set < sets; set++) {
    const failure = executor.failure(set);
    if (failure) failures.push([set, describeFailure(failure, job)]);
    else
      measure((executor.behaviour(set, broker) as Broker).summarise(), job.terms.cash, metrics, set * columns.length);
  }
  return { metrics: canonicalise(metrics), failures };
}
