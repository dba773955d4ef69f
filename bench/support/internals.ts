import { Setup, type SetupOptions } from "../../src/backtest/setup.js";
import { runBatch } from "../../src/backtest/tasks/batch.js";
import { programFor } from "../../src/backtest/tasks/context.js";
import { feedsFor } from "../../src/broker/feeds.js";
import { Player } from "../../src/engine/player.js";
import { createSim } from "../../src/engine/template.js";
import { Sets } from "../../src/grid/sets.js";
import { type SearchOptions, searchOf } from "../../src/search/choose.js";
import { layoutOf, Rows, widthOf } from "../../src/search/rows.js";

/** A grid made ready for either executor, in this thread and with no farm around it. */
export interface Executors {
  readonly sets: number;
  /** Runs the grid's first sets, broker included, and records nothing. */
  onSim(sets: number): void;
  /** Runs the whole grid as one batch, and returns the trades made. */
  onBlocks(): number;
}

export async function prepare(strategy: string, options: SetupOptions): Promise<Executors> {
  const setup = await Setup.prepare(strategy, options);
  const { width, variants } = setup.grid;
  const [{ catalog }] = variants;
  const job = setup.localJob(variants[0]);
  const grid = new Sets(setup.grid, setup.terms);
  const [{ rows }] = grid.segments(grid.count);
  return {
    sets: grid.count,
    onSim(sets) {
      for (let set = 0; set < sets; set++) {
        const { template, sourceColumns } = programFor(job, catalog);
        const { sim } = createSim(template, rows.subarray(set * width, (set + 1) * width));
        new Player(sim, feedsFor(sourceColumns, job.timeline)).playTo(job.timeline.cycles);
      }
    },
    onBlocks() {
      const { metrics, failures } = runBatch({ kind: "batch", job, sets: grid.count, rows }, { catalog, tick() {} });
      if (failures.length > 0) throw new Error(failures[0][1]);
      let trades = 0;
      for (let i = setup.metrics.indexOf("trades"); i < metrics.length; i += setup.metrics.length) trades += metrics[i];
      return trades;
    },
  };
}

/** Does all that a search does to choose its sets, and reads their rows from those that it gave before. */
export async function chooser(
  strategy: string,
  options: SetupOptions & SearchOptions,
): Promise<(cells: Float64Array) => Promise<void>> {
  const setup = await Setup.prepare(strategy, options);
  const layout = layoutOf(setup);
  const width = widthOf(layout);
  return async (cells) => {
    for (const proposer = (await searchOf(setup, options)).start(); proposer.ready > 0; ) {
      const { first, count } = proposer.ask();
      proposer.tell(new Rows(layout, first, cells.subarray(first * width, (first + count) * width), new Map()));
    }
  };
}
