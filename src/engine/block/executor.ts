import { blockArena } from "../../core/arena.js";
import type { Behaviour } from "../../core/node.js";
import { lowerBound } from "../../core/prices.js";
import { bySchedule, type Feed, rowFrom, type Schedule } from "../feed.js";
import { NodeFailure } from "../node-failure.js";
import type { Template } from "../template.js";
import { AlignedBlock } from "./aligned-block.js";
import { BatchGraph, type Supervisor } from "./batch-graph.js";
import { BlockBounds } from "./block-bounds.js";
import { allocateStorage, type Lane } from "./lane.js";
import { joinRecurrences } from "./side-by-side.js";
import { failStep, type Step } from "./step.js";
import { StorageAllocator } from "./storage-allocator.js";

/** The lanes alive at once should fit in a core's second-level cache. */
const CACHE_BYTES = 1 << 22;
const SMALLEST_BLOCK = 256;
const LARGEST_BLOCK = 4096;

export interface ExecutorOptions {
  /** The most values that a lane holds in a block. It changes the speed and never the result. */
  readonly blockSize?: number;
  readonly supervisor?: Supervisor;
  /** Cycles at which a block must start, in order. */
  readonly cuts?: readonly number[];
}

/**
 * The fast path: runs many parameter rows as one graph, a block of cycles at a time. It takes over the
 * thread's arena, so it and its nodes are usable only until the next one is made.
 */
export class BlockExecutor {
  private readonly graph: BatchGraph;
  private readonly watched: Lane[] = [];

  constructor(
    private readonly template: Template,
    private readonly options: ExecutorOptions = {},
  ) {
    blockArena.reset();
    this.graph = new BatchGraph(template, options.supervisor);
  }

  /** Adds a set. The lanes of the `watch` wires are returned, and can be read whenever `onBlock` is called. */
  add(row: ArrayLike<number>, watch: readonly number[] = []): Lane[] {
    const lanes = this.graph.add(row);
    if (watch.length === 0) return [];
    const watched = watch.map((wire) => lanes[wire]);
    this.watched.push(...watched);
    return watched;
  }

  /** `onBlock` gets the number of cycles done, and may throw to stop the run. */
  run(feeds: readonly Feed[], cycles: number, onBlock?: (done: number) => void): void {
    const { sources } = this.graph;
    const steps = joinRecurrences(this.graph.steps, this.template);
    const schedules = bySchedule(feeds);
    const allocator = new StorageAllocator(sources, steps, this.watched);
    const bounds = new BlockBounds(this.template.plan, schedules, cycles);
    const size = Math.min(this.options.blockSize ?? blockSizeFor(allocator.count), bounds.mostValues);
    const widest = Math.max(2, this.graph.widestKernel);
    const storages = Array.from({ length: allocator.count + widest + schedules.length }, () =>
      allocateStorage(blockArena, size),
    );
    allocator.bind(storages);
    const block = new AlignedBlock(storages.slice(allocator.count, allocator.count + widest));
    const clocks = storages.slice(allocator.count + widest);

    const { cuts = [] } = this.options;
    for (block.start = 0; block.start < cycles; block.start = block.end) {
      block.end = Math.min(bounds.endOfBlock(block.start, size), cuts[lowerBound(cuts, block.start + 1)] ?? cycles);
      for (const [i, [schedule, members]] of schedules.entries()) {
        const [first, last] = loadCycles(schedule, block, clocks[i].cycles);
        for (const source of members) loadSource(sources[source], feeds[source], first, last, clocks[i].cycles);
      }
      advanceAll(steps, block, this.options.supervisor);
      onBlock?.(block.end);
    }
  }

  behaviour(set: number, node: number): Behaviour {
    return this.graph.behaviour(set, node);
  }

  failure(set: number): NodeFailure | undefined {
    return this.graph.failure(set);
  }
}

// The hot loop stands apart, so that V8 compiles it once and not with all that surrounds it.
function advanceAll(steps: readonly Step[], block: AlignedBlock, watcher: Supervisor | undefined): void {
  for (let i = 0; i < steps.length; i++) advance(steps[i], block, watcher);
}

function advance(step: Step, block: AlignedBlock, watcher: Supervisor | undefined): void {
  const { inputs, outputs } = step;
  for (let i = 0; i < outputs.length; i++) outputs[i].open();
  if (step.failure) return;
  const supervisor = step.foreign ? watcher : undefined;
  try {
    for (let i = 0; i < inputs.length; i++) if (inputs[i].failure) throw inputs[i].failure;
    supervisor?.enter(step.set, step.group);
    step.runner?.run(block, inputs, outputs, step.behaviours);
  } catch (error) {
    if (!(error instanceof NodeFailure)) throw error;
    failStep(step, error);
  } finally {
    supervisor?.leave();
  }
}

function blockSizeFor(lanes: number): number {
  let size = LARGEST_BLOCK;
  while (size > SMALLEST_BLOCK && 8 * size * lanes > CACHE_BYTES) size /= 2;
  return size;
}

/** Writes the cycles of the schedule's rows in this block, and returns the range of those rows. */
function loadCycles(schedule: Schedule, { start, end }: AlignedBlock, into: Int32Array): [number, number] {
  const { cycles } = schedule;
  const [first, last] = [rowFrom(schedule, start), rowFrom(schedule, end)];
  if (cycles) into.set(cycles.subarray(first, last));
  else for (let row = first; row < last; row++) into[row - first] = row;
  return [first, last];
}

/** Nodes get a copy of each block, so none of them can reach the shared prices. */
function loadSource(lane: Lane, { values, firstRow }: Feed, first: number, last: number, cycles: Int32Array): void {
  lane.open();
  if (values instanceof BigInt64Array) lane.storage.wide.set(values.subarray(first, last));
  else lane.values.set(values.subarray(first, last));
  lane.close(Math.min(Math.max(firstRow, first), last) - first, last - first, cycles);
}
