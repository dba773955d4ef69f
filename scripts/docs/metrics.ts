import { METRICS, type Metric } from "../../src/metrics/metrics.js";
import { table } from "./markdown.js";

function metricTable(metrics: readonly Metric[]): string {
  const rows = metrics.map(({ name, unit, better, meaning }) => [`\`${name}\``, unit, better, meaning]);
  return table(["Name", "Unit", "Better", "Meaning"], rows);
}

export function metricsPage(): string {
  const metrics: readonly Metric[] = METRICS;
  return `# Metrics

These names are the keys of \`metrics\`, the columns of \`--out\` and the names in \`--rank\` and \`--where\`.
[The rules of the simulation](simulation.md) say what a trade is, and [the account](account.md) what equity is.

## In every run

Without \`--pip\`, figures in pips are in price units.

${metricTable(metrics.filter((metric) => !metric.money && !metric.needs))}

## With a money account

\`--cash\` adds these. It also moves \`sharpe\`, \`sortino\`, \`calmar\`, \`winRatePct\`, \`profitFactor\` and
\`longestDrawdownBars\` from pips to money.

${metricTable(metrics.filter((metric) => metric.money && (!metric.needs || metric.needs === "portfolio")))}

## With carry or a limit on leverage

Any of \`--interest\`, \`--margin-rate\`, \`--borrow-rate\`, \`--swap\` and \`--funding\` adds \`carry\`, and a column
of that name to the trades. Interest belongs to no trade, so it is in the metric alone. \`--leverage\` adds \`reducedOrders\`.

${metricTable(metrics.filter((metric) => metric.needs === "carry" || metric.needs === "leverage"))}

## With a benchmark

\`--benchmark FILE\` adds these to a money account.

${metricTable(metrics.filter((metric) => metric.needs === "benchmark"))}

- The benchmark's return on each of the account's days runs from its close as known at the end of the day before to the
  one known at the end of that day. If it begins on the account's first day, it starts from its first open.
- It is refused if it begins after the window does, ends a weekday or more before it, or has a gap of over 14 days. So
  are bars that are longer than a day and than the traded ones.
- The file is read with the default options. In a program, \`benchmark\` takes whatever one source of \`data\` does.

## Days and years

- A daily result is the change in equity over a day on which a bar starts. Days are cut at midnight in the first traded
  source's zone, and a bar of a day or more counts for its written date. The first result is measured from the starting
  equity. With a money account it is the day's return. What \`--interest\` pays for the day is taken off it,
  and off the benchmark's.
- The days a year are 365.25 × days with a bar ÷ calendar days spanned, both ends included. That gives about 252 for
  shares and 365 for a market that never closes. The span takes in the last bar's length, so the twelve monthly bars of
  2023 span 365 days.

## Undefined values and ranking

- An undefined metric is null, and an empty cell in CSV. Examples are \`sharpe\` with no trades, any yearly figure on one day of data, and
  \`profitFactor\` with no losing trade.
- \`--rank\` defaults to \`sharpe\` and puts the better end first. A tie goes to the earlier set.
- A ratio is undefined when the risk under it is 0. Sets that gained and have no \`sharpe\`, \`sortino\`, \`calmar\` or
  \`profitFactor\` rank first by that ratio, in order of \`returnPct\`, or of \`netPips\` without \`--cash\`.
- Any other null ranks last, then a set with no trades, and then a ruined account, whatever its value.
  [Expressions](search.md#objectives-and-constraints) rank in the same order.
- A set that failed, or does not meet \`--min-trades\` and \`--where\`, is not ranked.
`;
}
