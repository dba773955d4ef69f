// The examples as one would sweep them without a framework: each indicator once into a typed array, then a
// tight loop for each set. Prices are whole ticks, so that ties fall as they do in decimal.
import type { Prices } from "aura-sim";

const TICKS = 1e5;
const TICKS_PER_PIP = 10;
const HALF_SPREAD = 5;
const DAY = 86_400_000_000_000n;

type Series = Float64Array;

interface Bars extends Record<"open" | "high" | "low" | "close", Series> {
  readonly endsDay: Uint8Array;
}

/** The drawdown and the daily squares are what ranking a sweep needs at the least. */
export interface Result {
  readonly trades: number;
  readonly netPips: number;
  readonly maxDrawdownPips: number;
  readonly dailySquares: number;
}

function inTicks({ time, columns }: Prices): Bars {
  const [open, high, low, close] = [columns.open, columns.high, columns.low, columns.close].map(
    (prices = new Float64Array()) => prices.map((price) => Math.round(price * TICKS)),
  );
  const endsDay = Uint8Array.from(time, (label, i) => Number(label / DAY !== (time[i + 1] ?? -DAY) / DAY));
  return { open, high, low, close, endsDay };
}

function cached<T>(make: (length: number) => T): (length: number) => T {
  const made: T[] = [];
  return (length) => (made[length] ??= make(length));
}

function result(trades: number, equity: number, drawdown: number, dailySquares: number): Result {
  return { trades, netPips: equity / TICKS_PER_PIP, maxDrawdownPips: drawdown / TICKS_PER_PIP, dailySquares };
}

/** The position that the four rules ask for. */
function decide(held: number, enterLong: boolean, exitLong: boolean, enterShort: boolean, exitShort: boolean): number {
  if (enterLong) return exitLong ? held : 1;
  if (enterShort) return exitShort ? held : -1;
  return (held > 0 ? exitLong : exitShort) ? 0 : held;
}

/** Wilder's average of `value(1)`, `value(2)` and so on. */
function wilder(bars: number, length: number, value: (i: number) => number): Series {
  const averages = new Float64Array(bars).fill(Number.NaN);
  let sum = 0;
  for (let i = 1; i <= length; i++) sum += value(i);
  averages[length] = sum / length;
  for (let i = length + 1; i < bars; i++) averages[i] = (averages[i - 1] * (length - 1) + value(i)) / length;
  return averages;
}

export function rsiReversion([prices]: readonly Prices[]): (set: Record<string, number>) => Result {
  const { open, high, low, close, endsDay } = inTicks(prices);
  const rsiOf = cached((length) => {
    const gains = wilder(close.length, length, (i) => Math.max(close[i] - close[i - 1], 0));
    const losses = wilder(close.length, length, (i) => Math.max(close[i - 1] - close[i], 0));
    return gains.map((gain, i) => (100 * gain) / (gain + losses[i]));
  });
  const atrOf = cached((length) =>
    wilder(close.length, length, (i) => Math.max(high[i], close[i - 1]) - Math.min(low[i], close[i - 1])),
  );
  return ({ length, oversold, risk }) => {
    const [rsi, atr, overbought] = [rsiOf(length), atrOf(length), 100 - oversold];
    let held = 0;
    let wanted = 0;
    let trades = 0;
    let cash = 0;
    let stop = 0;
    let equity = 0;
    let peak = 0;
    let drawdown = 0;
    let yesterday = 0;
    let squares = 0;
    for (let i = 1; i < close.length; i++) {
      if (wanted !== held) {
        cash -= (wanted - held) * open[i] + Math.abs(wanted - held) * HALF_SPREAD;
        held = wanted;
        stop = open[i] - held * risk * atr[i - 1];
        if (held !== 0) trades++;
      }
      if (held > 0 ? low[i] <= stop : held < 0 && high[i] >= stop) {
        cash += held * (held > 0 ? Math.min(open[i], stop) : Math.max(open[i], stop)) - HALF_SPREAD;
        held = 0;
      }
      equity = cash + held * close[i];
      if (equity > peak) peak = equity;
      else if (peak - equity > drawdown) drawdown = peak - equity;
      if (endsDay[i] === 1) {
        squares += (equity - yesterday) * (equity - yesterday);
        yesterday = equity;
      }
      const now = rsi[i];
      const before = rsi[i - 1];
      wanted = decide(
        held,
        before < oversold && now > oversold,
        now > 50,
        before > overbought && now < overbought,
        now < 50,
      );
    }
    return result(trades, equity, drawdown, squares);
  };
}

export function donchianBreakout([prices]: readonly Prices[]): (set: Record<string, number>) => Result {
  const { open, high, low, close, endsDay } = inTicks(prices);
  /** The extreme of the `length` bars before each, from that of one bar fewer. */
  const channel = (values: Series, pick: typeof Math.max): ((length: number) => Series) => {
    const of: (length: number) => Series = cached((length) =>
      (length === 1 ? values : of(length - 1)).map((shorter, i) =>
        i < length ? Number.NaN : length === 1 ? values[i - 1] : pick(shorter, values[i - length]),
      ),
    );
    return of;
  };
  const [upperOf, lowerOf] = [channel(high, Math.max), channel(low, Math.min)];
  const trendOf = cached((days) => {
    const closes: number[] = [];
    let [sum, trend] = [0, 0];
    return close.map((price, i) => {
      if (endsDay[i] === 0) return trend;
      sum += price - (closes[closes.push(price) - 1 - days] ?? 0);
      trend = closes.length < days ? 0 : price * days - sum;
      return trend;
    });
  });
  return ({ entry, exit, days }) => {
    const [top, bottom, exitTop, exitBottom] = [upperOf(entry), lowerOf(entry), upperOf(exit), lowerOf(exit)];
    const trend = trendOf(days);
    let held = 0;
    let wanted = 0;
    let trades = 0;
    let cash = 0;
    let equity = 0;
    let peak = 0;
    let drawdown = 0;
    let yesterday = 0;
    let squares = 0;
    for (let i = 0; i < close.length; i++) {
      if (wanted !== held) {
        cash -= (wanted - held) * open[i] + Math.abs(wanted - held) * HALF_SPREAD;
        held = wanted;
        if (held !== 0) trades++;
      }
      const price = close[i];
      equity = cash + held * price;
      if (equity > peak) peak = equity;
      else if (peak - equity > drawdown) drawdown = peak - equity;
      if (endsDay[i] === 1) {
        squares += (equity - yesterday) * (equity - yesterday);
        yesterday = equity;
      }
      wanted = decide(
        held,
        price > top[i] && trend[i] > 0,
        price < exitBottom[i],
        price < bottom[i] && trend[i] < 0,
        price > exitTop[i],
      );
    }
    return result(trades, equity, drawdown, squares);
  };
}

/** The two sources must have the same times, so that the pair trades as one spread. */
export function pairs(prices: readonly Prices[]): (set: Record<string, number>) => Result {
  const [a, b] = prices.map(inTicks);
  const { endsDay } = a;
  const open = a.open.map((price, i) => price - b.open[i]);
  const close = a.close.map((price, i) => price - b.close[i]);
  // Measured from the first ratio, so that the running sums keep their digits.
  const ratios = a.close.map((price, i) => price / b.close[i] - a.close[0] / b.close[0]);
  const zOf = cached((length) => {
    let [sum, squares] = [0, 0];
    return ratios.map((ratio, i) => {
      const old = i < length ? 0 : ratios[i - length];
      sum += ratio - old;
      squares += ratio * ratio - old * old;
      return i < length - 1 ? Number.NaN : (ratio * length - sum) / Math.sqrt(squares * length - sum * sum);
    });
  });
  return ({ length, entry, exit }) => {
    const z = zOf(length);
    let held = 0;
    let wanted = 0;
    let trades = 0;
    let cash = 0;
    let equity = 0;
    let peak = 0;
    let drawdown = 0;
    let yesterday = 0;
    let squares = 0;
    for (let i = 0; i < close.length; i++) {
      if (wanted !== held) {
        cash -= (wanted - held) * open[i] + Math.abs(wanted - held) * 2 * HALF_SPREAD;
        held = wanted;
        if (held !== 0) trades += 2;
      }
      equity = cash + held * close[i];
      if (equity > peak) peak = equity;
      else if (peak - equity > drawdown) drawdown = peak - equity;
      if (endsDay[i] === 1) {
        squares += (equity - yesterday) * (equity - yesterday);
        yesterday = equity;
      }
      wanted = decide(held, z[i] < -entry, z[i] > -exit, z[i] > entry, z[i] < exit);
    }
    return result(trades, equity, drawdown, squares);
  };
}
