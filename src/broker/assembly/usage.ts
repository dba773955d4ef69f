// How hard a portfolio works its money: the figures behind `maxLeverage` and `turnover`.

import { closeAtRow, nextHeld } from "./equity";
import { account, exposureOf, money, positionAt } from "./layout";

/** Takes in a row's mark, at which the money is `equity`. */
export function markUsage(row: i32, equity: f64): void {
  let gross = 0.0;
  for (let index = nextHeld(0); index >= 0; index = nextHeld(index + 1)) {
    gross += abs(exposureOf(positionAt(index), money()).slope * closeAtRow(positionAt(index), row));
  }
  addUsage(equity, gross);
}

export function addUsage(equity: f64, gross: f64): void {
  const a = account();
  a.equitySum += equity;
  if (equity > 0) a.maxLeverage = max(a.maxLeverage, gross / equity);
}
