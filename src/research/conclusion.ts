import { formatCount, plural } from "../core/limits.js";
import type { Bootstrap } from "../metrics/bootstrap.js";
import type { Metrics } from "../metrics/metrics.js";
import type { Row } from "../search/rows.js";
import { comparisonOf, type Deflated, type Deflation } from "./deflated-sharpe.js";
import type { Neighbourhood } from "./neighbourhood.js";
import type { Pbo } from "./pbo.js";
import { LEVEL, THRESHOLDS } from "./scores.js";
import type { ShuffleTest } from "./shuffles/result.js";

/** With fewer, no p-value is as low as the level. */
const FEWEST_SHUFFLES = 19;
/** The standard normal value that is exceeded at the level. */
const CRITICAL_VALUE = 1.645;
const FEWEST_TRADES = 10;
const YEAR_MILLIS = 365.25 * 86_400_000;

const TITLES = {
  "no-winner": "No winner",
  "no-gain": "No gain",
  unproven: "Too little evidence",
  luck: "May be luck",
  fragile: "Unlikely to be luck, but fragile",
  edge: "Unlikely to be luck",
};

export type Finding = keyof typeof TITLES;

/** The one verdict on a sweep or a walk, from all of its evidence. */
export interface Conclusion {
  readonly finding: Finding;
  /** The finding in a few words. */
  readonly title: string;
  /** Why, in plain sentences. */
  readonly verdict: string;
}

export interface Concluded {
  readonly conclusion: Conclusion;
}

/** Whether a sweep's winner is real. `pbo` and the shuffles are there when they were asked for. */
export interface Judgement extends Deflated, Partial<Pbo>, Partial<ShuffleTest> {
  readonly neighbourhood: Neighbourhood;
  /** Of the winner. Early records have none. */
  readonly bootstrap?: Bootstrap;
}

/** A sweep that is ranked afresh lacks the evidence that was about its own winner. */
export type SweepEvidence = Partial<Judgement> & {
  readonly top: readonly Row[];
  readonly sets: number;
  readonly failed: number;
};

interface WalkEvidence extends Partial<ShuffleTest> {
  readonly metrics: Metrics;
  readonly bootstrap?: Bootstrap;
  readonly folds: readonly { readonly testFrom: string; readonly testTo: string }[];
}

/** What is known of a sweep's winner or of a walk's account. */
interface Case extends Partial<ShuffleTest> {
  readonly subject: string;
  /** Its metrics, or why nothing was traded. */
  readonly result: Metrics | string;
  /** The test that stands in for shuffles. `passed` is null if it could not be made. */
  readonly test: { readonly passed: boolean | null; readonly reason: string };
  readonly testName: string;
  readonly weaknesses: readonly string[];
}

function decide({ subject, result, shufflePValue, shuffles, test, testName, weaknesses }: Case): Conclusion {
  const found = (finding: Finding, verdict: string): Conclusion => ({ finding, title: TITLES[finding], verdict });
  const edge = (reason: string): Conclusion =>
    weaknesses.length > 0 ? found("fragile", `${reason} But ${weaknesses.join(", and ")}.`) : found("edge", reason);
  if (typeof result === "string") return found("no-winner", result);
  const shortfall = shortfallOf(result);
  if (shortfall) return found("no-gain", `${subject} ${shortfall}.`);

  const trades = result.trades ?? 0;
  if (shuffles?.winners.length && typeof shufflePValue === "number") {
    const often = `The same optimisation ${shufflePValue <= LEVEL ? "seldom does" : "can do"} as well on shuffled prices.`;
    const outranks = ` That outranks ${testName}.`;
    if (shufflePValue <= LEVEL) return edge(test.passed === false ? often + outranks : often);
    const { failed = 0, atLeastAsGood, count } = shuffles;
    if (failed > 0 && (1 + atLeastAsGood - failed) / (count + 1) <= LEVEL)
      return found("unproven", `The strategy failed in ${plural(failed, "shuffle")}; mend that, and test it again.`);
    if (count >= FEWEST_SHUFFLES || atLeastAsGood > 0) return found("luck", test.passed ? often + outranks : often);
    if (!test.passed || trades < FEWEST_TRADES)
      return found("unproven", `No shuffle did as well, but it takes ${FEWEST_SHUFFLES} of them to show an edge.`);
  }
  if (trades < FEWEST_TRADES) return found("unproven", `${subject} made only ${plural(trades, "trade")}.`);
  if (test.passed === null) return found("unproven", test.reason);
  if (test.passed) return edge(test.reason);
  return found("luck", shuffles ? test.reason : `${test.reason} Shuffles make a sharper test.`);
}

function shortfallOf({ ruined, returnPct, netPips, sharpe }: Metrics): string | undefined {
  const gain = returnPct ?? netPips ?? 0;
  if (ruined) return "was ruined";
  if (gain <= 0) return gain < 0 ? "lost money" : "only broke even";
  return sharpe !== null && sharpe <= 0 ? "earned no more than cash would have" : undefined;
}

/** Gives a sweep its verdict, whether it is new or from a record of any age. */
export function concludeSweep<Sweep extends SweepEvidence>(sweep: Sweep): Sweep & Concluded {
  const { deflation, neighbourhood, pbo } = sweep;
  const conclusion = decide({
    ...sweep,
    subject: "The best set",
    result: winnerOf(sweep),
    test: deflationTest(deflation),
    testName: "the deflated Sharpe ratio",
    weaknesses: [
      ...(neighbourhood?.shape === "spike" ? ["the sets next to it do much worse"] : []),
      ...((pbo ?? 0) >= THRESHOLDS.pbo ? ["the order of the sets does not last from some days to others"] : []),
    ],
  });
  return ledBy(conclusion, deflation ? { ...sweep, deflation: deferring(deflation, conclusion.finding) } : sweep);
}

/** The conclusion comes first in JSON, and replaces any earlier one. */
function ledBy<Summary extends object>(conclusion: Conclusion, summary: Summary): Summary & Concluded {
  return Object.assign({ conclusion }, summary, { conclusion });
}

function winnerOf({ top: [first], sets, failed }: SweepEvidence): Metrics | string {
  if (failed === sets) return "Every set failed.";
  if (!first) return "No set qualifies for the ranking.";
  if (first.metrics.trades) return first.metrics;
  return `No set in the ranking made a trade${first.metrics.ruined === undefined ? "" : " without being ruined"}.`;
}

function deflationTest(deflation: Deflation | undefined): Case["test"] {
  if (!deflation) return { passed: null, reason: "This ranking was not tested for luck; sweep with it to test it." };
  const { lucky, evidence } = deflation;
  if (lucky === null || !evidence) return { passed: null, reason: "No test of luck could be made." };
  const tried = `The best of ${formatCount(evidence.trials)} worthless sets`;
  return { passed: !lucky, reason: `${tried} ${lucky ? "could" : "would seldom"} do as well.` };
}

/** The deflated Sharpe ratio's sentence keeps its own judgement only if that is the verdict. */
function deferring(deflation: Deflation, finding: Finding): Deflation {
  const { lucky, evidence, luckySharpe } = deflation;
  if (!evidence || luckySharpe === null) return deflation;
  const agreeing: Finding[] = !lucky ? ["edge", "fragile"] : [evidence.sharpe > 0 ? "luck" : "no-gain"];
  if (agreeing.includes(finding)) return deflation;
  return { ...deflation, verdict: `The winner's ${comparisonOf(evidence, luckySharpe, Boolean(lucky))}.` };
}

/** The same for a walk. */
export function concludeWalk<Walk extends WalkEvidence>(walk: Walk): Walk & Concluded {
  const conclusion = decide({
    ...walk,
    subject: "Out of sample, the account",
    result: walk.metrics.trades ? walk.metrics : "No fold made a trade in its test window.",
    test: outOfSampleTest(walk),
    testName: "the Sharpe ratio's range",
    weaknesses: [],
  });
  return ledBy(conclusion, walk);
}

/** Nothing was chosen on these days, so the Sharpe ratio needs no deflating. */
function outOfSampleTest({ bootstrap, metrics: { sharpe }, folds }: WalkEvidence): Case["test"] {
  if (sharpe === null || bootstrap?.sharpe === null)
    return { passed: null, reason: "The Sharpe ratio has no range to test." };
  // A record with no range still has a length, and a yearly Sharpe ratio's standard error is about 1 ÷ √years.
  const years = (Date.parse(folds[folds.length - 1].testTo) - Date.parse(folds[0].testFrom)) / YEAR_MILLIS;
  const passed = bootstrap ? bootstrap.sharpe.low > 0 : sharpe * Math.sqrt(years) > CRITICAL_VALUE;
  return { passed, reason: `Out of sample, the Sharpe ratio is ${passed ? "" : "not "}clearly above 0.` };
}
