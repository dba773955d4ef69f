import type { Prices } from "aura-sim";

const TICKS = 1e5;
const HALF_SPREAD = 5;
const DAY = 86_400_000_000_000n;

export interface Totals {
  trades: number;
  net: number;
  drawdown: number;
  dailySquares: number;
}

/** The SMA-cross sweep as one would write it without a framework, in whole ticks so that it makes the same trades. */
export function handLoop({ time, columns }: Prices, maxFast: number, maxSlow: number): Totals {
  const [open, close] = [columns.open, columns.close].map((prices = new Float64Array()) =>
    prices.map((price) => Math.round(price * TICKS)),
  );
  const endsDay = Uint8Array.from(time, (label, i) => Number(label / DAY !== (time[i + 1] ?? -DAY) / DAY));
  const averages = Array.from({ length: maxSlow + 1 }, (_, length) => average(close, length));
  const totals = { trades: 0, net: 0, drawdown: 0, dailySquares: 0 };
  for (let fast = 2; fast <= maxFast; fast++) {
    for (let slow = fast + 1; slow <= maxSlow; slow++)
      trade(averages[fast], averages[slow], open, close, endsDay, totals);
  }
  return totals;
}

function average(values: Float64Array, length: number): Float64Array {
  const means = new Float64Array(values.length);
  for (let i = 0, sum = 0; i < values.length; i++) {
    sum += values[i] - (i < length ? 0 : values[i - length]);
    means[i] = i < length - 1 ? Number.NaN : sum / length;
  }
  return means;
}

function trade(
  fast: Float64Array,
  slow: Float64Array,
  open: Float64Array,
  close: Float64Array,
  endsDay: Uint8Array,
  totals: Totals,
): void {
  let side = 0;
  let wanted = 0;
  let position = 0;
  let cash = 0;
  let equity = 0;
  let peak = 0;
  let drawdown = 0;
  let yesterday = 0;
  for (let i = 0; i < close.length; i++) {
    if (wanted !== position) {
      cash -= (wanted - position) * open[i] + Math.abs(wanted - position) * HALF_SPREAD;
      position = wanted;
      totals.trades++;
    }
    equity = cash + position * close[i];
    if (equity > peak) peak = equity;
    else if (peak - equity > drawdown) drawdown = peak - equity;
    if (endsDay[i] === 1) {
      totals.dailySquares += (equity - yesterday) * (equity - yesterday);
      yesterday = equity;
    }
    const now = fast[i] > slow[i] ? 1 : fast[i] < slow[i] ? -1 : side;
    if (now !== side && side !== 0) wanted = now;
    side = now;
  }
  totals.net += equity;
  totals.drawdown += drawdown;
}
