import { add, choice, cross, div, ema, feedback, int, kama, regression, sma, strategy, wma, zscore } from "aura-sim";

/** Heavy nodes that sets share, on both sides of a small filter that may be a feedback loop. */
export default strategy({
  name: "loop",
  params: { filter: choice(["ema", "loop"]), fast: int(10), slow: int(30) },
  where: ({ fast, slow }) => fast < slow,
  build({ bars }, { filter, fast, slow }) {
    const stretch = zscore(regression(wma(bars.close, 10), kama(bars.close, 10), 50).residual, 50);
    // Each gives the newest value half the weight.
    const signal = filter === "loop" ? feedback(0, (last) => div(add(last, stretch), 2)) : ema(stretch, 3);
    return { target: cross(sma(signal, fast), sma(signal, slow)) };
  },
});
