import type { Block } from "../../core/block.js";
import type { Ctx } from "../../core/ctx.js";
import { addDecimal } from "../../core/decimal.js";
import type { Behaviour } from "../../core/node.js";
import { arg, input } from "../../stream/declare.js";
import { define } from "../../stream/define.js";

/** Emits the value of `length` firings ago, or the change since then. */
class Lag implements Behaviour {
  private readonly ring: Float64Array;
  private oldest = 0;
  /** Firings still to pass before the ring is full. */
  private missing: number;

  constructor(
    length: number,
    private readonly emits: "value" | "change",
  ) {
    this.ring = new Float64Array(length);
    this.missing = length;
  }

  eval(ctx: Ctx): void {
    const value = this.step(ctx.f64(0));
    if (this.missing > 0) this.missing--;
    else ctx.emit(value);
  }

  kernel(block: Block): void {
    const { from, to } = block;
    const source = block.input(0);
    const out = block.output();
    for (let i = from; i < to; i++) out[i] = this.step(source[i]);
    const silent = Math.min(this.missing, to - from);
    this.missing -= silent;
    block.emitFrom(from + silent);
  }

  private step(value: number): number {
    const { ring, oldest } = this;
    const then = ring[oldest];
    ring[oldest] = value;
    this.oldest = oldest + 1 === ring.length ? 0 : oldest + 1;
    return this.emits === "value" ? then : addDecimal(value, -then);
  }
}

const lagged = { inputs: [input.f64("source")], args: [arg.length("length", { default: 1 })] } as const;

export const lag = define({
  ...lagged,
  name: "lag",
  summary: "The source `length` of its own values ago.",
  warmup: (length) => length,
  create: (length) => new Lag(length, "value"),
});

export const change = define({
  ...lagged,
  name: "change",
  summary: "The source less its value `length` values ago, exact in decimal.",
  warmup: (length) => length,
  create: (length) => new Lag(length, "change"),
});
