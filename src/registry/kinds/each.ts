import { type EachSetup, prepareEach } from "../../backtest/each.js";
import type { Setup } from "../../backtest/setup.js";
import { InputError } from "../../core/errors.js";
import { formatCount } from "../../core/limits.js";
import { withRunner } from "../../farm/open.js";
import type { FarmOptions } from "../../farm/options.js";
import { optionText } from "../../options/spelling.js";
import { SWEEP_OPTIONS } from "../../options/table.js";
import { checkPbo, type PboOptions } from "../../research/pbo.js";
import type { ShuffleOptions } from "../../research/shuffles/tester.js";
import { searchOf } from "../../search/choose.js";
import { type EachOutcome, type EachSummary, sweepEach } from "../../search/each.js";
import type { Rows } from "../../search/rows.js";
import { checkSweep, type SweepSettings } from "../../search/sweep.js";
import type { Kind } from "./kind.js";

/** The ranking holds 16 bytes for each. */
const MOST_ROWS = 100_000_000;

const membersOf = (setup: Setup): Setup[] => [...(setup as EachSetup).each.values()];
const contentOf = async (summary: EachSummary) => (await import("../../report/each.js")).eachContent(summary);

export const EACH: Kind<SweepSettings & PboOptions & ShuffleOptions & FarmOptions, EachOutcome, EachSummary> = {
  name: "each",
  settings: SWEEP_OPTIONS,
  resumable: true,
  withRunner,
  prepare: prepareEach,
  sets(setup, options) {
    if (options.pbo)
      throw new InputError(`${optionText("pbo")} judges one series of returns, not a median over symbols; drop it`);
    if (options.search !== undefined)
      throw new InputError(
        `${optionText("search")} would choose other sets on each symbol, and a median needs the same ones; use ${optionText("sample")}`,
      );
    if (options.shuffles)
      throw new InputError(
        `${optionText("shuffles")} tests one account, not a median over symbols; drop it, or sweep one symbol with ${optionText("data")}`,
      );
    checkPbo(options);
    checkSweep(setup, options);
    const most = Math.floor(MOST_ROWS / membersOf(setup).length);
    const refusal = `${optionText("each")} takes at most ${formatCount(MOST_ROWS)} rows, which is ${formatCount(most)} sets of this universe; narrow the grid, or use ${optionText("sample")}`;
    return searchOf(setup, options, { sets: most, refusal });
  },
  parts: (setup) => membersOf(setup).length,
  part: (setup, _, member) => ({ setup: membersOf(setup)[member] }),
  execute: ({ setup, sets, options }, runner, checkpoints) =>
    sweepEach(setup as EachSetup, sets, runner, options, checkpoints),
  summarise: ({ rows: _, ...summary }) => summary,
  async restore(stored, { options }) {
    const rows: Rows[] = [];
    const { onRows = (some) => rows.push(some) } = options;
    for (const some of stored.rows()) await onRows(some);
    return { ...stored.summary, rows };
  },
  startReport: async () => ({ finish: contentOf }),
  storedReport: async ({ summary }) => ({ content: await contentOf(summary), hasCurves: true }),
};
