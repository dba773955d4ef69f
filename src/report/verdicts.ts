import type { Judgement } from "../research/judge.js";
import type { Section, Verdict } from "./model.js";

/** Whether a sweep's winner is real, in the figures and sentences that the command line prints. */
export function verdicts({ deflatedSharpe, deflation, neighbourhood, pbo = null, overfitting }: Judgement): Section {
  const list = [
    verdict(
      "Deflated Sharpe ratio",
      deflatedSharpe,
      deflation.verdict,
      deflation.lucky ? bad("May be luck") : good("Unlikely to be luck"),
    ),
    verdict(
      "Probability of overfitting",
      pbo,
      overfitting?.verdict ?? "Add --pbo to the sweep for this figure.",
      (pbo ?? 1) < 0.5 ? good("Below even odds") : bad("Likely overfit"),
    ),
    verdict(
      "Neighbourhood score",
      neighbourhood.score,
      neighbourhood.verdict,
      neighbourhood.shape === "plateau" ? good("Plateau") : bad("Spike"),
    ),
  ];
  return { heading: "Is it real?", body: { type: "verdicts", verdicts: list } };
}

type Badge = Pick<Verdict, "tone" | "word">;

const good = (word: string): Badge => ({ tone: "good", word });
const bad = (word: string): Badge => ({ tone: "bad", word });
const UNKNOWN: Badge = { tone: "unknown", word: "No figure" };

function verdict(label: string, value: number | null, sentence: string, badge: Badge): Verdict {
  return { label, value, sentence, format: "score", ...(value === null ? UNKNOWN : badge) };
}
