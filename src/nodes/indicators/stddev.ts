import { arg, input } from "../../stream/declare.js";
import { define } from "../../stream/define.js";
import { Comoment } from "../rolling/comoment.js";
import { decimals } from "../rolling/decimals.js";
import { type Step, series } from "../rolling/series.js";
import { UNIT } from "../rolling/variable.js";

export class Deviation implements Step {
  value = Number.NaN;
  private readonly squares: Comoment;

  constructor(length: number) {
    this.squares = Comoment.ofSquares(length);
  }

  push(value: number): void {
    this.squares.pushSingle(value);
    this.measure();
  }

  private measure(): void {
    const { value, length } = this.squares;
    this.value = decimals.snap(Math.sqrt(Math.max(value, 0)) / (length * UNIT));
  }
}

export const stddev = define({
  name: "stddev",
  summary: "The population standard deviation of the last `length` values; exactly 0 if they are equal.",
  inputs: [input.f64("source")],
  args: [arg.length("length", { default: 20 })],
  ...series(
    (length) => length - 1,
    (length) => new Deviation(length),
  ),
});
