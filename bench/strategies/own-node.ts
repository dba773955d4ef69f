import { arg, cross, defineNode, input, int, sma, strategy } from "aura-sim";

/** A user's node with no kernel. */
const smooth = defineNode({
  name: "smooth",
  inputs: [input.f64("price")],
  args: [arg.length("length")],
  create(length) {
    let level = Number.NaN;
    return {
      eval(ctx) {
        const price = ctx.f64(0);
        level = Number.isNaN(level) ? price : level + (price - level) / length;
        ctx.emit(level);
      },
    };
  },
});

export default strategy({
  name: "own-node",
  params: { fast: int(10), slow: int(30) },
  where: ({ fast, slow }) => fast < slow,
  build: ({ bars }, { fast, slow }) => ({ target: cross(smooth(bars.close, fast), sma(bars.close, slow)) }),
});
