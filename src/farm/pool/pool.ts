import { availableParallelism } from "node:os";
import {
  type BatchResult,
  type Farm,
  type FarmTask,
  type Job,
  type ResultOf,
  rowOf,
  type Shuffle,
  sliceOf,
  type Task,
  type TaskOptions,
  type TraceResult,
} from "../../backtest/tasks/tasks.js";
import { RunError } from "../../core/errors.js";
import { checkOptions } from "../../options/check.js";
import type { OptionsOf } from "../../options/declaration.js";
import { optionText } from "../../options/spelling.js";
import type { FARM } from "../../options/table.js";
import { BanList } from "./ban-list.js";
import type { NodeCall } from "./shared-monitor.js";
import { Threads, WorkerLost, type WorkerStatus } from "./threads.js";

export type PoolOptions = Pick<OptionsOf<typeof FARM>, "workers">;

/** A crash may have an outside cause. After this many in one place, the task is taken to cause it. */
const MOST_ATTEMPTS = 3;

/**
 * Worker threads that many runs can share. An idle pool does not keep the process alive. A task whose
 * worker dies is tried again, and a node that keeps killing it fails only the sets that use that node.
 */
export class Pool implements Farm {
  readonly workers: number;
  private readonly threads: Threads;
  /** By history, since a node may hang on some prices and not on others, and then by job. */
  private readonly banLists = new WeakMap<Job | Shuffle, WeakMap<Job, BanList>>();

  constructor(options: PoolOptions = {}) {
    checkOptions(options);
    const { workers = availableParallelism() } = options;
    this.workers = workers;
    this.threads = new Threads(workers);
  }

  /** What each thread that has had work last reported. */
  status(): WorkerStatus[] {
    return [...this.threads.statuses.values()];
  }

  async run<T extends FarmTask>(task: T, options: TaskOptions = {}): Promise<ResultOf<T>> {
    if (task.kind !== "cscv") return this.runSets(task, options) as Promise<ResultOf<T>>;
    // It runs no code of the user's, so there is no node to ban.
    for (let attempts = 1; ; attempts++) {
      const outcome = await this.threads.attempt(task, [], options).catch(catchWorkerLost);
      if (!(outcome instanceof WorkerLost)) return outcome as ResultOf<T>;
      if (attempts >= MOST_ATTEMPTS)
        throw new RunError(`the ranking for ${optionText("pbo")} ${outcome.message} ${MOST_ATTEMPTS} times`);
    }
  }

  close(): Promise<void> {
    return this.threads.close();
  }

  private async runSets<T extends Task>(task: T, options: TaskOptions): Promise<ResultOf<T>> {
    const banList = this.banListOf(task);
    for (let attempts = 1; ; attempts++) {
      const outcome = await this.threads.attempt(task, banList.bans, options).catch(catchWorkerLost);
      if (!(outcome instanceof WorkerLost)) return outcome;
      const { active, kind, message: reason } = outcome;
      if (active === "loading") {
        if (kind !== "hang" && attempts < MOST_ATTEMPTS) continue;
        throw new RunError(`while a worker loaded it, ${task.job.code?.modules.join(", ")} ${reason}`);
      }
      if (active && (kind === "hang" || (await this.crashesAlone(task, active, banList, options)))) {
        banList.add(active.node, rowOf(task, active.set), outcome);
        attempts = 0;
      } else if (task.sets === 1) {
        if (attempts >= MOST_ATTEMPTS)
          throw new RunError(`one set ${reason} ${MOST_ATTEMPTS} times, outside any node of yours`);
      } else if (kind === "memory" || attempts >= MOST_ATTEMPTS) {
        // No set crashes alone, so together they may be too much for one heap.
        const half = task.sets >> 1;
        const first = await this.run(sliceOf(task, 0, half), options);
        return join(first, await this.run(sliceOf(task, half, task.sets), options), half) as ResultOf<T>;
      }
    }
  }

  private banListOf({ job, shuffle }: Task): BanList {
    const byJob = this.banLists.get(shuffle ?? job) ?? new WeakMap<Job, BanList>();
    const banList = byJob.get(job) ?? new BanList(job);
    this.banLists.set(shuffle ?? job, byJob.set(job, banList));
    return banList;
  }

  private async crashesAlone(
    task: Task,
    { set, node }: NodeCall,
    banList: BanList,
    { signal, timeout, call }: TaskOptions,
  ): Promise<boolean> {
    const alone = sliceOf(task, set, set + 1);
    for (let attempts = 1; attempts < MOST_ATTEMPTS && !banList.has(node, alone.rows); attempts++) {
      const outcome = await this.threads.attempt(alone, banList.bans, { signal, timeout, call }).catch(catchWorkerLost);
      if (!(outcome instanceof WorkerLost) || !outcome.active) return false;
    }
    return true;
  }
}

function catchWorkerLost(error: unknown): WorkerLost {
  if (error instanceof WorkerLost) return error;
  throw error;
}

function join(first: BatchResult | TraceResult, second: typeof first, offset: number): typeof first {
  if ("traces" in first) return { ...first, traces: [...first.traces, ...(second as TraceResult).traces] };
  const { metrics, sums, failures } = second as BatchResult;
  return {
    metrics: Float64Array.from([...first.metrics, ...metrics]),
    sums: Float64Array.from([...first.sums, ...sums]),
    failures: [...first.failures, ...failures.map(([set, why]) => [set + offset, why] as const)],
  };
}
