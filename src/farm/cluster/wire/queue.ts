import { Queue, Worker } from "bullmq";
import type { Redis } from "ioredis";
import { BEAT_MS, KEYS } from "./keys.js";
import type { Slip } from "./orders.js";

/** The version check would print advice to the console. */
const SHARED = { prefix: KEYS.queue.prefix, skipVersionCheck: true, skipWaitingForReady: true };

/**
 * One worker's BullMQ queue. Each has its own because a coordinator must choose who runs what: users' nodes
 * go only to those who have them, and a second opinion to someone else.
 */
export class WorkerQueue {
  private readonly queue: Queue<Slip>;

  constructor(
    private readonly redis: Redis,
    private readonly worker: string,
  ) {
    const defaultJobOptions = { removeOnComplete: true, removeOnFail: true };
    this.queue = new Queue(worker, { ...SHARED, connection: redis, skipMetasUpdate: true, defaultJobOptions });
    this.queue.on("error", () => {});
  }

  /** Adding a slip that is there already does nothing. */
  async add(slip: Slip): Promise<void> {
    await this.queue.add("task", slip, { jobId: jobIdOf(slip) });
    await this.renew(slip);
  }

  /** Whether the job still waits or runs. Asking keeps it from expiring. */
  async holds(slip: Pick<Slip, "session" | "ticket">): Promise<boolean> {
    const [state] = await Promise.all([this.queue.getJobState(jobIdOf(slip)), this.renew(slip)]);
    return state === "waiting" || state === "active";
  }

  /** BullMQ's keys never expire by themselves, and would outlast a killed worker. */
  renew(...jobs: Pick<Slip, "session" | "ticket">[]): Promise<unknown> {
    const { meta, id, events, wait, active, marker, stalled } = this.queue.keys;
    const keys = [
      meta,
      id,
      events,
      wait,
      active,
      marker,
      stalled,
      ...jobs.map((job) => this.queue.toKey(jobIdOf(job))),
    ];
    return this.redis.pipeline(keys.map((key) => ["pexpire", key, KEYS.queue.life])).exec();
  }

  consume(
    concurrency: number,
    work: (data: unknown) => Promise<void>,
    onError: (error: Error) => void,
  ): Pick<Worker, "close"> {
    const consumer = new Worker(this.worker, (job) => work(job.data), {
      ...SHARED,
      connection: this.redis,
      concurrency,
      lockDuration: 10 * BEAT_MS,
      stalledInterval: 5 * BEAT_MS,
      drainDelay: 1,
      runRetryDelay: BEAT_MS / 2,
    });
    return consumer.on("error", onError);
  }

  waiting(): Promise<number> {
    return this.queue.getWaitingCount();
  }

  /** Deletes the queue with its jobs. */
  destroy(): Promise<void> {
    return this.queue.obliterate({ force: true });
  }

  close(): Promise<void> {
    return this.queue.close();
  }
}

function jobIdOf({ session, ticket }: Pick<Slip, "session" | "ticket">): string {
  return `${session}-${ticket}`;
}
