import type { Setup } from "../backtest/setup.js";
import type { TaskRunner } from "../backtest/tasks/runner.js";
import type { Subperiods } from "../backtest/tasks/subperiods.js";
import type { BatchTask } from "../backtest/tasks/tasks.js";
import type { Segment } from "../grid/sets.js";
import { type Metrics, nameMetrics } from "../metrics/metrics.js";
import type { ParamValues } from "../strategy/strategy.js";
import type { FinishedBatch } from "./open-segment.js";
import { type Layout, widthOf } from "./rows.js";

/** Everything but the sets that decides what a sweep's rows hold. */
export interface RowSource {
  readonly setup: Setup;
  /** Its metrics are some or all of the setup's. */
  readonly layout: Layout;
  readonly subperiods?: Subperiods;
  readonly blockSize?: number;
}

/** Runs the sets at some positions of a segment, which are all of one variant. */
export async function computeBatch(
  { setup, layout, subperiods, blockSize }: RowSource,
  segment: Segment,
  positions: Int32Array,
  runner: TaskRunner,
  onProgress?: (share: number) => void,
): Promise<FinishedBatch> {
  const rows = gather(segment.rows, setup.grid.width, positions);
  const job = setup.job(segment.variants[positions[0]]);
  const task: BatchTask = { kind: "batch", job, sets: positions.length, rows, blockSize, subperiods };
  const { metrics, sums, failures } = await runner.run(task, { onProgress });
  runner.signal.throwIfAborted();
  const cells = wholeRows(setup, layout, rows, metrics);
  return { segment: segment.first, positions, cells, sums: subperiods && sums, failures };
}

/** One set's metrics, from a batch of its own. */
export async function metricsOf(setup: Setup, params: ParamValues, runner: TaskRunner): Promise<Metrics> {
  const { metrics } = await runner.run({ kind: "batch", ...setup.alone(params) });
  return nameMetrics(setup.metrics, metrics);
}

/** Some of a table's rows, each of `width` numbers. */
export function gather(rows: Float64Array, width: number, positions: Int32Array): Float64Array {
  const picked = new Float64Array(positions.length * width);
  for (let set = 0; set < positions.length; set++) {
    for (let i = 0; i < width; i++) picked[set * width + i] = rows[positions[set] * width + i];
  }
  return picked;
}

/** Each set's parameters, without the derived ones, and then those of its metrics that the layout has. */
export function wholeRows(setup: Setup, layout: Layout, rows: Float64Array, metrics: Float64Array): Float64Array {
  const [params, measured, { width }] = [layout.params.length, setup.metrics.length, setup.grid];
  const places = Int32Array.from(layout.metrics, (name) => setup.metrics.indexOf(name));
  const sets = metrics.length / measured;
  const cells = new Float64Array(sets * widthOf(layout));
  for (let set = 0, at = 0; set < sets; set++) {
    for (let i = 0; i < params; i++) cells[at++] = rows[set * width + i];
    for (let i = 0; i < places.length; i++) cells[at++] = metrics[set * measured + places[i]];
  }
  return cells;
}
