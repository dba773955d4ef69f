import { AuditError } from "../core/errors.js";
import type { Sets } from "../grid/sets.js";
import { loadStrategy } from "../strategy/load.js";
import type { Strategy } from "../strategy/strategy.js";
import { digestOf } from "./digest.js";

/** Code with two equally likely outcomes passes this many trials once in 65,536 times. */
const TRIALS = 16;
const SEGMENT_SETS = 4096;

/** Throws unless `build`, `where` and `derive` give what they gave for `sets` each time that `remake` runs them again. */
export async function checkPurity(sets: Sets, remake: () => Promise<Sets>): Promise<void> {
  const [graphs, rows] = [graphsOf(sets), rowsOf(sets)];
  for (let trial = 0; trial < TRIALS; trial++) {
    const again = await remake();
    if (graphsOf(again) !== graphs) throw impure("build made another graph");
    if (again.count !== sets.count || rowsOf(again) !== rows) throw impure("where or derive gave other answers");
  }
}

/** A module is loaded again, since its top level may be what is impure. A blueprint has none. */
export function reload(strategy: Strategy): Strategy {
  const { origin } = strategy;
  return origin === undefined || /\.json$/i.test(origin) ? strategy : loadStrategy(origin);
}

function graphsOf({ grid }: Sets): string {
  return JSON.stringify(grid.variants.map(({ written, blueprint }) => written ?? blueprint));
}

function rowsOf(sets: Sets): string {
  let digest = "";
  for (const { rows } of sets.segments(SEGMENT_SETS)) digest = digestOf(digest, rows);
  return digest;
}

function impure(what: string): AuditError {
  return new AuditError(
    `${what} when it was run again, so results cannot be repeated; use no clock, random numbers or variables that change`,
  );
}
