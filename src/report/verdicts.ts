import type { Unit } from "../metrics/units.js";
import {
  type Conclusion,
  concludeSweep,
  concludeWalk,
  type Finding,
  type SweepEvidence,
} from "../research/conclusion.js";
import { LEVEL, shownPValue, shownScore, THRESHOLDS } from "../research/scores.js";
import type { ShuffleTest } from "../research/shuffles/result.js";
import type { WalkSummary } from "../research/walk-result.js";
import type { Format, Section, Tone, Verdict } from "./model.js";
import { rangeSections } from "./ranges.js";
import { shuffleSections } from "./shuffles.js";

const TONES: Record<Finding, Tone> = {
  "no-winner": "unknown",
  "no-gain": "bad",
  unproven: "unknown",
  luck: "bad",
  fragile: "unknown",
  edge: "good",
};

/** A report leads with the `verdict`, and gives the `evidence` after the figures that it is about. */
interface Judged {
  readonly verdict: Section;
  readonly evidence: readonly Section[];
}

/** A figure, and whether it speaks for an edge. */
interface Test {
  readonly label: string;
  readonly value: number | null;
  readonly sentence: string;
  readonly format?: Format;
  readonly passed: boolean;
  /** Whether failing it makes an edge fragile. */
  readonly qualifies?: true;
  readonly words: readonly [passed: string, failed: string];
}

export function judgedSweep(sweep: SweepEvidence & { readonly unit: Unit }): Judged {
  const { conclusion, deflatedSharpe = null, deflation, neighbourhood, pbo = null, overfitting } = concludeSweep(sweep);
  const tests: (Test | undefined)[] = [
    shuffleTest(sweep),
    deflation && {
      label: "Deflated Sharpe ratio",
      value: deflatedSharpe && shownScore("deflatedSharpe", deflatedSharpe),
      sentence: deflation.verdict,
      passed: !deflation.lucky,
      words: ["0.95 or more", "Below 0.95"],
    },
    {
      label: "Probability of overfitting",
      value: pbo && shownScore("pbo", pbo),
      sentence: overfitting?.verdict ?? "Add --pbo to the sweep for this figure.",
      passed: (pbo ?? 1) < THRESHOLDS.pbo,
      qualifies: true,
      words: ["Below even odds", "Likely overfit"],
    },
    neighbourhood && {
      label: "Neighbourhood score",
      value: neighbourhood.score && shownScore("neighbourhood", neighbourhood.score),
      sentence: neighbourhood.verdict,
      passed: neighbourhood.shape === "plateau",
      qualifies: true,
      words: ["Plateau", "Spike"],
    },
  ];
  const chosen = "They do not allow for the winner's having been chosen, so they flatter it.";
  return {
    verdict: banner(conclusion),
    evidence: [
      ...testSections(tests, conclusion),
      ...shuffleSections(sweep, sweep.unit, "winner"),
      ...rangeSections(sweep.bootstrap, sweep.unit, chosen),
    ],
  };
}

export function judgedWalk(walk: WalkSummary): Judged {
  const { conclusion } = concludeWalk(walk);
  return {
    verdict: banner(conclusion),
    evidence: [
      ...testSections([shuffleTest(walk)], conclusion),
      ...shuffleSections(walk, walk.unit, "walk"),
      ...rangeSections(walk.bootstrap, walk.unit),
    ],
  };
}

function banner({ finding, title, verdict }: Conclusion): Section {
  return { body: { type: "banner", tone: TONES[finding], title, sentence: verdict } };
}

function shuffleTest({ shufflePValue, shuffles }: Partial<ShuffleTest>): Test | undefined {
  if (!shuffles || !shufflePValue) return undefined;
  return {
    label: "Shuffle p-value",
    value: shownPValue(shufflePValue),
    format: "exact",
    sentence: shuffles.verdict,
    passed: shufflePValue <= LEVEL,
    words: [`${LEVEL} or less`, `Above ${LEVEL}`],
  };
}

function testSections(tests: readonly (Test | undefined)[], { finding }: Conclusion): Section[] {
  const verdicts = tests.flatMap((test) => (test ? badged(test, finding) : []));
  return verdicts.length > 0 ? [{ heading: "The evidence", body: { type: "verdicts", verdicts } }] : [];
}

/** A badge has a tone only where that is the verdict's, so a plateau of losses is not shown as good news. */
function badged(
  { label, value, sentence, format = "score", passed, qualifies, words }: Test,
  finding: Finding,
): Verdict {
  const figure = { label, value, sentence, format };
  if (value === null) return { ...figure, tone: "unknown", word: "No figure" };
  const tone = passed ? "good" : "bad";
  const agrees = finding === "fragile" ? passed || qualifies : tone === TONES[finding];
  return { ...figure, tone: agrees ? tone : "plain", word: words[passed ? 0 : 1] };
}
