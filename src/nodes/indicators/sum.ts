import { arg, input } from "../../stream/declare.js";
import { define } from "../../stream/define.js";
import { RollingSum } from "../rolling/rolling-sum.js";
import { series } from "./series.js";

export const sum = define({
  name: "sum",
  summary: "The sum of the last `length` values, exact in decimal.",
  inputs: [input.f64("source")],
  args: [arg.length("length")],
  ...series(
    (length) => length - 1,
    (length) => new RollingSum(length),
  ),
});
