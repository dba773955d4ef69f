import fc from "fast-check";
import { at, MINUTE } from "./prices.js";

// The evening before New York's clocks go forward.
const START = at("2024-03-09T18:00");

/** Minutes after the start. */
export const minute = (count) => START + BigInt(count) * MINUTE;

const moves = (gaps) =>
  fc.array(fc.record({ gap: fc.constantFrom(...gaps), move: fc.integer({ min: -25, max: 25 }), reach: fc.nat(15) }), {
    minLength: 12,
    maxLength: 50,
    size: "max",
  });

function walk(steps, first, toRecord) {
  let [time, ticks] = [first, 12_000];
  return steps.map(({ gap, move, reach }, i) => {
    const record = toRecord(time, ticks, ticks + move, reach, i === steps.length - 1 ? Infinity : gap);
    time += gap;
    ticks += move + (reach % 3) - 1;
    return record;
  });
}

/** Bars with gaps, repeated times and some that the next one cuts short. */
const barFeeds = (length) =>
  fc
    .tuple(moves([...Array(8).fill(length), 3 * length, length / 2, 0]), fc.constantFrom(0, 0, 10))
    .map(([steps, first]) => ({
      barLength: `${length}m`,
      records: walk([{ gap: length, move: 1, reach: 1 }, ...steps], first, (time, open, close, reach, gap) => ({
        time: minute(time),
        end: minute(time + Math.min(length, gap)),
        open: open / 1e4,
        high: (Math.max(open, close) + reach) / 1e4,
        low: (Math.min(open, close) - reach) / 1e4,
        close: close / 1e4,
        volume: reach + 1,
      })),
    }));

const quoteFeeds = moves([0, 5, 15, 30, 60, 200]).map((steps) => ({
  records: walk([{ gap: 15, move: 1, reach: 1 }, ...steps], 0, (time, bid, _, reach) => ({
    time: minute(time),
    bid: bid / 1e4,
    ask: (bid + (reach % 4)) / 1e4,
  })),
}));

/** Feeds for the sources of `wideGraphs`. `dataOf` makes the same into the data of a run. */
export const markets = fc.record({
  bars: barFeeds(60),
  other: fc.constantFrom(20, 60, 180).chain(barFeeds),
  quotes: quoteFeeds,
});

export const tradingOptions = fc
  .tuple(
    fc.record(
      { spread: fc.constant(1.5), fill: fc.constant("close"), from: fc.nat(15).map(minute) },
      { requiredKeys: [] },
    ),
    fc.constantFrom({}, { cash: 10_000, size: "30%", pointValue: 1, commission: 0.0001 }),
  )
  .map(([some, money]) => ({ pip: 0.0001, ...some, ...money }));

export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

export function dataOf(feeds) {
  return mapValues(feeds, ({ barLength, records }) => {
    const { end: _, ...fields } = records[0];
    return { barLength, duplicates: "all", ...mapValues(fields, (_, field) => records.map((record) => record[field])) };
  });
}

export async function collect(updates) {
  const all = [];
  for await (const update of updates) all.push(update);
  return all;
}
