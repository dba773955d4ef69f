import type { Setup } from "../backtest/setup.js";
import { tradedBy } from "../broker/compile.js";
import type { Prices } from "../core/prices.js";
import type { Track } from "../engine/timeline/timeline.js";
import type { Line } from "./model.js";
import type { TimeAxis } from "./time-axis.js";

/** The curve that ends on `buyHoldPct` or, without a money account, on `buyHoldPips`, for the setup's window. */
export function buyAndHoldLine(axis: TimeAxis, setup: Setup): Line {
  const { blueprint, timeline, terms } = setup.localJob(setup.grid.variants[0]);
  const { labels } = axis;
  const { cash } = terms;
  const held = tradedBy(blueprint)
    .map((source) => ({ source, ...(timeline.tracks.get(source) as Track) }))
    .filter(({ firstRow, rows }) => firstRow < rows);
  const curve = new Float64Array(labels.length).fill(cash ?? 0);
  for (const { source, time, columns, firstRow, rows } of held) {
    const { open, close, ask, bid } = columns as Required<Prices["columns"]>;
    const [paid, worth] = [(ask ?? open)[firstRow], bid ?? close];
    const units = cash === undefined ? 1 / (terms.sources.get(source)?.pip ?? 1) : cash / held.length / Math.abs(paid);
    for (let bar = 0, row = firstRow; bar < labels.length; bar++) {
      // Quotes that share a label take a bar each, and the last bar with it takes the rest.
      while (row < rows && time[row] <= labels[bar]) if (time[row++] === labels[bar + 1]) break;
      if (row > firstRow) curve[bar] += units * (worth[row - 1] - paid);
    }
  }
  return { name: "buy and hold", style: "line", series: { close: axis.thin(labels, { close: curve }).close } };
}
