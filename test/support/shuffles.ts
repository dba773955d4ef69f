import { Shuffler } from "../../src/backtest/shuffle/history.js";

/** The sources as one shuffle has them. */
export function shuffled(sources, { seed = 1, number = 0, windows = [{}] } = {}) {
  const shuffler = new Shuffler(sources, windows);
  const columns = shuffler.copy();
  shuffler.shuffle(seed, number, columns);
  return sources.map((prices, i) => ({ ...prices, columns: columns[i] }));
}

/** Only the rows that `keep` accepts. */
export function rowsWhere(prices, keep) {
  const kept = (_, row) => keep(row);
  const columns = Object.entries(prices.columns).map(([field, values]) => [field, values.filter(kept)]);
  return { ...prices, time: prices.time.filter(kept), columns: Object.fromEntries(columns) };
}
