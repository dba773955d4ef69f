import { availableParallelism } from "node:os";
import { InputError, RunError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import {
  type BatchResult,
  type Farm,
  type ResultOf,
  rowOf,
  type Task,
  type TaskOptions,
  type TraceResult,
} from "../work/tasks.js";
import type { Ban } from "./protocol.js";
import { Threads, WorkerLost, type WorkerStatus } from "./threads.js";

export interface PoolOptions {
  /** The default is one for each core. */
  readonly workers?: number;
}

/** A crash may be bad luck. After this many in one place, it is the work's fault. */
const STRIKES = 3;

/**
 * Worker threads that many runs can share. An idle pool does not keep the process alive. A task whose
 * worker dies is tried again, and a node that keeps killing it fails only the sets that use that node.
 */
export class Pool implements Farm {
  readonly workers: number;
  private readonly threads: Threads;

  constructor({ workers = availableParallelism() }: PoolOptions = {}) {
    if (!Number.isInteger(workers) || workers < 1 || workers > LIMITS.workers) {
      throw new InputError(`--workers must be a whole number from 1 to ${LIMITS.workers}, not ${workers}`);
    }
    this.workers = workers;
    this.threads = new Threads(workers);
  }

  /** What each thread that has had work last reported. */
  status(): WorkerStatus[] {
    return [...this.threads.statuses.values()];
  }

  async run<T extends Task>(task: T, options: TaskOptions = {}): Promise<ResultOf<T>> {
    const bans: Ban[] = [];
    for (let strikes = 1; ; strikes++) {
      const outcome = await this.threads.attempt(task, bans, options).catch(keepLoss);
      if (!(outcome instanceof WorkerLost)) return outcome;
      const { suspect, message: reason } = outcome;
      if (suspect && (outcome.hung || (await this.crashesAlone(task, suspect.set, options)))) {
        bans.push({ ...suspect, reason });
        strikes = 0;
      } else if (strikes >= STRIKES) {
        if (task.sets === 1) throw new RunError(`one set ${reason} ${STRIKES} times, outside any node of yours`);
        // No set is guilty alone, so together they may be too much for one heap.
        const half = task.sets >> 1;
        const first = await this.run(slice(task, 0, half), options);
        return join(first, await this.run(slice(task, half, task.sets), options), half) as ResultOf<T>;
      }
    }
  }

  close(): Promise<void> {
    return this.threads.close();
  }

  private async crashesAlone(task: Task, set: number, { signal, timeout }: TaskOptions): Promise<boolean> {
    for (let strikes = 1; strikes < STRIKES; strikes++) {
      const outcome = await this.threads.attempt(slice(task, set, set + 1), [], { signal, timeout }).catch(keepLoss);
      if (!(outcome instanceof WorkerLost)) return false;
    }
    return true;
  }
}

function keepLoss(error: unknown): WorkerLost {
  if (error instanceof WorkerLost) return error;
  throw error;
}

function slice<T extends Task>(task: T, from: number, to: number): T {
  const width = rowOf(task, 0).length;
  return { ...task, sets: to - from, rows: task.rows.slice(from * width, to * width) };
}

function join(first: BatchResult | TraceResult, second: typeof first, offset: number): typeof first {
  if ("traces" in first) return { ...first, traces: [...first.traces, ...(second as TraceResult).traces] };
  const { metrics, failures } = second as BatchResult;
  const joined = new Float64Array(first.metrics.length + metrics.length);
  joined.set(first.metrics);
  joined.set(metrics, first.metrics.length);
  return {
    metrics: joined,
    failures: [...first.failures, ...failures.map(([set, why]) => [set + offset, why] as const)],
  };
}
