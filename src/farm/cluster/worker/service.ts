import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import type { Redis } from "ioredis";
import * as v from "valibot";
import { messageOf } from "../../../core/errors.js";
import { Pool } from "../../pool/pool.js";
import type { RunningWorker, WorkerOptions } from "../start-worker.js";
import { addressOf, connect, hangUp, refusal } from "../wire/connection.js";
import { BEAT_MS } from "../wire/keys.js";
import { Slip } from "../wire/orders.js";
import { WorkerQueue } from "../wire/queue.js";
import { announce, ENGINE, type Member, withdraw } from "../wire/roster.js";
import { Errand } from "./errand.js";
import { Modules } from "./modules.js";
import { Workshop } from "./workshop.js";

/** A worker: it keeps itself on the roster, and runs what comes to its queue on a pool of its own. */
export class Service implements RunningWorker {
  readonly name = `${hostname()}:${process.pid}`;
  private readonly member: Member;
  private readonly workshop: Workshop;
  private readonly queue: WorkerQueue;
  private readonly consumer: ReturnType<WorkerQueue["consume"]>;
  private readonly errands = new Set<Errand>();
  private readonly heart: NodeJS.Timeout;
  /** What was wrong at the last beat, so that it is said once. */
  private trouble: string | undefined;

  private constructor(
    private readonly redis: Redis,
    private readonly pool: Pool,
    modules: Modules,
    private readonly onNote: (note: string) => void,
  ) {
    const id = randomBytes(6).toString("hex");
    this.member = { id, name: this.name, engine: ENGINE, threads: pool.workers, modules: modules.hashes };
    this.workshop = new Workshop(pool, modules);
    this.queue = new WorkerQueue(redis, id);
    // The next task is unpacked while the last one runs.
    this.consumer = this.queue.consume(2 * pool.workers, (data) => this.take(data));
    this.heart = setInterval(() => void this.beat(), BEAT_MS);
    redis.on("ready", () => void this.beat());
  }

  static async start({ redis: url, workers, nodes = [], onNote = () => {} }: WorkerOptions): Promise<Service> {
    const modules = new Modules(nodes);
    const pool = new Pool({ workers });
    const redis = await connect(url).catch(async (error) => {
      await pool.close();
      throw error;
    });
    const service = new Service(redis, pool, modules, onNote);
    await announce(redis, service.member).catch(async (error) => {
      await service.close();
      throw refusal(redis, error);
    });
    onNote(`worker ${service.name} is ready on Redis at ${addressOf(redis)}; threads: ${pool.workers}`);
    return service;
  }

  async close(): Promise<void> {
    clearInterval(this.heart);
    for (const errand of this.errands) errand.drop();
    const stopped = this.consumer.close(true);
    await hangUp(this.redis, () => [withdraw(this.redis, this.member.id), stopped.then(() => this.queue.destroy())]);
    await this.pool.close();
  }

  private async take(data: unknown): Promise<void> {
    if (!v.is(Slip, data)) return this.onNote("dropped a job that is not one of Aura's");
    const errand = new Errand(this.redis, this.member.id, data);
    this.errands.add(errand);
    try {
      await Promise.all([errand.run(this.workshop), this.queue.renew(data)]);
    } catch (error) {
      this.onNote(`a job failed: ${messageOf(error)}`);
    } finally {
      this.errands.delete(errand);
    }
  }

  private async beat(): Promise<void> {
    const { redis } = this;
    let trouble: string | undefined;
    if (redis.status === "ready") {
      const reports = Array.from(this.errands, (errand) => errand.report());
      await Promise.all([announce(redis, this.member), this.queue.renew(), ...reports]).catch((error) => {
        trouble = refusal(redis, error).message;
      });
    } else trouble = `Redis at ${addressOf(redis)} is away; waiting for it`;
    if (trouble !== this.trouble) this.onNote(trouble ?? `Redis at ${addressOf(redis)} is back`);
    this.trouble = trouble;
  }
}
