import { hasLevels, prepareLevels } from "../../backtest/levels.js";
import { withRunner } from "../../farm/open.js";
import type { FarmOptions } from "../../farm/options.js";
import { SWEEP_OPTIONS } from "../../options/table.js";
import { concludeSweep } from "../../research/conclusion.js";
import { type JudgedSweep, judgeSweep } from "../../research/judge.js";
import { type ByLevel, judgeLevels, type LevelsSummary } from "../../research/levels.js";
import { CrossValidation, checkPbo, type PboOptions } from "../../research/pbo.js";
import { planSweepShuffles } from "../../research/shuffles/sweep.js";
import type { ShuffleOptions } from "../../research/shuffles/tester.js";
import { searchOf } from "../../search/choose.js";
import { JoinedRows } from "../../search/parts.js";
import { Rows } from "../../search/rows.js";
import { checkSweep, type SweepSettings } from "../../search/sweep.js";
import type { Kind, Stored } from "./kind.js";

export const SWEEP: Kind<
  SweepSettings & PboOptions & ShuffleOptions & FarmOptions,
  JudgedSweep & Partial<ByLevel>,
  LevelsSummary
> = {
  name: "sweep",
  settings: SWEEP_OPTIONS,
  resumable: true,
  withRunner,
  prepare: prepareLevels,
  sets(setup, options) {
    checkSweep(setup, options);
    planSweepShuffles(setup, options);
    return searchOf(setup, options, checkPbo(options));
  },
  parts: (setup) => (hasLevels(setup) ? setup.levels.length : undefined),
  part: (setup, { pbo, pboBlocks }, level) => ({
    setup: hasLevels(setup) ? setup.atLevel(level) : setup,
    subperiods: pbo ? new CrossValidation(setup, pboBlocks).subperiods : undefined,
  }),
  execute: ({ setup, sets, options }, runner, checkpoints) =>
    hasLevels(setup)
      ? judgeLevels(setup, sets, runner, options, checkpoints)
      : judgeSweep(setup, sets, runner, { ...options, checkpoint: checkpoints?.(0) }),
  summarise: ({ rows: _, ...summary }) => summary,
  async restore(stored, { options }) {
    const kept: Rows[] = [];
    const { onRows = (rows) => kept.push(rows) } = options;
    for (const rows of stored.rows()) await onRows(rows);
    const { layout, levels } = stored.request;
    return {
      ...concludeSweep(stored.summary),
      rows: levels ? new JoinedRows(layout, kept) : Rows.concat(layout, kept),
    };
  },
  async startReport(request, { rank }) {
    if (request.levels) return (await import("./levels-report.js")).startLevelsReport(request, rank);
    return (await import("./sweep-report.js")).startSweepReport(request, rank);
  },
  async storedReport(stored, work) {
    if (stored.request.levels)
      return (await import("./levels-report.js")).storedLevelsReport(stored as Stored<LevelsSummary & ByLevel>, work);
    return (await import("./sweep-report.js")).storedSweepReport(stored, work);
  },
};
