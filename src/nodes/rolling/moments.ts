// The comoment as a node. Its outputs count in 1 ÷ UNIT: see comoment.ts.

import type { Block } from "../../core/block.js";
import type { Ctx } from "../../core/ctx.js";
import type { Behaviour } from "../../core/node.js";
import { inArena } from "../../engine/simd/kernels.js";
import { alongWith, minus, over, plus, times } from "../../graph/program/operations.js";
import { recurrence, type Term } from "../../graph/program/terms.js";
import { arg, input } from "../../graph/streams/declare.js";
import { define } from "../../graph/streams/define.js";
import { Comoment, type Run } from "./comoment.js";
import { endOfEstimate, estimateRun } from "./run-estimate.js";
import { mostTicks } from "./ticks.js";
import { UNIT } from "./variable.js";

/** Carries a figure to `ctx`. The step uses up what V8 will inline, so an argument would be boxed. */
const figure = new Float64Array(1);

class Moments implements Behaviour {
  private silent: number;
  /** The slot of y, which is that of x for a series with itself. Its lead is the output after that. */
  private readonly ySlot: number;

  constructor(private readonly moment: Comoment) {
    this.silent = moment.length - 1;
    this.ySlot = moment.y === moment.x ? 0 : 1;
  }

  eval(ctx: Ctx): void {
    const { moment, ySlot } = this;
    moment.x.entering = ctx.column(0).newest;
    moment.y.entering = ctx.column(ySlot).newest;
    moment.advance();
    if (this.silent > 0) this.silent--;
    else this.report(ctx);
  }

  private report(ctx: Ctx): void {
    const { moment } = this;
    for (let output = 0; output < this.ySlot + 2; output++) {
      figure[0] = output === 0 ? moment.value : output === 1 ? moment.x.lead : moment.y.lead;
      ctx.emitFirst(figure, output);
    }
  }

  kernel(block: Block): void {
    const { moment, ySlot } = this;
    const { x, y } = moment;
    const { from, to } = block;
    const run: Run = {
      xs: block.input(0),
      ys: block.input(ySlot),
      values: block.output(0),
      xLeads: block.output(1),
      yLeads: block.output(1 + ySlot),
    };
    for (let i = from, retry = inArena(block) ? from : to; i < to; ) {
      if (moment.inTicks && i >= retry) {
        // Asking may cost a pass over the block, so each refusal doubles the wait.
        if (mostTicks(block, 0, x.scale) + mostTicks(block, ySlot, y.scale) === Infinity) retry = 2 * i - from + 1;
        else i = moment.slideRun(run, i, to);
        if (i === to) break;
      }
      const end = moment.inTicks ? i : endOfEstimate(moment, i, to);
      if (end === i) this.step(run, i++);
      else i = this.estimate(run, i, end);
    }
    for (let output = 0; output < ySlot + 2; output++) block.emitFrom(from + this.silent, output);
    this.silent = Math.max(0, this.silent - (to - from));
  }

  private step(run: Run, i: number): void {
    const { moment } = this;
    moment.x.entering = run.xs[i];
    moment.y.entering = run.ys[i];
    moment.advance();
    run.values[i] = moment.value;
    run.xLeads[i] = moment.x.lead;
    run.yLeads[i] = moment.y.lead;
  }

  /** Estimates a run, steps through what that leaves in doubt, and returns its end. */
  private estimate(run: Run, from: number, to: number): number {
    const { moment } = this;
    estimateRun(moment, run, from, to);
    let taken = from;
    for (let i = from; i < to; i++) {
      if (!Number.isNaN(run.values[i])) continue;
      // The step after a skip sums the whole window again.
      if (2 * (i - taken) > moment.length) {
        moment.skip(run, taken, i);
        taken = i;
      }
      while (taken <= i) this.step(run, taken++);
    }
    if (taken < to) moment.skip(run, taken, to);
    return to;
  }
}

export const comoment = define({
  name: "comoment",
  summary: "n Σxy − Σx Σy over the last n pairs, and n times how far each newest value lies above its mean.",
  inputs: [input.f64("x"), input.f64("y")],
  args: [arg.length("length")],
  output: { value: "f64", xLead: "f64", yLead: "f64" },
  create: (length) => new Moments(Comoment.ofPairs(length)),
});

export const secondMoment = define({
  name: "secondMoment",
  summary: "The comoment of a series with itself, which is n² times its variance.",
  inputs: [input.f64("source")],
  args: [arg.length("length")],
  output: { value: "f64", lead: "f64" },
  create: (length) => new Moments(Comoment.ofSquares(length)),
});

/** 0, 1, 2 and so on, with each value of a stream. */
export function ordinal(source: Term): Term {
  return recurrence({ count: -1 }, (last) => ({ count: alongWith(plus(last.count, 1), source) })).count;
}

/** The second moment of an `ordinal`, which never changes. */
export function ordinalMoment(length: Term): Term {
  const square = times(length, length);
  return times(over(times(square, minus(square, 1)), 12), UNIT * UNIT);
}
