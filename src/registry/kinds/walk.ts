import { withRunner, withSingleRunner } from "../../farm/open.js";
import { WALK_OPTIONS } from "../../options/table.js";
import { concludeWalk } from "../../research/conclusion.js";
import { planFolds } from "../../research/folds.js";
import { retraceWalk } from "../../research/out-of-sample.js";
import { planWalkShuffles, walkAndShuffle } from "../../research/shuffles/walk.js";
import { trainingSetup } from "../../research/training.js";
import type { WalkSettings } from "../../research/walk.js";
import type { WalkOutcome, WalkSummary } from "../../research/walk-result.js";
import { searchOf } from "../../search/choose.js";
import { checkSweep } from "../../search/sweep.js";
import { fileNames } from "../file-names.js";
import type { Kind } from "./kind.js";
import { rerun } from "./rerun.js";

export function summariseWalk<T extends WalkOutcome>({
  equity: _,
  trades: __,
  fills: ___,
  ...summary
}: T): Omit<T, "equity" | "trades" | "fills"> {
  return summary;
}

export const WALK: Kind<WalkSettings, WalkOutcome, WalkSummary> = {
  name: "walk",
  settings: WALK_OPTIONS,
  resumable: true,
  withRunner,
  sets(setup, options) {
    checkSweep(setup, options);
    planFolds(setup, options);
    planWalkShuffles(setup, options);
    return searchOf(setup, options);
  },
  parts: (setup, options) => planFolds(setup, options).length,
  part: (setup, options, fold) => ({ setup: trainingSetup(setup, planFolds(setup, options)[fold]) }),
  execute: ({ setup, sets, options }, runner, checkpoints) => walkAndShuffle(setup, sets, runner, options, checkpoints),
  summarise: summariseWalk,
  restore: ({ request, summary }, { setup, options }) =>
    rerun(request, () => withSingleRunner(options, (runner) => retraceWalk(concludeWalk(summary), setup, runner))),
  async startReport(request) {
    const { walkContent } = await import("../../report/walk.js");
    return { finish: (result, setup) => walkContent(result, setup, fileNames(request)) };
  },
  async storedReport(stored, work) {
    const { walkContent, walkFigures } = await import("../../report/walk.js");
    const result = work && (await WALK.restore(stored, work));
    return result
      ? { content: walkContent(result, work.setup, fileNames(stored.request)), hasCurves: true }
      : { content: walkFigures(stored.summary), hasCurves: false };
  },
};
