import type { Bootstrap, Range } from "../../metrics/bootstrap.js";
import { formatMetric } from "../../metrics/format.js";
import type { MetricName } from "../../metrics/metrics.js";
import { type Unit, unitName } from "../../metrics/units.js";
import { type Conclusion, concludeSweep, concludeWalk, type SweepEvidence } from "../../research/conclusion.js";
import { type ScoreName, shownScore } from "../../research/scores.js";
import type { WalkSummary } from "../../research/walk-result.js";

/** The verdict on a sweep, and then each figure with its sentence. */
export function judgementLines(sweep: SweepEvidence & { readonly unit: Unit }): string[] {
  const { conclusion, shuffles, deflatedSharpe, deflation, neighbourhood, pbo, overfitting } = concludeSweep(sweep);
  return verdictLines(conclusion, [
    ...(shuffles ? [shuffles.verdict] : []),
    ...figureLine("Deflated Sharpe", "deflatedSharpe", deflatedSharpe, deflation),
    ...figureLine("Neighbourhood", "neighbourhood", neighbourhood?.score, neighbourhood),
    ...figureLine("Probability of overfitting", "pbo", pbo, overfitting),
    ...rangeLines(sweep.bootstrap, sweep.unit, " They do not allow for the winner's having been chosen."),
  ]);
}

export function walkJudgementLines(walk: WalkSummary): string[] {
  return verdictLines(concludeWalk(walk).conclusion, [
    ...(walk.shuffles ? [walk.shuffles.verdict] : []),
    walk.verdict,
    ...rangeLines(walk.bootstrap, walk.unit),
  ]);
}

function verdictLines({ finding, title, verdict }: Conclusion, evidence: readonly string[]): string[] {
  const shown = finding === "no-winner" ? [] : evidence;
  return ["", `Verdict: ${title}. ${verdict}`, ...shown.map((line) => `  ${line}`)];
}

function figureLine(
  label: string,
  name: ScoreName,
  value: number | null | undefined,
  details?: { verdict: string },
): string[] {
  if (!details) return [];
  return [
    typeof value === "number" ? `${label} ${shownScore(name, value).toFixed(3)}. ${details.verdict}` : details.verdict,
  ];
}

/** Nothing for a record that was made without a bootstrap. */
function rangeLines(bootstrap: Bootstrap | undefined, unit: Unit, caveat = ""): string[] {
  if (!bootstrap) return [];
  const { sharpe, maxDrawdownPct, maxDrawdownPips } = bootstrap;
  if (!sharpe) return [bootstrap.verdict];
  const span = (name: MetricName, { low, high }: Range): string =>
    `${formatMetric(name, low, unit)} to ${formatMetric(name, high, unit)}`;
  const drawdown = maxDrawdownPips
    ? `${span("maxDrawdownPips", maxDrawdownPips)} ${unitName(unit)}`
    : `${span("maxDrawdownPct", maxDrawdownPct as Range)}%`;
  return [`90% ranges: Sharpe ratio ${span("sharpe", sharpe)}, deepest daily drawdown ${drawdown}.${caveat}`];
}

export function runRangeLines({ bootstrap, unit }: { bootstrap?: Bootstrap; unit: Unit }): string[] {
  return bootstrap?.sharpe ? ["", ...rangeLines(bootstrap, unit)] : [];
}
