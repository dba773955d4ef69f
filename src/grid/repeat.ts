import { setImmediate } from "node:timers/promises";

const SLICE_MILLIS = 20;
/** Reading the clock costs about as much as a quick step. */
const MOST_UNTIMED_STEPS = 1024;

/** Calls `step` until it gives false. The event loop gets a turn now and then, so that an abort is heard. */
export async function repeat(step: () => boolean, signal: AbortSignal | undefined): Promise<void> {
  for (;;) {
    signal?.throwIfAborted();
    if (!repeatForSlice(step)) return;
    await setImmediate();
  }
}

function repeatForSlice(step: () => boolean): boolean {
  const until = performance.now() + SLICE_MILLIS;
  for (let steps = 1; performance.now() < until; steps = Math.min(2 * steps, MOST_UNTIMED_STEPS))
    for (let i = 0; i < steps; i++) if (!step()) return false;
  return true;
}
