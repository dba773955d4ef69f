import { cross, int, pips, real, sma, strategy } from "aura-sim";

export default strategy({
  name: "two-averages",
  params: { fast: int(10), slow: int(30), stop: real(0), take: real(0) },
  where: ({ fast, slow }) => fast < slow,
  build: ({ bars }, { fast, slow, stop, take }) => ({
    target: cross(sma(bars.close, fast), sma(bars.close, slow)),
    stop: pips(stop),
    take: pips(take),
  }),
});
