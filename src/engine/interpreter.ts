import { Column } from "../core/column.js";
import type { Clock } from "../core/ctx.js";
import { Worklist } from "../core/worklist.js";
import type { Plan } from "../graph/plan.js";
import { NodeFailure } from "./node-failure.js";
import { type Instance, ScheduledNode, type Worklists } from "./scheduled-node.js";

/**
 * Nodes joined by columns and stepped a cycle at a time. This is what a graph means: the Sim interprets the
 * whole graph, and the block executor each loop and each node that has no kernel.
 *
 * An emission puts its readers on a worklist, so a cycle visits only the nodes that have a fresh input.
 */
export class Interpreter implements Clock, Worklists {
  /** The cycle now running, or about to. */
  cycle = 0;
  /** Whether the next cycle must be stepped even if nothing arrives in it. */
  due = false;
  /** In running order. */
  readonly nodes: readonly ScheduledNode[];
  /** By wire: every one that a member reads or writes, and the `extra` ones. */
  private readonly columns = new Map<number, Column>();
  readonly toEvaluate: Worklist;
  readonly toFinish: Worklist;

  constructor(plan: Plan, members: readonly number[], instances: readonly Instance[], extra: readonly number[] = []) {
    const depths = new Map(extra.map((wire) => [wire, 1]));
    members.forEach((node, member) => {
      const { inputs, outputs } = plan.nodes[node];
      for (const wire of outputs) depths.set(wire, depths.get(wire) ?? 1);
      for (const [slot, wire] of inputs.entries()) {
        depths.set(wire, Math.max(depths.get(wire) ?? 0, instances[member].lookbacks[slot]));
      }
    });
    for (const [wire, depth] of depths) this.columns.set(wire, Column.withCapacity(plan.wires[wire].kind, depth));

    this.toEvaluate = new Worklist(members.length);
    this.toFinish = new Worklist(members.length);
    const columns = (wires: readonly number[]): Column[] => wires.map((wire) => this.column(wire));
    this.nodes = members.map((node, position) => {
      const planned = plan.nodes[node];
      const wiring = { inputs: columns(planned.inputs), outputs: columns(planned.outputs) };
      return new ScheduledNode(instances[position], planned, wiring, this, this, position);
    });
    for (const [position, node] of this.nodes.entries()) if (node.due) this.visitNextCycle(position);
  }

  column(wire: number): Column {
    return this.columns.get(wire) as Column;
  }

  /** Runs the current cycle, once its inputs have been pushed and published. */
  step(): void {
    const { nodes, toEvaluate, toFinish } = this;
    let node = nodes[0];
    this.due = false;
    try {
      for (let at = toEvaluate.take(); at >= 0; at = toEvaluate.take()) {
        node = nodes[at];
        if (!node.fires()) continue;
        node.evaluate.call(node.behaviour, node.ctx);
        node.ctx.notifyReaders();
        if (node.hasAfter) toFinish.add(at);
      }
      for (let at = toFinish.take(); at >= 0; at = toFinish.take()) {
        node = nodes[at];
        node.finish();
        if (node.due) this.visitNextCycle(at);
      }
    } catch (error) {
      throw new NodeFailure(node.label, this.cycle, error);
    }
  }

  private visitNextCycle(position: number): void {
    this.toEvaluate.add(position);
    this.due = true;
  }
}
