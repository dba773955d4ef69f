import { formatMetric } from "./format.js";
import type { Metrics } from "./metrics.js";
import { hasMoney, type Unit, unitName } from "./units.js";

export interface VersusHolding {
  /** 1 if it did better, −1 if worse, and 0 if the two read the same. */
  readonly sign: number;
  readonly answer: string;
  /** The two results. */
  readonly figures: string;
}

/** Did it beat buying and holding? In money if there is any. Undefined if nothing was traded. */
export function versusHolding(metrics: Partial<Metrics>, unit: Unit): VersusHolding | undefined {
  const [name, heldName, verb, suffix] = hasMoney(metrics)
    ? (["returnPct", "buyHoldPct", "returned", "%"] as const)
    : (["netPips", "buyHoldPips", "made", ` ${unitName(unit)}`] as const);
  const [own, held] = [metrics[name], metrics[heldName]];
  if (!metrics.trades || typeof own !== "number" || typeof held !== "number") return undefined;
  const [ownText, heldText] = [own, held].map((value) => formatMetric(name, value, unit) + suffix);
  const sign = ownText === heldText ? 0 : Math.sign(own - held);
  return {
    sign,
    answer: `It ${["did not beat", "matched", "beat"][sign + 1]} buying and holding`,
    figures: `${verb} ${ownText}, against ${heldText}`,
  };
}

/** The same as one sentence, if there is an answer. */
export function versusHoldingLines(metrics: Partial<Metrics>, unit: Unit): string[] {
  const versus = versusHolding(metrics, unit);
  return versus ? [`${versus.answer}: it ${versus.figures}.`] : [];
}
