import { MessageChannel, parentPort, threadId } from "node:worker_threads";
import { type Endpoint, wrap } from "comlink";
import { move, transferableSymbol, valueSymbol } from "piscina";
import { withItsPrices } from "../../backtest/shuffle/task.js";
import { runBatch } from "../../backtest/tasks/batch.js";
import { engineFault, type TaskContext } from "../../backtest/tasks/context.js";
import { runCscv } from "../../backtest/tasks/cscv.js";
import type { BatchResult, TraceResult } from "../../backtest/tasks/tasks.js";
import { runTraces } from "../../backtest/tasks/trace.js";
import { AuraError, InputError, messageOf, RunError } from "../../core/errors.js";
import { chunksOf } from "../../core/table.js";
import { threadCycle } from "../../core/thread-cycle.js";
import { catalogFor } from "./catalogs.js";
import { redirectLog } from "./log.js";
import type { Control, Envelope, Hello, Reply } from "./protocol.js";
import { SharedMonitor } from "./shared-monitor.js";

const REPORT_EVERY_MS = 100;

/** Opens this thread's control channel, and returns the function that runs its tasks. */
export function serve(): (envelope: Envelope) => Promise<unknown> {
  // A thread's first transfer makes V8 drop all code that reads typed arrays, so it comes before there is any.
  const empty = new ArrayBuffer(1);
  structuredClone(empty, { transfer: [empty] });

  let running: SharedMonitor | undefined;
  redirectLog(() => running);

  const { port1, port2 } = new MessageChannel();
  parentPort?.postMessage({ auraControl: port2, thread: threadId, cycle: threadCycle } satisfies Hello, [port2]);
  const control = wrap<Control>(port1 as unknown as Endpoint);

  return async ({ id, call, task, monitorWords, bans }) => {
    const monitor = new SharedMonitor(monitorWords);
    monitor.startOn(threadId);
    running = monitor;
    let reportedAt = -Infinity;
    const tick = (share: number): void => {
      if (monitor.cancelled) throw new RunError("cancelled");
      if (performance.now() - reportedAt < REPORT_EVERY_MS) return;
      reportedAt = performance.now();
      void control.report(threadId, id, share);
    };
    try {
      tick(0);
      if (task.kind === "cscv") return { result: runCscv(task, tick) } satisfies Reply<unknown>;
      const catalog = await catalogFor(task.job.code, call, monitor);
      const context: TaskContext = { catalog, monitor, bans, tick };
      const ready = withItsPrices(task);
      return byTransfer(
        ready.kind === "batch"
          ? runBatch(ready, context)
          : { thread: `${threadId}`, traces: runTraces(ready, context) },
      );
    } catch (error) {
      const message = messageOf(error instanceof AuraError ? error : engineFault(error));
      return { error: message, input: error instanceof InputError } satisfies Reply<never>;
    } finally {
      monitor.leave();
      void control.report(threadId, undefined, 0);
    }
  };
}

function byTransfer(result: BatchResult | TraceResult): unknown {
  const arrays =
    "metrics" in result
      ? [result.metrics, result.sums]
      : result.traces.flatMap(({ equity, trades, fills, signals }) => [
          ...Object.values(equity),
          ...chunksOf(trades),
          ...chunksOf(fills),
          ...signals.flatMap((it) => [it.values, it.emitted]),
        ]);
  const reply: Reply<typeof result> = { result };
  return move({
    [transferableSymbol]: arrays.map((array) => array.buffer),
    [valueSymbol]: reply,
  } as never);
}
