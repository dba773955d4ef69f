import type { Catalog } from "../../core/definition.js";
import type { Supervisor } from "../../engine/block/batch-graph.js";
import type { NodeFailure } from "../../engine/circuit.js";
import { labelAt } from "../../engine/timeline/timeline.js";
import { formatTime } from "../../time/iso.js";
import { compile, type Program } from "../../trading/compile.js";
import type { Job } from "./tasks.js";

/** What a task is given by the thread that runs it. */
export interface TaskContext {
  readonly catalog: Catalog;
  readonly supervisor?: Supervisor;
  /** Called often, with the share done. It throws to cancel. */
  tick(share: number): void;
}

export function programFor({ blueprint, terms, data }: Job, catalog: Catalog, blockSize: number): Program {
  const kinds = new Map(Array.from(data, ([name, prices]) => [name, prices.kind]));
  return compile(blueprint, catalog, { terms, kinds, blockSize });
}

/** A set's failure in one line, with the time of the bar. */
export function describeFailure({ message, cycle }: NodeFailure, { timeline }: Job): string {
  const label = labelAt(timeline, cycle);
  return label === undefined ? message : `${message} (at ${formatTime(label)})`;
}
