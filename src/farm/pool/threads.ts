import { createRequire } from "node:module";
import { type MessagePort, SHARE_ENV, workerData } from "node:worker_threads";
import { type Endpoint, expose } from "comlink";
import { Piscina, queueOptionsSymbol } from "piscina";
import type { Ban } from "../../backtest/tasks/bans.js";
import { codeOf, type FarmTask, type ResultOf, type TaskOptions } from "../../backtest/tasks/tasks.js";
import { InputError, messageOf, RunError } from "../../core/errors.js";
import { checkRoomForThreads } from "../../system/address-space.js";
import type { Control, Envelope, Hello, Reply } from "./protocol.js";
import { SharedMonitor } from "./shared-monitor.js";

const DEFAULT_TIMEOUT_SECONDS = 10;
/** Loading compiles, so it gets this long even where a call of a node gets less. */
const LOAD_SECONDS = 5;
const WATCH_EVERY_MS = 100;
/** How long a cancelled task has to notice before its thread is ended. */
const GRACE_MS = 500;
const HEAP_MB = 2048;
/** With Node 24's larger default, a full heap ends the process and not just the thread. */
const YOUNG_HEAP_MB = 48;
/** V8 ends the whole process if one array passes about a gigabyte, so a call that takes this much is ended first. */
const CALL_BYTES = 384 << 20;
const MARK = "aura-worker";

/** A thread died, or was ended because a node hung. */
export class WorkerLost extends RunError {
  constructor(
    reason: string,
    readonly kind: "hang" | "crash" | "memory",
    readonly active: SharedMonitor["active"],
    readonly cycle = -1,
  ) {
    super(reason);
  }
}

export interface WorkerStatus {
  readonly thread: number;
  readonly busy: boolean;
  /** How much of its task it has done. */
  readonly share: number;
}

/** Piscina's threads, with a control channel to each and a watchdog over each task. It tries a task once. */
export class Threads {
  readonly statuses = new Map<number, WorkerStatus>();
  private readonly piscina: Piscina;
  private readonly ports = new Set<MessagePort>();
  private readonly listeners = new Map<number, TaskOptions["onProgress"]>();
  /** A dead thread's stays, since it says where the thread died. */
  private readonly cycles = new Map<number, Int32Array>();
  private nextId = 0;
  private closed = false;

  constructor(count: number) {
    if (workerData === MARK) {
      throw new InputError(
        "a module that defines nodes started a run while a worker loaded it; move the nodes into a module of their own",
      );
    }
    checkRoomForThreads(count);
    this.piscina = new Piscina({
      filename: createRequire(import.meta.url).resolve("#worker"),
      minThreads: count,
      maxThreads: count,
      workerData: MARK,
      // The default freezes an idle worker's other ports, the control channel among them.
      atomics: "disabled",
      // The parent's flags, such as --import or --input-type, are for its own entry point.
      execArgv: [],
      // A copy would keep the values that the variables had when the pool was made.
      env: SHARE_ENV,
      recordTiming: false,
      resourceLimits: { maxOldGenerationSizeMb: HEAP_MB, maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
      loadBalancer: (task, workers) => {
        const { avoid } = (task[queueOptionsSymbol] ?? {}) as TaskOptions;
        return workers.find((worker) => worker.currentUsage === 0 && `${worker.id}` !== avoid) ?? null;
      },
    });
    // A thread that dies while idle is replaced, and no task is affected.
    this.piscina.on("error", () => {});
    this.piscina.on("message", (message) => message?.auraControl && this.listen(message));
  }

  async attempt<T extends FarmTask>(task: T, bans: readonly Ban[], options: TaskOptions): Promise<ResultOf<T>> {
    const { signal, avoid, call, timeout = DEFAULT_TIMEOUT_SECONDS } = options;
    signal?.throwIfAborted();
    if (this.closed) throw new RunError("the pool is closed; make a new one");
    const id = this.nextId++;
    const monitor = new SharedMonitor();
    const kill = new AbortController();
    const envelope: Envelope<T> = { id, call, task, monitorWords: monitor.words, bans };
    const running = this.piscina.run({ ...envelope, [queueOptionsSymbol]: { avoid } }, { signal: kill.signal });
    const watchdog = codeOf(task) ? watch(monitor, this.cycles, timeout, kill) : undefined;
    const cancel = (): void => {
      monitor.cancel();
      const grace = setTimeout(() => kill.abort(), GRACE_MS).unref();
      running.catch(() => {}).then(() => clearTimeout(grace));
    };
    signal?.addEventListener("abort", cancel);
    // Comlink would hand a listener's error to the worker, where it would pass for a crash.
    const listenerFailed = new AbortController();
    const throwIfStopped = (): void => {
      signal?.throwIfAborted();
      listenerFailed.signal.throwIfAborted();
    };
    this.listeners.set(id, (share) => {
      try {
        options.onProgress?.(share);
      } catch (error) {
        listenerFailed.abort(error);
        cancel();
      }
    });

    let reply: Reply<ResultOf<T>>;
    try {
      reply = await running;
    } catch (error) {
      throwIfStopped();
      if (this.closed) throw new RunError("the pool was closed while it still had work");
      if (kill.signal.reason instanceof WorkerLost) throw kill.signal.reason;
      const full = (error as NodeJS.ErrnoException | undefined)?.code === "ERR_WORKER_OUT_OF_MEMORY";
      const reason = full ? "ran out of memory" : `crashed its worker (${messageOf(error)})`;
      throw new WorkerLost(reason, full ? "memory" : "crash", monitor.active, monitor.reached(this.cycles));
    } finally {
      clearInterval(watchdog);
      signal?.removeEventListener("abort", cancel);
      this.listeners.delete(id);
    }
    throwIfStopped();
    if ("error" in reply) throw reply.input ? new InputError(reply.error) : new RunError(reply.error);
    return reply.result;
  }

  async close(): Promise<void> {
    if (this.closed) return;
    this.closed = true;
    for (const port of this.ports) port.close();
    await this.piscina.destroy();
  }

  private listen({ auraControl: port, thread: owner, cycle }: Hello): void {
    this.cycles.set(owner, cycle);
    const control: Control = {
      report: (thread, task, share) => {
        this.statuses.set(thread, { thread, busy: task !== undefined, share });
        if (task !== undefined) this.listeners.get(task)?.(share);
      },
    };
    expose(control, port as unknown as Endpoint);
    port.unref();
    this.ports.add(port);
    port.once("close", () => {
      this.ports.delete(port);
      this.statuses.delete(owner);
    });
  }
}

/** Counts its own ticks and not the clock, so that a suspended process is not taken for a hung node. */
function watch(
  monitor: SharedMonitor,
  cycles: ReadonlyMap<number, Int32Array>,
  seconds: number,
  kill: AbortController,
): NodeJS.Timeout {
  let last = "";
  let silentMs = 0;
  let memoryThen = 0;
  return setInterval(() => {
    const { active, printing } = monitor;
    const step = monitor.step(cycles);
    if (!active || step !== last) silentMs = 0;
    else if (!printing) silentMs += WATCH_EVERY_MS;
    last = step;
    const memory = process.memoryUsage.rss();
    // The least, since a thread that was just ended may still be giving its memory back.
    memoryThen = silentMs === 0 ? memory : Math.min(memoryThen, memory);
    const cycle = monitor.reached(cycles);
    if (memory - memoryThen > CALL_BYTES) kill.abort(new WorkerLost("ran out of memory", "memory", active, cycle));
    const limit = active === "loading" ? Math.max(seconds, LOAD_SECONDS) : seconds;
    if (silentMs < 1000 * limit) return;
    // It is stored and sent between machines, so it must read well to the command and the library alike.
    const reason = `did not return within ${limit} s, and was stopped; if it is only slow, raise the timeout`;
    kill.abort(new WorkerLost(reason, "hang", active, cycle));
  }, WATCH_EVERY_MS);
}
