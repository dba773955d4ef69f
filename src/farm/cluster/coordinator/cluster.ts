import { once } from "node:events";
import { availableParallelism } from "node:os";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { BatchTask, Farm, FarmTask, ResultOf, TaskOptions } from "../../../backtest/tasks/tasks.js";
import { codeOf } from "../../../backtest/tasks/tasks.js";
import { RunError } from "../../../core/errors.js";
import type { Code } from "../../../strategy/code.js";
import type { FarmOptions } from "../../options.js";
import { Pool } from "../../pool/pool.js";
import { Connection, isRefusal } from "../protocol/connection.js";
import { ENGINE } from "../protocol/queues.js";
import { CrossCheck } from "./cross-check.js";
import { type Answer, TaskQueue } from "./task-queue.js";

const REFRESH_MS = 250;
/** How long the first worker has to join a queue. */
const JOIN_MS = 4000;
/** Trouble that is over sooner than this is not worth a note. */
const QUIET_SECONDS = 2;
/** Joins a thread's number to its worker's name. */
const OF_WORKER = " of worker ";

/** The workers on a Redis server, as a farm. */
export class Cluster implements Farm {
  /** By the hash of the code that their tasks need. Every worker joins the one that needs none. */
  private readonly queues = new Map<string | undefined, { queue: TaskQueue; joined: Promise<void> }>();
  private readonly stopped = new AbortController();
  private readonly watchdog = setInterval(() => this.watch(), 1000);
  private readonly crossCheck = new CrossCheck(this.runRemotely.bind(this), this.runHere.bind(this));
  private readonly verifiedHere = new Set<string>();
  private pool: Pool | undefined;
  private redisAnswered = false;
  private stuckSeconds = 0;

  private constructor(
    private readonly redis: Connection,
    private readonly options: FarmOptions,
  ) {}

  static async join(url: string, options: FarmOptions): Promise<Cluster> {
    const cluster = new Cluster(await Connection.open(url), options);
    const joined = cluster.unlessStopped(options.signal, () => cluster.queueFor(undefined));
    await joined.catch((error) => cluster.close().then(() => Promise.reject(error)));
    return cluster;
  }

  get workers(): number {
    const able = this.queues.get(undefined)?.queue.able() ?? [];
    return able.reduce((sum, { threads }) => sum + threads, 0) || 1;
  }

  async run<T extends FarmTask>(task: T, options: TaskOptions = {}): Promise<ResultOf<T>> {
    const except = options.avoid?.split(OF_WORKER)[1];
    // Workers of one image may all be wrong alike, so the first second opinion on each is this machine's.
    const isFirst = except !== undefined && this.verifiedHere.size < this.verifiedHere.add(except).size;
    const answer = isFirst ? undefined : await this.runRemotely(task, options, except);
    if (!answer) return this.runHere(task, options);
    if (task.kind === "batch") await this.crossCheck.check(task, answer as Answer<BatchTask>, options);
    const { result, worker } = answer;
    return "thread" in result ? { ...result, thread: result.thread + OF_WORKER + worker } : result;
  }

  async close(): Promise<void> {
    clearInterval(this.watchdog);
    this.stopped.abort(new RunError("the cluster is closed; connect again"));
    const destroyed = Promise.allSettled(Array.from(this.queues.values(), ({ queue }) => queue.destroy()));
    await Promise.all([this.redis.close(destroyed), this.pool?.close()]);
  }

  /** This machine's threads only check the workers. */
  private runHere<T extends FarmTask>(task: T, options: TaskOptions): Promise<ResultOf<T>> {
    this.pool ??= new Pool({ workers: this.options.workers ?? Math.min(availableParallelism(), this.workers) });
    return this.pool.run(task, options);
  }

  private runRemotely<T extends FarmTask>(task: T, options: TaskOptions, except?: string) {
    return this.unlessStopped(options.signal, async (signal) => {
      const queue = await this.queueFor(codeOf(task));
      return queue.run(task, { ...options, signal }, except);
    });
  }

  /** Commands wait for as long as Redis is away, so cancelling and giving up must not wait for `work`. */
  private async unlessStopped<R>(own: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<R>): Promise<R> {
    const signal = AbortSignal.any([this.stopped.signal, ...(own ? [own] : [])]);
    signal.throwIfAborted();
    const done = new AbortController();
    const aborted = once(signal, "abort", { signal: done.signal }).then(() => Promise.reject(signal.reason));
    const working = work(signal).catch((error) => Promise.reject(this.explain(error)));
    return Promise.race([working, aborted]).finally(() => done.abort());
  }

  private async queueFor(code: Code | undefined): Promise<TaskQueue> {
    const queue = this.queues.get(code?.hash)?.queue ?? new TaskQueue(this.redis, code, this.fail);
    const joined = this.queues.get(code?.hash)?.joined ?? this.open(queue);
    this.queues.set(code?.hash, { queue, joined });
    return joined.then(() => queue);
  }

  /** Refuses within seconds if no worker joins. One that joined and left is waited for longer, by `watch`. */
  private async open(queue: TaskQueue): Promise<void> {
    this.keepFresh(queue).catch(this.fail);
    for (let waited = 0; queue.able().length === 0; waited += 10) {
      if (waited >= JOIN_MS) throw new RunError(this.explainNoWorker(queue));
      await sleep(10, undefined, { ref: false });
    }
  }

  private async keepFresh(queue: TaskQueue): Promise<void> {
    const note = (text: string): unknown => queue.code ?? this.options.onNote?.(text);
    for (; !this.stopped.signal.aborted; await sleep(REFRESH_MS, undefined, { ref: false })) {
      const before = new Map(queue.workers.map(({ name, able }) => [name, able]));
      await queue.refresh();
      this.redisAnswered = true;
      for (const { name, able, engine } of queue.workers)
        if (!before.delete(name) && !able) note(`worker ${name} is refused: it runs ${engine}, and this is ${ENGINE}`);
      for (const [name, able] of before) if (able) note(`worker ${name} has gone; its tasks go to others`);
    }
  }

  private readonly explain = (error: unknown): unknown => (isRefusal(error) ? this.redis.explain(error) : error);
  private readonly fail = (error: unknown): void => this.stopped.abort(this.explain(error));

  private explainNoWorker({ workers, code }: TaskQueue): string {
    const where = `on Redis at ${this.redis.address}`;
    const nodes = (code?.modules ?? []).map((path) => ` --nodes ${basename(path)}`).join("");
    const start = `run aura worker --redis URL${nodes} on each machine`;
    if (workers.some(({ engine }) => engine === ENGINE))
      return `no worker ${where} has your nodes, byte for byte with the files they import; copy them over, and ${start}`;
    if (workers.length > 0) return `no worker ${where} runs ${ENGINE}; install the same aura-sim everywhere`;
    return `there is no worker ${where}; ${start}`;
  }

  /** Says when work cannot go on, and gives up if that lasts. */
  private watch(): void {
    const { patience = 60, onNote } = this.options;
    const unserved = [...this.queues.values()].find(({ queue }) => queue.pending.size > 0 && queue.able().length === 0);
    const silence = `Redis at ${this.redis.address} does not answer; check it and the network`;
    const trouble =
      this.redis.outage ?? (this.redisAnswered ? unserved && this.explainNoWorker(unserved.queue) : silence);
    this.redisAnswered = false;
    this.stuckSeconds = trouble ? this.stuckSeconds + 1 : 0;
    if (this.stuckSeconds < QUIET_SECONDS) return;
    if (this.stuckSeconds > patience) this.fail(new RunError(`gave up after ${patience} s: ${trouble}`));
    else if (this.stuckSeconds === QUIET_SECONDS) onNote?.(`waiting up to ${patience} s: ${trouble}`);
  }
}
