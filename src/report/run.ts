import { explainNoTrades } from "../backtest/no-trades/explain.js";
import type { BootstrappedRun, RunOutcome, RunSummary } from "../backtest/run.js";
import type { Setup } from "../backtest/setup.js";
import { describeParams } from "../grid/describe.js";
import { hasMoney, showsPips } from "../metrics/units.js";
import { versusHolding } from "../metrics/versus-holding.js";
import { accountChart, type SourceFiles, sourceLabel } from "./account-chart.js";
import { columnsOf } from "./columns.js";
import type { Content } from "./document.js";
import { monthlyResults } from "./equity.js";
import { allMetrics, headlineTiles, inPips } from "./figures.js";
import type { Banner, Section } from "./model.js";
import { rangeSections } from "./ranges.js";
import { profitFigures } from "./trades.js";

const paramsLine = (params: RunOutcome["params"]): string[] =>
  Object.keys(params).length > 0 ? [describeParams(params)] : [];

/** The part of the report that needs only the stored summary. */
export function runFigures(run: RunSummary): Content {
  const { params, metrics, unit, bootstrap } = run;
  return {
    subtitle: paramsLine(params),
    sections: [
      ...opening(run, "finding the cause takes the recorded prices and code"),
      ...rangeSections(bootstrap, unit),
      ...allMetrics(metrics, unit),
    ],
  };
}

export async function runContent(result: BootstrappedRun, setup: Setup, files: SourceFiles): Promise<Content> {
  const { params, equity, metrics, unit, bootstrap } = result;
  const { portfolio } = setup.terms;
  const chart = accountChart(result, setup, files);
  return {
    subtitle: [...paramsLine(params), chart.axis.period],
    sections: [
      ...opening(result, metrics.trades === 0 ? await explainNoTrades(setup, result) : ""),
      { heading: portfolio ? "The account" : "Prices, trades and equity", body: chart.timeline, notes: chart.notes },
      ...chart.drawdowns,
      ...rangeSections(bootstrap, unit),
      ...chart.holdings,
      ...monthlyResults(equity, setup),
      ...allMetrics(metrics, unit, "", showsPips(metrics, unit) ? [] : profitFigures(result.trades)),
      ...(portfolio ? [] : bySource(result, files)),
      chart.trades,
    ],
  };
}

/** Whether it beat buying and holding, or else why it made no trade, and then the headline figures. */
function opening({ metrics, unit }: RunSummary, whyNoTrades: string): Section[] {
  const banner = (tone: Banner["tone"], title: string, sentence: string): Section => ({
    body: { type: "banner", tone, title, sentence },
  });
  const tiles = headlineTiles(metrics, unit);
  if (metrics.trades === 0) return [banner("unknown", "No trade was made", `Why: ${whyNoTrades}.`), tiles];
  const versus = versusHolding(metrics, unit);
  if (!versus) return [tiles];
  const tone = (["bad", "unknown", "good"] as const)[versus.sign + 1];
  return [banner(tone, versus.answer, `It ${versus.figures}.`), tiles];
}

function bySource({ sources, metrics, unit }: RunOutcome, files: SourceFiles): Section[] {
  const results = Object.entries(sources).map(([source, result]) => ({ source, ...result }));
  if (results.length < 2) return [];
  const column = columnsOf(results);
  const columns = [
    column({ label: "Source", format: "exact" }, ({ source }) => sourceLabel(source, files)),
    ...(hasMoney(metrics) ? [column({ label: "Profit", format: "money" }, ({ profit }) => profit)] : []),
    ...(showsPips(metrics, unit)
      ? [
          column(inPips("Net result", unit), ({ netPips }) => netPips),
          column(inPips("Costs", unit), ({ costsPips }) => costsPips),
        ]
      : []),
    column({ label: "Trades", format: "count" }, ({ trades }) => trades),
  ];
  return [{ heading: "By source", body: { type: "table", columns } }];
}
