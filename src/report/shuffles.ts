import { formatCount, plural } from "../core/limits.js";
import type { Unit } from "../metrics/units.js";
import type { ShuffleTest } from "../research/shuffles/result.js";
import { rankQuantity } from "./figures.js";
import type { Plot, Section } from "./model.js";
import { extent } from "./thin.js";

const BINS = { fewest: 8, most: 40 };

/** A histogram of the shuffles' results, with the real one marked. `noun` says what a result is of. */
export function shuffleSections({ shuffles }: Partial<ShuffleTest>, unit: Unit, noun: string): Section[] {
  const values = shuffles?.winners.filter((value) => value !== null) ?? [];
  if (!shuffles || values.length === 0) return [];
  const { count, objective, real } = shuffles;
  const { centres, counts } = histogram(values);
  const body: Plot = {
    type: "plot",
    x: { ...rankQuantity(objective, unit), values: centres },
    y: { label: "Shuffles", format: "count" },
    lines: [{ style: "bars", values: counts }],
    references: real === null ? [] : [{ axis: "x", value: real, label: `The real ${noun}` }],
  };
  const blank = count - values.length;
  const notes = [
    `The whole optimisation was run again on ${plural(count, "shuffle")} of the same moves, which leaves no pattern in time to find.`,
    ...(blank > 0 ? [`Not drawn: ${formatCount(blank)} with no finite value.`] : []),
  ];
  return [{ heading: `The real ${noun} among the shuffled ones`, body, notes: [notes.join(" ")] }];
}

function histogram(values: readonly number[]): { centres: Float64Array; counts: Float64Array } {
  const [low, high] = extent(values);
  const bins = low === high ? 1 : Math.max(BINS.fewest, Math.min(BINS.most, Math.ceil(1.5 * Math.sqrt(values.length))));
  const width = (high - low) / bins;
  const counts = new Float64Array(bins);
  for (const value of values) counts[Math.min(bins - 1, Math.floor((value - low) / width) || 0)]++;
  return { centres: counts.map((_, bin) => low + (bin + 0.5) * width), counts };
}
