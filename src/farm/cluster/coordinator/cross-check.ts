import { type BatchResult, type BatchTask, sliceOf, type TaskOptions } from "../../../backtest/tasks/tasks.js";
import { sameBytes } from "../../../core/bytes.js";
import { AuditError } from "../../../core/errors.js";
import type { Blueprint } from "../../../graph/blueprint/types.js";
import type { Answer } from "./task-queue.js";

/** Of each worker's batches, the first and then one in this many are sampled. */
const EVERY = 8;
/** The sample is this part of the batch, since a whole one may take minutes. */
const PART = 16;
const FEWEST_SETS = 16;

type History = { batches: number; first?: Promise<void> };
type Run<R> = (task: BatchTask, options: TaskOptions, except?: string) => Promise<R>;

/** Has a sample of each worker's results computed again by someone else. */
export class CrossCheck {
  private readonly histories = new WeakMap<Blueprint, Map<string, History>>();

  constructor(
    private readonly runOnOther: Run<Answer<BatchTask> | undefined>,
    private readonly runHere: Run<BatchResult>,
  ) {}

  /** Resolves if the answer may be used, which none of a worker's may until its first has passed. */
  async check(task: BatchTask, answer: Answer<BatchTask>, { signal, timeout }: TaskOptions): Promise<void> {
    const histories = this.histories.get(task.job.blueprint) ?? new Map<string, History>();
    const history = histories.get(answer.worker) ?? { batches: 0 };
    this.histories.set(task.job.blueprint, histories.set(answer.worker, history));
    const turn = history.batches++ / EVERY;
    const compared = Number.isInteger(turn) ? this.compare(task, answer, turn, { signal, timeout }) : undefined;
    history.first ??= compared;
    await Promise.all([history.first, compared]);
  }

  private async compare(task: BatchTask, answer: Answer<BatchTask>, turn: number, options: TaskOptions): Promise<void> {
    const size = Math.min(task.sets, Math.max(FEWEST_SETS, Math.ceil(task.sets / PART)));
    const from = (turn * size) % (task.sets - size + 1);
    const sample = sliceOf(task, from, from + size);
    const part = (cells: Float64Array): Float64Array =>
      cells.subarray((from * cells.length) / task.sets, ((from + size) * cells.length) / task.sets);
    const { metrics, sums } = answer.result;
    const claim = { worker: answer.worker, result: { metrics: part(metrics), sums: part(sums) } };

    const second = await this.runOnOther(sample, options, answer.worker);
    // Workers of one image may all be wrong alike, so each one's first sample is run here as well.
    if (turn > 0 && second && agree(claim.result, second.result)) return;
    const truth = await this.runHere(sample, options);
    const differing = (second ? [claim, second] : [claim]).filter(({ result }) => !agree(result, truth));
    if (differing.length === 0) return;
    const names = differing.map(({ worker }) => `worker ${worker}`).join(" and ");
    const others = second && differing.length === 1 ? "another worker and this machine" : "this machine";
    const nodes = task.job.code ? ", and that your nodes depend only on their inputs and arguments" : "";
    throw new AuditError(
      `${names} gave other results than ${others} for the same sets, so the run is void; check the install and the hardware there${nodes}`,
    );
  }
}

function agree(a: Omit<BatchResult, "failures">, b: typeof a): boolean {
  return sameBytes(a.metrics, b.metrics) && sameBytes(a.sums, b.sums);
}
