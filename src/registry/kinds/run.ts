import { type BootstrappedRun, onlySet, type RunSummary, runPrepared } from "../../backtest/run.js";
import { withSingleRunner } from "../../farm/open.js";
import { Sets } from "../../grid/sets.js";
import { SAMPLING } from "../../options/table.js";
import { fixedSearch } from "../../search/search.js";
import { fileNames } from "../file-names.js";
import type { Kind, KindOptions } from "./kind.js";
import { rerun } from "./rerun.js";

export function summariseRun({
  strategy,
  params,
  unit,
  metrics,
  sources,
  bootstrap,
  digest,
}: BootstrappedRun): RunSummary {
  return { strategy, params, unit, metrics, sources, bootstrap, digest };
}

export const RUN: Kind<KindOptions & { readonly seed?: number }, BootstrappedRun, RunSummary> = {
  name: "run",
  settings: { seed: SAMPLING.seed },
  resumable: false,
  withRunner: withSingleRunner,
  sets(setup) {
    onlySet(setup);
    return fixedSearch(new Sets(setup.grid, setup.terms));
  },
  async execute({ setup, options }, runner) {
    // Nodes that came from a file run on a worker thread, where a watchdog can stop them.
    const threaded = options.pool !== undefined || (setup.hasUserNodes && setup.grid.strategy.code !== undefined);
    return { result: await runPrepared(setup, options, threaded ? runner : undefined), computed: 1 };
  },
  summarise: summariseRun,
  restore: ({ request, summary }, work) =>
    rerun(request, async () => {
      const { result } = await withSingleRunner(work.options, (runner) => RUN.execute(work, runner));
      return result.digest === summary.digest ? { ...result, ...summary } : undefined;
    }),
  async startReport(request) {
    const { runContent } = await import("../../report/run.js");
    return { finish: (result, setup) => runContent(result, setup, fileNames(request)) };
  },
  async storedReport(stored, work) {
    const { runContent, runFigures } = await import("../../report/run.js");
    const result = work && (await RUN.restore(stored, work));
    return result
      ? { content: await runContent(result, work.setup, fileNames(stored.request)), hasCurves: true }
      : { content: runFigures(stored.summary), hasCurves: false };
  },
};
