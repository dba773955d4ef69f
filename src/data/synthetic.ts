import { uniformInt } from "pure-rand/distribution/uniformInt";
import { InputError } from "../core/errors.js";
import { type Prices, sharedArray } from "../core/prices.js";
import { checkOptions } from "../options/check.js";
import type { OptionsOf } from "../options/declaration.js";
import { SYNTHETIC } from "../options/table.js";
import { parseTime } from "../time/iso.js";
import { addSpan, parseSpan } from "../time/units.js";
import { assemblePrices } from "./assemble.js";
import { seededRandom } from "./random.js";

export type SyntheticOptions = OptionsOf<typeof SYNTHETIC>;

const TICKS = 100_000;
const FIRST_PRICE = 120_000;
const FLOOR = 10_000;
const STEPS = 4;
const LAST_TIME = (1n << 63n) - 1n;

/** Made-up five-decimal bars from 2020 on: the same for the same seed, on any machine. */
export function syntheticBars(options: SyntheticOptions): Prices {
  checkOptions(options, SYNTHETIC);
  const { bars, seed = 1, barLength = "1h", volatility = 60, trend = 0, trendBars = 200 } = options;
  const random = seededRandom(seed);
  const span = parseSpan(barLength, "barLength");
  const time = sharedArray(BigInt64Array, bars);
  const [open, high, low, close, volume] = Array.from({ length: 5 }, () => sharedArray(Float64Array, bars));

  let label = parseTime("2020-01-01", "the first label");
  let price = FIRST_PRICE;
  let drift = trend;
  for (let row = 0; row < bars; row++) {
    if (uniformInt(random, 1, trendBars) === 1) drift = -drift;
    time[row] = label;
    label = addSpan(label, span);
    if (label > LAST_TIME) {
      throw new InputError(
        `only ${row} bars of ${barLength} fit before times end in 2262; ask for fewer or shorter bars`,
      );
    }
    open[row] = high[row] = low[row] = price / TICKS;
    for (let step = 0; step < STEPS; step++) {
      price = FLOOR + Math.abs(price - FLOOR + drift + uniformInt(random, -volatility, volatility));
      high[row] = Math.max(high[row], price / TICKS);
      low[row] = Math.min(low[row], price / TICKS);
    }
    close[row] = price / TICKS;
    volume[row] = uniformInt(random, 100, 5000);
  }
  return assemblePrices(time, { open, high, low, close, volume }, { barLength, labels: "start" });
}
