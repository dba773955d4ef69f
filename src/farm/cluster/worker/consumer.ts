import { isRefusal } from "../wire/link.js";
import type { WorkerQueue } from "../wire/queue.js";

/**
 * Takes jobs from a queue. BullMQ's own consumer stops for good if, for one, its first connection fails, so it is
 * replaced whenever it leaves jobs waiting that there is room for. Jobs that are running go on.
 */
export class Consumer {
  private current: ReturnType<WorkerQueue["consume"]>;
  private refusal: Error | undefined;
  private running = 0;
  private started = false;
  private neglected = false;
  private closed = false;

  constructor(
    private readonly queue: WorkerQueue,
    private readonly room: number,
    private readonly work: (data: unknown) => Promise<void>,
  ) {
    this.current = this.open();
  }

  /** Call it at each beat. It throws whatever Redis has refused BullMQ since the last. */
  async check(): Promise<void> {
    const neglected = (await this.queue.waiting()) > 0 && this.running < this.room && !this.started;
    const { refusal } = this;
    const stuck = neglected && this.neglected;
    [this.refusal, this.started, this.neglected] = [undefined, false, neglected && !stuck];
    if ((stuck || refusal) && !this.closed) {
      this.current.close(true).catch(() => {});
      this.current = this.open();
    }
    if (refusal) throw refusal;
  }

  close(): Promise<void> {
    this.closed = true;
    return this.current.close(true);
  }

  private open(): Consumer["current"] {
    const take = async (data: unknown): Promise<void> => {
      this.started = true;
      this.running++;
      await this.work(data).finally(() => this.running--);
    };
    return this.queue.consume(this.room, take, (error) => {
      if (isRefusal(error)) this.refusal = error;
    });
  }
}
