import { formatCount, plural } from "../core/limits.js";
import { describeFailedSet, describeParams } from "../grid/describe.js";
import type { EachSummary } from "../search/each.js";
import { columnName, medianOf, metricNamed } from "../search/standing.js";
import type { Content } from "./document.js";
import { headlines, rankQuantity } from "./figures.js";
import type { Section } from "./model.js";

const MOST_SETS = 20;

export function eachContent(summary: EachSummary): Content {
  const { sets, symbols, leftOut, rank, failed, failures } = summary;
  const sections = ranked(summary);
  if (leftOut.length > 0)
    sections.push({ heading: "Left out", notes: [`No rows in the window: ${leftOut.join(", ")}.`] });
  if (failed > 0) {
    const first = `The first, on ${failures[0].symbol}, ${describeFailedSet(failures[0])}`;
    const notes = [`${plural(failed, "row")} failed, and their sets are not ranked. ${first}`];
    sections.unshift({ heading: "Failures", notes });
  }
  return {
    subtitle: [`${plural(sets, "set")} on each of ${plural(symbols.length, "symbol")}, ranked by ${medianOf(rank)}`],
    sections,
  };
}

function ranked({ top, best, symbols, rank, unit }: EachSummary): Section[] {
  if (top.length === 0) return [{ heading: "No winner", notes: ["No set qualifies for the ranking."] }];
  if (!best) return [{ heading: "No winner", notes: ["No set that qualifies made a trade."] }];
  const metric = metricNamed(rank);
  const name = columnName(rank);
  const shown = top.slice(0, MOST_SETS);
  const [{ params, metrics }] = shown;
  const row = (label: string, values: (number | null)[]) => ({
    label,
    values: Float64Array.from(values, (value) => value ?? Number.NaN),
  });
  const medians = shown.map(({ metrics, objective, unboundedOn = [] }) => {
    const isUnbounded = 2 * unboundedOn.length >= symbols.length;
    return (metric ? metrics[metric.name] : objective) ?? (isUnbounded ? Infinity : null);
  });
  const bySymbol = symbols.map((symbol, i) => ({
    part: i,
    ...row(
      symbol,
      shown.map(({ values, unboundedOn }) => (unboundedOn?.includes(i) ? Infinity : values[i])),
    ),
  }));
  return [
    {
      ...headlines(metrics, unit, `Ranked first: ${describeParams(params)}`),
      notes: ["Each figure is a median over the symbols, not the result of one account. No test of luck was made."],
    },
    {
      heading: "Sets against symbols",
      body: {
        type: "matrix",
        format: rankQuantity(rank, unit).format,
        better: metric?.better ?? "higher",
        columns: shown.map((set) => describeParams(set.params)),
        rows: [row("Median", medians), ...bySymbol],
        sets: shown.map((set) => set.params),
      },
      notes: [
        `The ${name} of the best ${formatCount(shown.length)}, in order. A blank has no ${name}. Pick a cell to run its set on its symbol.`,
      ],
    },
  ];
}
