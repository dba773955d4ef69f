import type { Column } from "../core/column.js";
import { type Clock, Ctx } from "../core/ctx.js";
import { RunError } from "../core/errors.js";
import { FreshSlots } from "../core/fresh-slots.js";
import type { Behaviour } from "../core/node.js";
import type { Worklist } from "../core/worklist.js";
import type { PlannedNode } from "../graph/plan.js";

/** A node ready to run. */
export interface Instance {
  readonly label: string;
  readonly behaviour: Behaviour;
  /** How deep a window it needs of each input. */
  readonly lookbacks: readonly number[];
}

/** The positions of the nodes that have been woken, and of those that must run `after`. */
export interface Worklists {
  readonly toEvaluate: Worklist;
  readonly toFinish: Worklist;
}

/** One node and the rule for when it runs. */
export class ScheduledNode {
  readonly label: string;
  readonly behaviour: Behaviour;
  readonly ctx: Ctx;
  /** Looked up once, since finding a method on many kinds of object is slow. */
  readonly evaluate: Behaviour["eval"];
  readonly hasAfter: boolean;
  /** A node that has no wakers runs in the first cycle, and in the one after a late input has emitted. */
  due: boolean;
  /** Whether being woken is all that it needs from now on. */
  private steady = false;
  /** Whether any input wakes it, as holds for an `early` node until one of its wakers has. */
  private wakesOnAny: boolean;
  private readonly all: boolean;
  /** Whether it is also put on the worklist by inputs that are not its wakers. */
  private readonly hearsQuiet: boolean;
  private readonly late: Column[];
  private readonly wakers: Column[];
  /** The required inputs that have not been seen to have a value. */
  private readonly awaited: Column[];

  constructor(
    { label, behaviour, lookbacks }: Instance,
    { schema, wakers }: PlannedNode,
    { inputs, outputs }: { inputs: Column[]; outputs: Column[] },
    private readonly clock: Clock,
    { toEvaluate, toFinish }: Worklists,
    position: number,
  ) {
    this.label = label;
    this.behaviour = behaviour;
    this.evaluate = behaviour.eval;
    this.hasAfter = Boolean(behaviour.after);
    const listed = new FreshSlots(schema.inputs.map((input, slot) => (input.listed ? inputs[slot] : undefined)));
    this.ctx = new Ctx(inputs, lookbacks, outputs, clock, listed);
    this.all = schema.firing === "all";
    this.wakesOnAny = schema.firing === "early";
    this.wakers = wakers.map((slot) => inputs[slot]);
    this.late = inputs.filter((_, slot) => schema.inputs[slot].late);
    this.awaited = inputs.filter((_, slot) => {
      const { optional, late } = schema.inputs[slot];
      return !(this.wakesOnAny || schema.clocked || optional || late);
    });
    this.due = wakers.length === 0;

    const heard = this.wakesOnAny ? inputs.filter((_, slot) => !schema.inputs[slot].late) : this.wakers;
    this.hearsQuiet = heard.length > wakers.length;
    for (const column of heard) column.wakes = toEvaluate.join(column.wakes, position);
    if (this.hasAfter) for (const column of this.late) column.wakes = toFinish.join(column.wakes, position);
  }

  /** Whether the node runs in this cycle, given that it is on the worklist. Ask at most once a cycle. */
  fires(): boolean {
    return this.steady || this.ready();
  }

  /** Ends the cycle for a node that has `after`, if it has run or a late input has emitted. */
  finish(): void {
    if (this.wakers.length === 0) this.due = this.anyFresh(this.late);
    this.behaviour.after?.(this.ctx);
    if (this.ctx.hasEmitted) throw new RunError("after must not emit; keep the value, and emit it in the next eval");
  }

  private ready(): boolean {
    const { awaited, wakers } = this;
    if (this.hearsQuiet && !this.anyFresh(wakers)) return this.wakesOnAny;
    for (; awaited.length > 0; awaited.pop()) if (awaited[awaited.length - 1].runCount === 0) return false;
    this.wakesOnAny = false;
    this.steady = !this.all && !this.hearsQuiet;
    if (this.all) for (let i = 0; i < wakers.length; i++) if (wakers[i].stamp !== this.clock.cycle) return false;
    return true;
  }

  private anyFresh(columns: readonly Column[]): boolean {
    for (let i = 0; i < columns.length; i++) if (columns[i].stamp === this.clock.cycle) return true;
    return false;
  }
}
