import { formatCount } from "../core/limits.js";
import { shapeOf } from "./moments.js";
import { normalBelow, normalExceeded } from "./normal.js";
import { THRESHOLDS } from "./scores.js";

const EULER_MASCHERONI = 0.5772156649015329;
/** Below this, skew and kurtosis say nothing. */
const FEWEST_DAYS = 10;

/** What the deflated Sharpe ratio is computed from. Sharpe ratios and their variance are annual. */
export interface Evidence {
  readonly sharpe: number;
  /** How many sets had a Sharpe ratio. */
  readonly trials: number;
  /** Of the Sharpe ratio that chance gives a worthless set over as many days. */
  readonly variance: number;
  readonly days: number;
  readonly daysAYear: number;
  /** Of the winner's daily results. The kurtosis is raw: 3 for a normal distribution. */
  readonly skew: number;
  readonly kurtosis: number;
}

export interface Deflation {
  /** Whether the deflated Sharpe ratio is below 0.95. Null if there is none. */
  readonly lucky: boolean | null;
  /** The annual Sharpe ratio that the best of as many worthless sets would be expected to have. */
  readonly luckySharpe: number | null;
  readonly evidence: Evidence | null;
  /** One plain sentence: what the figure means, or why there is none. */
  readonly verdict: string;
}

export interface Deflated {
  /** The confidence, from 0 to 1, that the winner's true Sharpe ratio is above what luck gives the best of the sets. */
  readonly deflatedSharpe: number | null;
  readonly deflation: Deflation;
}

/** Bailey and López de Prado, "The Deflated Sharpe Ratio", 2014. */
export function deflatedSharpe(evidence: Evidence): number {
  const { days, daysAYear, skew, kurtosis } = evidence;
  const daily = evidence.sharpe / Math.sqrt(daysAYear);
  const hurdle = luckySharpe(evidence) / Math.sqrt(daysAYear);
  const error = Math.sqrt((1 - skew * daily + ((kurtosis - 1) / 4) * daily * daily) / (days - 1));
  return normalBelow((daily - hurdle) / error);
}

function luckySharpe({ trials, variance }: Evidence): number {
  const best =
    (1 - EULER_MASCHERONI) * normalExceeded(1 / trials) + EULER_MASCHERONI * normalExceeded(1 / (trials * Math.E));
  return Math.sqrt(variance) * best;
}

/** Judges a winner, given its daily results and how many sets had a Sharpe ratio. */
export function deflate(sharpe: number | null, days: Float64Array, daysAYear: number, trials: number): Deflated {
  if (days.length < FEWEST_DAYS)
    return noDeflatedSharpe(`it needs ${FEWEST_DAYS} days with prices, and the window has ${days.length}`);
  if (sharpe === null) return noDeflatedSharpe("the winner has no Sharpe ratio");
  if (trials < 2) return noDeflatedSharpe("it needs at least 2 sets with a Sharpe ratio to compare");
  // The variance among the sets' own ratios will not do: costs and real edges spread them too.
  const variance = daysAYear / (days.length - 1);
  const evidence = { sharpe, trials, variance, days: days.length, daysAYear, ...shapeOf(days) };
  const value = deflatedSharpe(evidence);
  if (Number.isNaN(value)) return noDeflatedSharpe("the winner's daily results vary too little");

  const lucky = value < THRESHOLDS.deflatedSharpe;
  const hurdle = luckySharpe(evidence);
  const doubt = sharpe > 0 ? "may well be luck" : "shows no edge";
  const verdict = `The winner ${lucky ? doubt : "is unlikely to be luck"}: its ${comparisonOf(evidence, hurdle, lucky)}.`;
  return { deflatedSharpe: value, deflation: { lucky, luckySharpe: hurdle, evidence, verdict } };
}

/** The figures behind the ratio, with no judgement. */
export function comparisonOf({ sharpe, trials }: Evidence, hurdle: number, lucky: boolean): string {
  const chance = `the ${hurdle.toFixed(2)} that chance alone would give the best of ${formatCount(trials)} sets`;
  return `Sharpe ratio of ${sharpe.toFixed(2)} is ${lucky ? "not " : ""}clearly above ${chance}`;
}

export function noDeflatedSharpe(reason: string): Deflated {
  const verdict = `There is no deflated Sharpe ratio: ${reason}.`;
  return { deflatedSharpe: null, deflation: { lucky: null, luckySharpe: null, evidence: null, verdict } };
}
