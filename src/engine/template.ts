import type { ArgValue } from "../core/definition.js";
import type { Behaviour } from "../core/node.js";
import type { Graph, GraphNode, Plan } from "../graph/plan.js";
import type { Callee, Fixed } from "../graph/program/terms.js";
import { NodeFailure } from "./node-failure.js";
import type { Instance } from "./scheduled-node.js";
import { Sim } from "./sim.js";

/** An argument, or how a parameter row gives it. */
export type Arg = ArgValue | Fixed;

/** A node with its parameters still open. */
export interface NodeTemplate extends GraphNode, Callee {
  readonly args: readonly Arg[];
  /** How many sets' instances its kernel can run at once. */
  readonly sideBySide?: number;
}

/** A checked graph, generic in its parameters: what both executors start from. */
export interface Template extends Graph<NodeTemplate> {
  readonly plan: Plan;
}

/** What it takes to make a node's behaviour. */
export type Maker = Pick<NodeTemplate, "label" | "args" | "create" | "foreign">;

export function argsOf({ args }: Maker, row: ArrayLike<number>): ArgValue[] {
  return args.map((arg) => (typeof arg === "object" ? arg.valueIn(row) : arg));
}

export function createBehaviour(node: Maker, args: ArgValue[]): Behaviour {
  try {
    const behaviour = node.create(...args);
    if (typeof behaviour?.eval !== "function") throw new TypeError("create must return an object with an eval method");
    if (node.foreign && isAsync(behaviour)) throw new TypeError("a node cannot be async, since a cycle does not wait");
    return behaviour;
  } catch (error) {
    throw new NodeFailure(node.label, -1, error);
  }
}

export function isAsync({ eval: evaluate, kernel, after }: Behaviour): boolean {
  return [evaluate, kernel, after].some((method) => method?.constructor.name === "AsyncFunction");
}

export function toInstance(node: NodeTemplate, args: ArgValue[], behaviour: Behaviour): Instance {
  const depth = node.lookback?.(...args);
  return { label: node.label, behaviour, lookbacks: node.schema.inputs.map((input) => depth ?? input.lookback) };
}

/** The per-cycle Sim of one parameter row, and its nodes' behaviours. */
export function createSim(template: Template, row: ArrayLike<number>): { sim: Sim; behaviours: Behaviour[] } {
  const instances = template.nodes.map((node) => {
    const args = argsOf(node, row);
    return toInstance(node, args, createBehaviour(node, args));
  });
  return {
    sim: new Sim(template.plan, instances, template.sources.length),
    behaviours: instances.map((instance) => instance.behaviour),
  };
}
