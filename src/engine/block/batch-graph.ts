import type { Behaviour } from "../../core/node.js";
import { Circuit, NodeFailure } from "../circuit.js";
import { argsOf, createBehaviour, type Template, toInstance } from "../template.js";
import { Lane } from "./lane.js";
import { CircuitRunner, KernelRunner, type Runner, suitsKernel } from "./steps.js";

/** One instance of a node, or of a loop of nodes. Many sets may share it. */
export interface Step {
  /** The first set that uses it. */
  readonly set: number;
  /** Its group in the plan. */
  readonly group: number;
  readonly foreign: boolean;
  readonly inputs: readonly Lane[];
  readonly outputs: readonly Lane[];
  behaviours: readonly Behaviour[];
  runner: Runner | undefined;
  failure: NodeFailure | undefined;
}

/** Lets the caller see which user code is running. */
export interface Supervisor {
  enter(set: number, group: number): void;
  leave(): void;
  /** Its first word takes the cycle that the code has reached. */
  readonly cycle: Int32Array;
}

/** What is the same for every instance of a group. */
interface Mould {
  readonly members: readonly number[];
  readonly inputs: readonly number[];
  readonly outputs: readonly number[];
  readonly foreign: boolean;
  readonly shared: boolean;
  /** Starts the sharing key of each instance. */
  readonly identity: string;
  readonly kernel: KernelRunner | undefined;
}

/** The graphs of many parameter rows as one, in which equal nodes exist once. Steps come in running order. */
export class BatchGraph {
  readonly sources: Lane[];
  readonly steps: Step[] = [];
  /** The step of each group, set by set. */
  private readonly uses: Step[] = [];
  private readonly known = new Map<string, Step>();
  private readonly moulds: Mould[];
  private readonly groupOf: number[] = [];
  /** The lane on each wire, for the set being added. */
  private readonly lanes: Lane[];
  private laneCount = 0;

  constructor(
    private readonly template: Template,
    private readonly supervisor?: Supervisor,
  ) {
    this.sources = template.sources.map(() => new Lane(this.laneCount++));
    this.lanes = [...this.sources];
    this.moulds = template.plan.groups.map((members, group) => {
      for (const node of members) this.groupOf[node] = group;
      return mouldOf(template, members, group);
    });
  }

  /** Adds a set, and returns the lane on each of its wires. The array is reused by the next call. */
  add(row: ArrayLike<number>): readonly Lane[] {
    const set = this.uses.length / this.moulds.length;
    for (let group = 0; group < this.moulds.length; group++) {
      const mould = this.moulds[group];
      const key = mould.shared ? this.keyOf(mould, row) : undefined;
      const step = (key !== undefined && this.known.get(key)) || this.create(set, group, row, key);
      for (let i = 0; i < mould.outputs.length; i++) this.lanes[mould.outputs[i]] = step.outputs[i];
      this.uses.push(step);
    }
    return this.lanes;
  }

  behaviour(set: number, node: number): Behaviour {
    const group = this.groupOf[node];
    return this.uses[set * this.moulds.length + group].behaviours[this.moulds[group].members.indexOf(node)];
  }

  /** The earliest failure among the set's nodes. */
  failure(set: number): NodeFailure | undefined {
    let earliest: NodeFailure | undefined;
    for (let group = 0; group < this.moulds.length; group++) {
      const { failure } = this.uses[set * this.moulds.length + group];
      if (failure && (!earliest || failure.cycle < earliest.cycle)) earliest = failure;
    }
    return earliest;
  }

  private keyOf(mould: Mould, row: ArrayLike<number>): string {
    let key = mould.identity;
    for (const node of mould.members) {
      for (const arg of this.template.nodes[node].args) {
        const value = typeof arg === "object" ? row[arg.column] : arg;
        key += typeof value === "string" ? JSON.stringify(value) : Object.is(value, -0) ? " -0" : ` ${value}`;
      }
    }
    for (const wire of mould.inputs) key += `:${this.lanes[wire].id}`;
    return key;
  }

  private create(set: number, group: number, row: ArrayLike<number>, key: string | undefined): Step {
    const mould = this.moulds[group];
    const step: Step = {
      set,
      group,
      foreign: mould.foreign,
      inputs: mould.inputs.map((wire) => this.lanes[wire]),
      outputs: mould.outputs.map(() => new Lane(this.laneCount++)),
      behaviours: [],
      runner: undefined,
      failure: undefined,
    };
    const supervisor = mould.foreign ? this.supervisor : undefined;
    try {
      supervisor?.enter(set, group);
      this.equip(step, mould, row);
    } catch (error) {
      const blamed = mould.members
        .map((node) => this.template.nodes[node])
        .find((node) => node.foreign || !mould.foreign);
      failStep(step, error instanceof NodeFailure ? error : new NodeFailure(blamed?.label ?? "", -1, error));
    } finally {
      supervisor?.leave();
    }
    this.steps.push(step);
    if (key !== undefined) this.known.set(key, step);
    return step;
  }

  private equip(step: Step, mould: Mould, row: ArrayLike<number>): void {
    const { nodes, plan } = this.template;
    const { members } = mould;
    step.behaviours = members.map((node) => createBehaviour(nodes[node], argsOf(nodes[node], row)));
    if (mould.kernel && step.behaviours[0].kernel) {
      step.runner = mould.kernel;
      return;
    }
    const instances = members.map((node, i) => toInstance(nodes[node], argsOf(nodes[node], row), step.behaviours[i]));
    const feeds = new Map(mould.inputs.map((wire, i) => [wire, [step.inputs[i], wire] as const]));
    const lone = members.length === 1 && !step.behaviours[0].after;
    step.runner = new CircuitRunner(
      new Circuit(plan, members, instances),
      [...feeds.values()],
      mould.outputs.map((wire, i) => [step.outputs[i], wire]),
      lone ? nodes[members[0]].type : undefined,
      this.supervisor?.cycle,
    );
  }
}

export function failStep(step: Step, failure: NodeFailure): void {
  step.failure = failure;
  for (const lane of step.outputs) lane.failure = failure;
}

function mouldOf({ nodes, plan }: Template, members: readonly number[], group: number): Mould {
  const outputs = members.flatMap((node) => plan.nodes[node].outputs);
  const own = new Set(outputs);
  const read = members.flatMap((node) => plan.nodes[node].inputs);
  const inputs = read.filter((wire) => !own.has(wire));
  const [first] = members;
  const isLoop = inputs.length < read.length;
  return {
    members,
    inputs,
    outputs,
    foreign: members.some((node) => nodes[node].foreign),
    shared: members.every((node) => nodes[node].type !== undefined),
    identity: isLoop ? `${group}` : JSON.stringify(nodes[first].type),
    kernel: !isLoop && suitsKernel(plan.nodes[first]) ? new KernelRunner(nodes[first], plan.nodes[first]) : undefined,
  };
}
