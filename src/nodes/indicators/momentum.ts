import { arg, input } from "../../stream/declare.js";
import { define } from "../../stream/define.js";
import { decimals } from "../rolling/decimals.js";
import { Ring } from "../rolling/ring.js";
import { type Step, series } from "./series.js";

class Momentum implements Step {
  value = Number.NaN;
  private readonly past: Ring;

  constructor(
    length: number,
    private readonly relative: boolean,
  ) {
    this.past = new Ring(length);
  }

  push(value: number): void {
    this.value = value;
    this.advance();
  }

  private advance(): void {
    const { value } = this;
    const { oldest } = this.past;
    this.past.push(value);
    this.value = decimals.add(value, -oldest);
    if (this.relative) this.value = decimals.percent(this.value, oldest);
  }
}

export const momentum = define({
  name: "momentum",
  summary: "The value less the one `length` before it, exact in decimal.",
  inputs: [input.f64("source")],
  args: [arg.length("length", { default: 10 })],
  ...series(
    (length) => length,
    (length) => new Momentum(length, false),
  ),
});

export const roc = define({
  name: "roc",
  summary: "The rate of change: `momentum` as a percentage of the earlier value, or 0 if that is 0.",
  inputs: [input.f64("source")],
  args: [arg.length("length", { default: 10 })],
  ...series(
    (length) => length,
    (length) => new Momentum(length, true),
  ),
});
