import { cross, int, pips, real, sma, strategy } from "../api.js";

/** Long after the fast average crosses above the slow one, short after it crosses below. */
export const smaCross = strategy({
  name: "sma-cross",
  params: { fast: int(10), slow: int(30), stop: real(0), take: real(0) },
  where: ({ fast, slow }) => fast < slow,
  build({ bars }, params) {
    const fast = sma(bars.close, params.fast);
    const slow = sma(bars.close, params.slow);
    return { target: cross(fast, slow), stop: pips(params.stop), take: pips(params.take), plot: { fast, slow } };
  },
});
