// Slow, obvious forms of the indicators. Each takes columns and a length, and gives undefined while it warms up.

const total = (values) => values.reduce((a, b) => a + b, 0);
const mean = (values) => total(values) / values.length;
const zip = (combine, ...lists) =>
  lists[0].map((_, i) =>
    lists.some((list) => list[i] === undefined) ? undefined : combine(...lists.map((list) => list[i])),
  );
const rolling = (values, n, reduce) =>
  values.map((_, i) => (values[i + 1 - n] === undefined ? undefined : reduce(values.slice(i + 1 - n, i + 1), i)));
const lag = (values, n = 1) => values.map((_, i) => values[i - n]);
const share = (part, whole, otherwise) => (whole === 0 ? otherwise : (100 * part) / whole);

function smooth(values, n, weight) {
  let average: number | undefined;
  return rolling(values, n, mean).map((seed, i) => {
    average = average === undefined ? seed : average + weight * (values[i] - average);
    return average;
  });
}

const sma = (values, n) => rolling(values, n, mean);
const ema = (values, n) => smooth(values, n, 2 / (n + 1));
const wilder = (values, n) => smooth(values, n, 1 / n);
const highest = (values, n) => rolling(values, n, (window) => Math.max(...window));
const lowest = (values, n) => rolling(values, n, (window) => Math.min(...window));
const change = (values, n = 1) => zip((now, then) => now - then, values, lag(values, n));
const covariance = (a, b) => mean(a.map((_, i) => (a[i] - mean(a)) * (b[i] - mean(b))));
const deviation = (values) => Math.sqrt(covariance(values, values));
const triple = ({ high, low, close }) => zip((h, l, c) => h + l + c, high, low, close);
const trueRange = ({ high, low, close }) =>
  zip((h, l, c) => Math.max(h - l, Math.abs(h - c), Math.abs(l - c)), high, low, lag(close));
const atr = (bars, n) => wilder(trueRange(bars), n);
const place = ({ high, low, close }, n) =>
  zip((h, l, c) => share(c - l, h - l, 50), highest(high, n), lowest(low, n), close);
const bands = (middle, distance) => ({
  upper: zip((m, d) => m + d, middle, distance),
  middle: zip((m) => m, middle, distance),
  lower: zip((m, d) => m - d, middle, distance),
});
const fields = (rows, ...names) => Object.fromEntries(names.map((name) => [name, rows.map((row) => row?.[name])]));
const paired = (a, b, n, reduce) => rolling(a, n, (window, i) => reduce(window, b.slice(i + 1 - n, i + 1)));

function leastSquares(y, x) {
  const slope = deviation(x) === 0 ? 0 : covariance(x, y) / covariance(x, x);
  const intercept = mean(y) - slope * mean(x);
  return { slope, intercept, residual: y.at(-1) - intercept - slope * x.at(-1) };
}

const trend = (values, n) => rolling(values, n, (window) => leastSquares(window, [...window.keys()]));

export const WINDOWED = {
  sum: ({ source }, n) => rolling(source, n, total),
  wma: ({ source }, n) => rolling(source, n, (w) => total(w.map((value, i) => value * (i + 1))) / ((n * (n + 1)) / 2)),
  highest: ({ source }, n) => highest(source, n),
  lowest: ({ source }, n) => lowest(source, n),
  momentum: ({ source }, n) => change(source, n),
  roc: ({ source }, n) => zip((now, then) => 100 * (now / then - 1), source, lag(source, n)),
  stddev: ({ source }, n) => rolling(source, n, deviation),
  zscore: ({ source }, n) => rolling(source, n, (w) => (w.at(-1) - mean(w)) / (deviation(w) || 1)),
  bollinger: ({ source }, n) =>
    bands(
      sma(source, n),
      rolling(source, n, (w) => 2 * deviation(w)),
    ),
  slope: ({ source }, n) => fields(trend(source, n), "slope").slope,
  trendline: ({ source }, n) => fields(trend(source, n), "slope", "intercept", "residual"),
  regression: ({ y, x }, n) => fields(paired(y, x, n, leastSquares), "slope", "intercept", "residual"),
  correlation: ({ a, b }, n) => paired(a, b, n, (p, q) => covariance(p, q) / (deviation(p) * deviation(q) || 1)),
  trueRange,
  donchian({ high, low }, n) {
    const [upper, lower] = [highest(high, n), lowest(low, n)];
    return { upper, middle: zip((a, b) => (a + b) / 2, upper, lower), lower };
  },
  cci: (bars, n) =>
    rolling(triple(bars), n, (w) => (w.at(-1) - mean(w)) / (0.015 * mean(w.map((p) => Math.abs(p - mean(w)))) || 1)),
  williamsR: (bars, n) => zip((k) => k - 100, place(bars, n)),
  stochastic(bars, n) {
    const k = sma(place(bars, n), 3);
    return { k: zip((value) => value, k, sma(k, 3)), d: sma(k, 3) };
  },
  mfi(bars, n) {
    const flow = (side) =>
      rolling(
        zip((d, p, v) => (side * d > 0 ? p * v : 0), change(triple(bars)), triple(bars), bars.volume),
        n,
        total,
      );
    return zip((up, down) => share(up, up + down, 50), flow(1), flow(-1));
  },
  aroon: ({ high, low }, n) => ({
    up: rolling(high, n + 1, (w) => (100 * w.lastIndexOf(Math.max(...w))) / n),
    down: rolling(low, n + 1, (w) => (100 * w.lastIndexOf(Math.min(...w))) / n),
  }),
};

export const RECURSIVE = {
  ema: ({ source }, n) => ema(source, n),
  dema: ({ source }, n) => zip((a, b) => 2 * a - b, ema(source, n), ema(ema(source, n), n)),
  tema({ source }, n) {
    const twice = ema(ema(source, n), n);
    return zip((a, b, c) => 3 * a - 3 * b + c, ema(source, n), twice, ema(twice, n));
  },
  kama({ source }, n) {
    let average = source[n - 1];
    const step = (value, net, path) => {
      average += ((path === 0 ? 1 : Math.abs(net) / path) * (2 / 3 - 2 / 31) + 2 / 31) ** 2 * (value - average);
      return average;
    };
    return zip(step, source, change(source, n), rolling(zip(Math.abs, change(source)), n, total));
  },
  rsi({ source }, n) {
    const moves = (side) =>
      wilder(
        zip((d) => Math.max(side * d, 0), change(source)),
        n,
      );
    return zip((gain, loss) => share(gain, gain + loss, 50), moves(1), moves(-1));
  },
  atr,
  adx(bars, n) {
    const [up, down] = [change(bars.high), zip((d) => -d, change(bars.low))];
    const average = (moves) => wilder([0, ...moves.slice(1)], n).map((value, i) => (i < n ? undefined : value));
    const line = (a, b) =>
      zip(
        (move, range) => share(move, range, 0),
        average(zip((p, q) => (p > q && p > 0 ? p : 0), a, b)),
        average(trueRange(bars)),
      );
    const [plusDi, minusDi] = [line(up, down), line(down, up)];
    return {
      adx: wilder(
        zip((p, m) => share(Math.abs(p - m), p + m, 0), plusDi, minusDi),
        n,
      ),
      plusDi,
      minusDi,
    };
  },
  obv: ({ close, volume }) =>
    close.map((_, i) =>
      total(volume.slice(0, i + 1).map((v, j) => (j === 0 ? v : v * Math.sign(close[j] - close[j - 1])))),
    ),
  macd({ source }, n) {
    const late = source.map((value, i) => (i < 26 - n ? undefined : value));
    const gap = zip((fast, slow) => fast - slow, ema(late, n), ema(source, 26));
    const signal = ema(gap, 9);
    return { macd: zip((g) => g, gap, signal), signal, histogram: zip((g, s) => g - s, gap, signal) };
  },
  keltner: (bars, n) =>
    bands(
      ema(bars.close, n),
      zip((range) => 2 * range, atr(bars, 10)),
    ),
  supertrend(bars, n) {
    let [upper, lower, direction] = [Infinity, -Infinity, -1];
    const step = (high, low, close, before, range) => {
      const [above, below] = [(high + low) / 2 + 3 * range, (high + low) / 2 - 3 * range];
      upper = before > upper + 1e-9 ? above : Math.min(upper, above);
      lower = before < lower - 1e-9 ? below : Math.max(lower, below);
      direction = close > upper + 1e-9 ? 1 : close < lower - 1e-9 ? -1 : direction;
      return { line: direction > 0 ? lower : upper, direction };
    };
    return fields(zip(step, bars.high, bars.low, bars.close, lag(bars.close), atr(bars, n)), "line", "direction");
  },
  sar({ high, low }) {
    let long = !(low[0] - low[1] > Math.max(0, high[1] - high[0]));
    let [stop, extreme, speed] = long ? [low[0], high[1], 0.02] : [high[0], low[1], 0.02];
    return high.map((_, i) => {
      if (i === 0) return undefined;
      const before = Math.max(i - 1, 1);
      const clear = (level) => (long ? Math.min(level, low[i], low[before]) : Math.max(level, high[i], high[before]));
      if (long ? low[i] <= stop + 1e-9 : high[i] >= stop - 1e-9) {
        long = !long;
        [stop, extreme, speed] = [clear(extreme), long ? high[i] : low[i], 0.02];
      } else if (long ? high[i] > extreme : low[i] < extreme) {
        [extreme, speed] = [long ? high[i] : low[i], Math.min(speed + 0.02, 0.2)];
      }
      const level = stop;
      stop = clear(stop + speed * (extreme - stop));
      return level;
    });
  },
  vwap(bars) {
    const prices = triple(bars).map((price) => price / 3);
    const day = (i) => bars.time[i] / 86_400_000_000_000n;
    return prices.map((price, i) => {
      const rows = [...prices.keys()].filter((j) => j <= i && day(j) === day(i));
      const volume = total(rows.map((j) => bars.volume[j]));
      return volume === 0 ? price : total(rows.map((j) => prices[j] * bars.volume[j])) / volume;
    });
  },
};
