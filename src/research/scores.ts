// How a score is rounded for reading, so that its figure, its sentence and its judgement agree.

/** The scores from which each test changes its judgement. */
export const THRESHOLDS = { deflatedSharpe: 0.95, neighbourhood: 0.7, pbo: 0.5 };

/** A p-value up to this passes. */
export const LEVEL = 0.05;

export type ScoreName = keyof typeof THRESHOLDS;

function thousandths(name: ScoreName, score: number): number {
  const nearest = Math.round(1000 * score);
  return score < THRESHOLDS[name] ? Math.min(nearest, 1000 * THRESHOLDS[name] - 1) : nearest;
}

/** To three decimals, but never up to a threshold that it missed. */
export function shownScore(name: ScoreName, score: number): number {
  return thousandths(name, score) / 1000;
}

/** The shown score as a whole percentage, unless that would reach a threshold that it missed. */
export function scorePercent(name: ScoreName, score: number): string {
  const exact = thousandths(name, score) / 10;
  const whole = Math.round(exact);
  return `${score < THRESHOLDS[name] && whole >= 100 * THRESHOLDS[name] ? exact : whole}%`;
}

/** To three digits, since three decimals would show a very small one as 0, but never down to the level that it missed. */
export function shownPValue(p: number): number {
  return Number((p > LEVEL ? Math.max(p, LEVEL + 0.0001) : p).toPrecision(3));
}
