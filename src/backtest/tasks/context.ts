import { compile, type Program } from "../../broker/compile.js";
import { Refusal } from "../../broker/core.js";
import type { Setting } from "../../broker/node-builder.js";
import type { CycleSpan } from "../../broker/window-brokers.js";
import type { Catalog } from "../../core/definition.js";
import { messageOf, RunError } from "../../core/errors.js";
import type { NodeFailure } from "../../engine/node-failure.js";
import type { Template } from "../../engine/template.js";
import { labelAt } from "../../engine/timeline/timeline.js";
import type { Ref } from "../../graph/blueprint/types.js";
import { combinationsOf } from "../../graph/program/terms.js";
import { placeOf } from "../../strategy/user-error.js";
import { underCap } from "../../system/address-space.js";
import { formatTime } from "../../time/iso.js";
import { type Ban, Banned } from "./bans.js";
import type { Job, Task } from "./tasks.js";

/** Is told which of the user's nodes is running, and for which of the task's sets. */
export interface Monitor {
  enter(set: number, node: number): void;
  leave(): void;
  /** The executor writes the cycle that a node has reached to its first element. */
  readonly cycle: Int32Array;
}

/** What a task is given by the thread that runs it. */
export interface TaskContext {
  readonly catalog: Catalog;
  readonly monitor?: Monitor;
  readonly bans?: readonly Ban[];
  /** Called often, with the share done. It throws to cancel. */
  tick(share: number): void;
}

/** For the per-cycle Sim. */
export function programFor({ blueprint, terms, data }: Job, catalog: Catalog, batch?: Setting["batch"]): Program {
  const kinds = new Map(Array.from(data, ([name, prices]) => [name, prices.kind]));
  const barLengths = new Map(Array.from(data, ([name, prices]) => [name, prices.barLength]));
  const lacksVolume = (source: string): boolean => data.get(source)?.columns.volume === undefined;
  return compile(blueprint, catalog, { terms, kinds, barLengths, lacksVolume, batch });
}

/** For the block executor, fused to suit what a task's sets have in common. `kept` are streams to be recorded. */
export function batchProgramFor(
  { job, sets, rows }: Task,
  catalog: Catalog,
  kept: readonly Ref[] = [],
  windows?: readonly CycleSpan[],
): Program {
  const width = rows.length / sets;
  const distinct = Array.from({ length: width }, (_, column) => {
    const values = new Set<number>();
    for (let at = column; at < rows.length; at += width) values.add(rows[at]);
    return values.size;
  });
  const instances = (columns: number): number => Math.min(sets, combinationsOf(columns, distinct));
  return programFor(job, catalog, { kept, windows, instances });
}

/** A set's failure in one line, with the time of the bar. Throws if the fault is the engine's and not the set's. */
export function describeFailure(failure: NodeFailure, { timeline }: Job, { nodes }: Template): string {
  const { node, cycle, cause } = failure;
  if (!(cause instanceof Refusal) && !nodes.some(({ label, foreign }) => foreign && label === node)) {
    throw engineFault(failure);
  }
  return failureText(failure, labelAt(timeline, cause instanceof Banned ? cause.cycle : cycle));
}

/** A node's name says where to look. A script is longer, so its file and line are given. */
export function failureText({ node, message, cause }: NodeFailure, bar: bigint | undefined): string {
  const place = node === "script" ? placeOf(cause) : "";
  return `${message}${place}${bar === undefined ? "" : ` (at ${formatTime(bar)})`}`;
}

export function engineFault(cause: unknown): RunError {
  return (
    underCap(cause) ??
    new RunError(
      `Aura itself failed (${messageOf(cause)}); check that memory is not short, and that aura-sim is installed whole`,
      { cause },
    )
  );
}
