import { type Behaviour, outputKinds } from "../../core/node.js";
import type { ScalarKind } from "../../core/scalar.js";
import { Interpreter } from "../interpreter.js";
import { NodeFailure } from "../node-failure.js";
import { argsOf, type Template, toInstance } from "../template.js";
import { EvalRunner } from "./eval-runner.js";
import { InterpreterRunner } from "./interpreter-runner.js";
import { KeyTable } from "./key-table.js";
import { Lane } from "./lane.js";
import { objectList } from "./object-list.js";
import { failStep, type Runner, type Step } from "./step.js";
import { StepTemplate } from "./step-template.js";

const UNWATCHED = new Int32Array(1);

/** Lets the caller see which user code is running. */
export interface Supervisor {
  enter(set: number, group: number): void;
  leave(): void;
  /** Its first word takes the cycle that the code has reached. */
  readonly cycle: Int32Array;
}

/** The graphs of many parameter rows as one, in which equal nodes exist once. Steps come in running order. */
export class BatchGraph {
  readonly sources: Lane[];
  readonly steps = objectList<Step>();
  /** The step of each group, set by set. */
  private readonly uses = objectList<Step>();
  private readonly keys = new KeyTable();
  /** The step of each key. */
  private readonly known = objectList<Step>();
  private readonly stepTemplates: StepTemplate[];
  private readonly groupOf: number[] = [];
  /** The lane on each wire, for the set being added. */
  private readonly lanes: Lane[];
  /** The kinds of each group's outputs. */
  private readonly kinds: ScalarKind[][];
  private laneCount = 0;

  constructor(
    private readonly template: Template,
    private readonly supervisor?: Supervisor,
  ) {
    this.sources = template.sources.map(({ kind }) => new Lane(this.laneCount++, kind === "bool"));
    this.lanes = Array.from(template.plan.wires, (_, wire) => this.sources[wire]);
    this.kinds = template.plan.groups.map((members) =>
      members.flatMap((node) => outputKinds(template.nodes[node].schema)),
    );
    const identities = new Map<string, number>();
    this.stepTemplates = template.plan.groups.map((members, group) => {
      for (const node of members) this.groupOf[node] = group;
      return new StepTemplate(template, members, group, identities);
    });
  }

  /** Adds a set, and returns the lane on each of its wires. The array is reused by the next call. */
  add(row: ArrayLike<number>): readonly Lane[] {
    const set = this.uses.length / this.stepTemplates.length;
    for (let group = 0; group < this.stepTemplates.length; group++) {
      const stepTemplate = this.stepTemplates[group];
      const key = stepTemplate.shared ? stepTemplate.keyOf(row, this.lanes, this.keys) : -1;
      const step = key >= 0 && key < this.known.length ? this.known[key] : this.create(set, group, row);
      if (key === this.known.length) this.known.push(step);
      for (let i = 0; i < stepTemplate.outputs.length; i++) this.lanes[stepTemplate.outputs[i]] = step.outputs[i];
      this.uses.push(step);
    }
    return this.lanes;
  }

  /** The most inputs that a step needs aligned. */
  get widestKernel(): number {
    return this.stepTemplates.reduce(
      (most, { kernel, evaluated, inputs }) => (kernel?.aligned || evaluated ? Math.max(most, inputs.length) : most),
      0,
    );
  }

  behaviour(set: number, node: number): Behaviour {
    const group = this.groupOf[node];
    return this.uses[set * this.stepTemplates.length + group].behaviours[
      this.stepTemplates[group].members.indexOf(node)
    ];
  }

  /** The earliest failure among the set's nodes. */
  failure(set: number): NodeFailure | undefined {
    let earliest: NodeFailure | undefined;
    for (let group = 0; group < this.stepTemplates.length; group++) {
      const { failure } = this.uses[set * this.stepTemplates.length + group];
      if (failure && (!earliest || failure.cycle < earliest.cycle)) earliest = failure;
    }
    return earliest;
  }

  private create(set: number, group: number, row: ArrayLike<number>): Step {
    const stepTemplate = this.stepTemplates[group];
    const step: Step = {
      set,
      group,
      foreign: stepTemplate.foreign,
      // An array that grows by `push` takes 17 places, and every block reads these for every step.
      inputs: new Array(stepTemplate.inputs.length),
      outputs: new Array(stepTemplate.outputs.length),
      behaviours: new Array(stepTemplate.members.length),
      runner: undefined,
      failure: undefined,
    };
    for (let i = 0; i < stepTemplate.inputs.length; i++) step.inputs[i] = this.lanes[stepTemplate.inputs[i]];
    const kinds = this.kinds[group];
    for (let i = 0; i < kinds.length; i++) step.outputs[i] = new Lane(this.laneCount++, kinds[i] === "bool");
    const supervisor = stepTemplate.foreign ? this.supervisor : undefined;
    try {
      supervisor?.enter(set, group);
      for (let i = 0; i < stepTemplate.members.length; i++) step.behaviours[i] = stepTemplate.create(i, row);
      step.runner =
        stepTemplate.kernel && step.behaviours[0].kernel
          ? stepTemplate.kernel
          : this.runnerOfEval(step, stepTemplate, row);
    } catch (error) {
      failStep(step, error instanceof NodeFailure ? error : new NodeFailure(stepTemplate.label, -1, error));
    } finally {
      supervisor?.leave();
    }
    this.steps.push(step);
    return step;
  }

  /** Runs a step that has no kernel. */
  private runnerOfEval(step: Step, stepTemplate: StepTemplate, row: ArrayLike<number>): Runner {
    const { nodes, plan } = this.template;
    const members = [...stepTemplate.members];
    const instances = members.map((node, i) => toInstance(nodes[node], argsOf(nodes[node], row), step.behaviours[i]));
    const reached = this.supervisor?.cycle ?? UNWATCHED;
    if (stepTemplate.evaluated && !step.behaviours[0].after) {
      return new EvalRunner(stepTemplate.evaluated, instances[0], step.inputs, reached);
    }
    const inputs = new Map(Array.from(stepTemplate.inputs, (wire, i) => [wire, [step.inputs[i], wire] as const]));
    return new InterpreterRunner(
      new Interpreter(plan, members, instances),
      [...inputs.values()],
      Array.from(stepTemplate.outputs, (wire, i) => [step.outputs[i], wire]),
      reached,
    );
  }
}
