import { withRunner } from "../../farm/open.js";
import type { FarmOptions } from "../../farm/options.js";
import { SWEEP_OPTIONS } from "../../options/table.js";
import { type JudgedSweep, judgeSweep, type SweepSummary } from "../../research/judge.js";
import { CrossValidation, checkPbo, type PboOptions } from "../../research/pbo.js";
import { searchOf } from "../../search/choose.js";
import { Rows } from "../../search/rows.js";
import { checkSweep, type SweepSettings } from "../../search/sweep.js";
import type { Kind } from "./kind.js";

export const SWEEP: Kind<SweepSettings & PboOptions & FarmOptions, JudgedSweep, SweepSummary> = {
  name: "sweep",
  settings: SWEEP_OPTIONS,
  resumable: true,
  withRunner,
  sets(setup, options) {
    checkSweep(setup, options);
    return searchOf(setup, options, checkPbo(options));
  },
  part: (setup, { pbo, pboBlocks }) => (pbo ? { subperiods: new CrossValidation(setup, pboBlocks).subperiods } : {}),
  execute: ({ setup, sets, options }, runner, checkpoints) =>
    judgeSweep(setup, sets, runner, { ...options, checkpoint: checkpoints?.(0) }),
  summarise: ({ rows: _, ...summary }) => summary,
  async restore(stored, { options }) {
    const kept: Rows[] = [];
    const { onRows = (rows) => kept.push(rows) } = options;
    for (const rows of stored.rows()) await onRows(rows);
    return { ...stored.summary, rows: Rows.concat(stored.request.layout, kept) };
  },
  startReport: async (request) => (await import("./sweep-report.js")).startSweepReport(request),
  storedReport: async (stored, work) => (await import("./sweep-report.js")).storedSweepReport(stored, work),
};
