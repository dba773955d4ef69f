import type { Setup } from "../backtest/setup.js";
import { plural } from "../core/limits.js";
import { rowsOf } from "../core/table.js";
import { columnsOf } from "./columns.js";
import { type Holding, holdingsOf, type Ledger } from "./holdings.js";
import type { Line, Pane, Section } from "./model.js";
import type { TimeAxis } from "./time-axis.js";

const MOST = { strips: 40, periods: 240 };

/** The lines in a portfolio's panes, each of which takes three numbers a bucket. */
export const PORTFOLIO_LINES = 4;

/** What a portfolio adds to a report: panes for its chart, and sections. Nothing for any other account. */
export function portfolioParts(
  ledger: Ledger,
  setup: Setup,
  axis: TimeAxis,
  whose?: string,
): { panes: Pane[]; sections: Section[] } {
  if (!setup.grid.variants[0].blueprint.portfolio || ledger.fills.length === 0) return { panes: [], sections: [] };
  const { members, count, gross, net, traded } = holdingsOf(ledger, setup, axis, MOST.periods);
  const titled = (title: string): string => (whose ? `${whose} ${title.toLowerCase()}` : title);
  const line = (name: string, close: Float64Array): Line => ({
    name,
    style: "line",
    series: axis.thin(ledger.equity.time, { close }),
  });
  const hasShorts = gross.some((value, bar) => value !== net[bar]);
  const leverage = hasShorts ? [line("gross", gross), line("net", net)] : [line("", gross)];
  return {
    panes: [
      { label: titled("Positions"), format: "count", tall: false, lines: [line("", count)] },
      { label: titled("Leverage"), format: "ratio", tall: false, lines: leverage },
      { label: titled("Turnover so far"), format: "ratio", tall: false, lines: [line("", traded)] },
    ],
    sections: [
      { heading: titled("Holdings"), ...strips(members, ledger, axis) },
      { heading: titled("Contribution by member"), ...contributions(members, ledger, setup) },
    ],
  };
}

function strips(members: readonly Holding[], { equity: { time } }: Ledger, axis: TimeAxis): Section {
  const ranked = members.toSorted((a, b) => b.totalWeight - a.totalWeight);
  const others = ranked.slice(MOST.strips);
  const rows = ranked
    .slice(0, MOST.strips)
    .sort((a, b) => a.from - b.from)
    .map(({ member, weights }) => ({ name: member, weights }));
  const dates = [0, 0.25, 0.5, 0.75, 1].map((part) =>
    axis.times.format(time[Math.round(part * (time.length - 1))]).slice(0, 10),
  );
  return {
    body: { type: "strips", rows, dates },
    notes: [
      "Time runs across. A deeper shade is a larger share of equity: blue if long, and orange and half as high if short.",
      ...(others.length > 0
        ? [
            `These are the ${MOST.strips} that were held most. The table below also has the ${plural(others.length, "other")}.`,
          ]
        : []),
    ],
  };
}

function contributions(members: readonly Holding[], { trades, equity }: Ledger, { terms }: Setup): Section {
  const totals = new Map(members.map((each) => [each.member, { ...each, trades: 0, profit: 0, costs: 0 }]));
  for (const { source, profit, costs } of rowsOf(trades)) {
    const total = totals.get(source);
    if (!total) continue;
    total.trades++;
    total.profit += profit ?? 0;
    total.costs += costs ?? 0;
  }
  const rows = [...totals.values()].sort((a, b) => b.profit - a.profit);
  const column = columnsOf(rows);
  const columns = [
    column({ label: "#", format: "count" }, (_, place) => place + 1),
    column({ label: "Member", format: "exact" }, (row) => row.member),
    column({ label: "Profit", format: "money", hint: "After costs." }, (row) => row.profit),
    column(
      {
        label: "Contribution",
        format: "percent",
        hint: "Profit over the starting cash. With any interest, these add up to the return.",
      },
      (row) => (100 * row.profit) / (terms.cash as number),
    ),
    column({ label: "Costs", format: "money" }, (row) => row.costs),
    column({ label: "Trades", format: "count" }, (row) => row.trades),
    column({ label: "Time held", format: "percent" }, (row) => (100 * row.bars) / equity.time.length),
    column({ label: "Mean weight while held", format: "percent" }, (row) => (100 * row.totalWeight) / row.bars),
  ];
  const spans = { from: Float64Array.from(rows, (row) => row.from), to: Float64Array.from(rows, (row) => row.to + 1) };
  return { body: { type: "table", columns, spans }, notes: ["Members that were never held are left out."] };
}
