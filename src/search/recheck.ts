import type { TaskRunner } from "../backtest/tasks/runner.js";
import { sumsPerSet } from "../backtest/tasks/subperiods.js";
import { forEachBounded } from "../core/bounded.js";
import { sameBytes } from "../core/bytes.js";
import type { Segment } from "../grid/sets.js";
import { computeBatch, gather, type RowSource } from "./compute.js";
import type { Checkpoint } from "./coordinator.js";
import { type FinishedBatch, OpenSegment } from "./open-segment.js";
import { widthOf } from "./rows.js";
import type { Search } from "./search.js";

/** Its multiples spread evenly, and share no period with an axis of a grid. */
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;
const NO_SUMS = new Float64Array(0);

/**
 * Runs a share of every stored batch again, and tells whether all of those rows still have the same bits. The search is
 * told the stored rows, so it must also still choose the sets that they are of.
 */
export async function rowsStillHold(
  source: RowSource,
  search: Search,
  recall: Checkpoint["recall"],
  share: number,
  runner: TaskRunner,
): Promise<boolean> {
  let hold = true;
  function* stored(): Generator<[Segment, FinishedBatch]> {
    for (const proposer = search.start(); hold && proposer.ready > 0; ) {
      const segment = proposer.ask();
      const open = new OpenSegment(source.layout, segment.first, segment.count);
      for (const batch of recall(segment.first)) {
        hold &&= isOf(segment, batch, source);
        if (!hold) return;
        open.place({ ...batch, sums: undefined });
        yield [segment, batch];
      }
      if (open.missing === 0) proposer.tell(open.toRows());
    }
  }
  await forEachBounded(
    stored(),
    () => 2 * runner.workers,
    async ([segment, { positions, cells, sums = NO_SUMS }]) => {
      const places = evenSample(positions.length, share);
      const chosen = places.map((place) => positions[place]);
      const again = await computeBatch(source, segment, chosen, runner);
      const same =
        sameBytes(again.cells, gather(cells, widthOf(source.layout), places)) &&
        sameBytes(again.sums ?? NO_SUMS, gather(sums, sumsPerSet(source.subperiods), places));
      if (!same) hold = false;
    },
  );
  return hold;
}

function isOf({ rows }: Segment, { positions, cells }: FinishedBatch, { setup, layout }: RowSource): boolean {
  const width = widthOf(layout);
  return positions.every((position, set) =>
    layout.params.every((_, i) => cells[set * width + i] === rows[position * setup.grid.width + i]),
  );
}

/** Cuts the numbers below `count` into equal stretches, and takes one from each. */
function evenSample(count: number, share: number): Int32Array {
  const length = Math.ceil(count * share);
  return Int32Array.from({ length }, (_, i) => Math.floor(((i + ((i * GOLDEN_RATIO) % 1)) * count) / length));
}
