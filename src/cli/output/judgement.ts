import type { Judgement } from "../../research/judge.js";

/** Each figure with its sentence. A sweep that is ranked afresh may lack those that were about its own winner. */
export function judgementLines(judgement: Partial<Judgement>): string[] {
  const { deflatedSharpe, deflation, neighbourhood, pbo, overfitting } = judgement;
  const figures = [
    ["Deflated Sharpe", deflatedSharpe, deflation],
    ["Neighbourhood", neighbourhood?.score, neighbourhood],
    ["Probability of overfitting", pbo, overfitting],
  ] as const;
  const lines = figures.flatMap(([label, value, details]) => {
    if (!details) return [];
    return typeof value === "number" ? `${label} ${value.toFixed(3)}. ${details.verdict}` : details.verdict;
  });
  return lines.length > 0 ? ["", ...lines] : [];
}
