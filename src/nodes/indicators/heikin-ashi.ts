import { snapped, sum } from "../../graph/program/decimal-operations.js";
import { choose, larger, notANumber, plus, smaller, times } from "../../graph/program/operations.js";
import { recurrence } from "../../graph/program/terms.js";
import { input } from "../../graph/streams/declare.js";
import { composite } from "../../graph/streams/define.js";
import { type Bundle, Group } from "../../graph/streams/handles.js";
import { isWhole } from "./levels.js";
import { SKIPS_NAN } from "./prices.js";

const candles = composite({
  name: "heikinAshi",
  summary: `Averaged bars: \`close\` is the mean of a bar's four prices, and \`open\` the middle of the averaged body before, or at first of the bar's own. Any node that takes bars takes them, as in \`atr(heikinAshi(bars))\`. Orders still fill at real prices. ${SKIPS_NAN}`,
  inputs: [input.bars("open", "high", "low", "close")],
  output: { open: "f64", high: "f64", low: "f64", close: "f64" },
  lower(barOpen, barHigh, barLow, barClose) {
    const usable = isWhole(barOpen, barHigh, barLow, barClose);
    const ends = sum(barOpen, barClose);
    const close = choose(usable, times(sum(ends, sum(barHigh, barLow)), 0.25), Number.NaN);
    const { start } = recurrence({ middle: Number.NaN }, ({ middle }) => {
      const start = choose(notANumber(middle), times(ends, 0.5), middle);
      return { middle: choose(usable, times(plus(start, close), 0.5), middle), start };
    });
    const open = choose(usable, snapped(start), Number.NaN);
    return { open, high: larger(barHigh, larger(open, close)), low: smaller(barLow, smaller(open, close)), close };
  },
});

type Unchanged = Pick<Bundle, "time" | "volume">;

/** The source's time and volume come along for nodes that read them. They are not listed, so `plot` can take the rest. */
function withTimeAndVolume(...given: Parameters<typeof candles>): ReturnType<typeof candles> & Unchanged {
  const prices = Object.assign(new Group("heikinAshi"), candles(...given));
  const { time, volume } = given[0] as Bundle;
  Object.defineProperties(prices, { time: { value: time }, volume: { value: volume } });
  return Object.freeze(prices as typeof prices & Unchanged);
}

export const heikinAshi = Object.assign(withTimeAndVolume, { definition: candles.definition, of: candles.of });
