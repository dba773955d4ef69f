import { BlockExecutor, LARGEST_BLOCK } from "../../engine/block/executor.js";
import { NodeFailure } from "../../engine/circuit.js";
import { Player } from "../../engine/player.js";
import { createSim } from "../../engine/template.js";
import type { Broker } from "../../trading/broker.js";
import type { Program } from "../../trading/compile.js";
import { feedsFor } from "../../trading/feeds.js";
import { describeFailure, programFor, type TaskContext } from "./context.js";
import { AccountRecorder, failedTrace, SignalRecorder } from "./recorder.js";
import { rowOf, type Trace, type TraceTask } from "./tasks.js";

/** The Sim looks up from its work this often. */
const SLICE = 4096;

export function runTraces(task: TraceTask, context: TaskContext): Trace[] {
  if (task.executor === "block") return traceOnBlocks(task, context);
  return Array.from({ length: task.sets }, (_, set) => {
    const slices = traceOnSim(task, set, context);
    for (let slice = slices.next(); ; slice = slices.next()) if (slice.done) return slice.value;
  });
}

/** Runs one set on the per-cycle Sim, pausing between slices so that a caller's event loop can turn. */
export function* traceOnSim(
  task: TraceTask,
  set: number,
  { catalog, supervisor, tick }: TaskContext,
): Generator<void, Trace> {
  const { job } = task;
  const { cycles } = job.timeline;
  const program = programFor(job, catalog, 0);
  const watcher = job.code && supervisor;
  const verdict = watcher?.verdict(set, WHOLE_GRAPH);
  if (verdict !== undefined) return failedTrace(`a node ${verdict}`);
  try {
    watcher?.enter(set, WHOLE_GRAPH);
    const { sim, behaviours } = createSim(program.template, rowOf(task, set));
    const books = recordAccount(task, behaviours[program.broker] as Broker);
    const taps = tapsOf(task, program).map(({ wire, recorder }) => ({ column: sim.column(wire), recorder }));
    const onCycle = (cycle: number): void => {
      for (let i = 0; i < taps.length; i++) taps[i].recorder.fromColumn(taps[i].column, cycle);
    };
    const player = new Player(sim, feedsFor(program.intakes, job.timeline));
    while (sim.cycle < cycles) {
      watcher?.enter(set, WHOLE_GRAPH);
      player.playTo(Math.min(sim.cycle + SLICE, cycles), taps.length > 0 ? onCycle : undefined);
      tick((set + sim.cycle / cycles) / task.sets);
      yield;
    }
    return books.finish(taps.map(({ recorder }) => recorder.finish()));
  } catch (error) {
    if (error instanceof NodeFailure) return failedTrace(describeFailure(error, job));
    throw error;
  } finally {
    watcher?.leave();
  }
}

/** The Sim is watched as a whole, in place of a group of the plan. */
const WHOLE_GRAPH = -1;

function traceOnBlocks(task: TraceTask, { catalog, supervisor, tick }: TaskContext): Trace[] {
  const { job, blockSize } = task;
  const { cycles } = job.timeline;
  const program = programFor(job, catalog, blockSize ?? LARGEST_BLOCK);
  const executor = new BlockExecutor(program.template, { blockSize, supervisor });
  const sets = Array.from({ length: task.sets }, (_, set) => {
    const taps = tapsOf(task, program);
    const lanes = executor.add(
      rowOf(task, set),
      taps.map((tap) => tap.wire),
    );
    const books = executor.failure(set)
      ? undefined
      : recordAccount(task, executor.behaviour(set, program.broker) as Broker);
    return { taps, lanes, books };
  });
  executor.run(feedsFor(program.intakes, job.timeline), cycles, (done) => {
    for (const { taps, lanes } of sets) for (const [i, lane] of lanes.entries()) taps[i].recorder.fromLane(lane);
    tick(done / cycles);
  });
  return sets.map(({ taps, books }, set) => {
    const failure = executor.failure(set);
    if (failure) return failedTrace(describeFailure(failure, job));
    return (books as AccountRecorder).finish(taps.map(({ recorder }) => recorder.finish()));
  });
}

function recordAccount({ job, detail }: TraceTask, broker: Broker): AccountRecorder {
  return new AccountRecorder(broker, job.terms.cash, detail === "days" ? 0 : job.timeline.cycles - job.timeline.start);
}

function tapsOf(
  { job, detail }: TraceTask,
  { template, plots }: Program,
): { wire: number; recorder: SignalRecorder }[] {
  const { wires, nodes, groups } = template.plan;
  const written = groups.flat().filter((node) => node < job.blueprint.nodes.length);
  const everyNode = written.flatMap((node) => nodes[node].outputs.map((wire) => [wires[wire].label, wire] as const));
  const wanted = { days: [], plots: [...plots], nodes: everyNode }[detail];
  return wanted.map(([label, wire]) => ({
    wire,
    recorder: new SignalRecorder(label, wires[wire].kind, job.timeline.cycles),
  }));
}
