import { rateAt } from "../broker/carry/rates.js";
import type { SourceTerms, Terms } from "../broker/terms.js";
import { toMillis } from "../time/units.js";

/** An amount of a source's price in the account's money, when the source is at `price`. */
export function inMoney(amount: number, terms: Terms, source: string, time: bigint, price: number): number {
  const { pointValue, convert } = terms.sources.get(source) as SourceTerms;
  const rate = convert === "inverse" ? 1 / price : convert ? rateAt(convert, toMillis(time)) : 1;
  return amount * pointValue * rate;
}
