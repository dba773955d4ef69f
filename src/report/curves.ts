import { presentAccount } from "../backtest/run.js";
import type { Setup } from "../backtest/setup.js";
import type { TaskRunner } from "../backtest/tasks/runner.js";
import type { TraceTask } from "../backtest/tasks/tasks.js";
import { describeParams } from "../grid/describe.js";
import type { Row } from "../search/rows.js";
import { benchmarkLines, equityLines, equityPanes, monthlyResults } from "./equity.js";
import type { Ledger } from "./holdings.js";
import type { Section } from "./model.js";
import { portfolioParts } from "./portfolio.js";
import { TimeAxis } from "./time-axis.js";

/** The curves take 2.6 MB of the file. */
export const MOST_CURVES = 10;
const MOST_BUCKETS = 4000;

export interface Curves {
  readonly period: string;
  readonly sets: readonly number[];
  readonly chart: Section;
  /** The winner's holdings and monthly results. */
  readonly details: readonly Section[];
}

/** Runs the best of the ranked sets again, one at a time, since each curve is as long as the prices. */
export async function traceCurves(ranked: readonly Row[], setup: Setup, runner: TaskRunner): Promise<Curves> {
  const top = ranked.slice(0, MOST_CURVES);
  const account = { unit: setup.unit, cash: setup.terms.cash };
  const ledger = await ledgerOf(top[0], setup, runner);
  const winner = ledger.equity;
  const axis = new TimeAxis(winner, setup.data, MOST_BUCKETS);
  const lines = [equityLines(axis, winner, account, top[0].index)];
  for (const row of top.slice(1))
    lines.push(equityLines(axis, (await ledgerOf(row, setup, runner)).equity, account, row.index));
  const sets = top.map((row, place) => ({ set: row.index, label: `${place + 1}. ${describeParams(row.params)}` }));
  const held = portfolioParts(ledger, setup, axis, "The winner's");
  const curves = equityPanes(lines, account, benchmarkLines(axis, winner, setup));
  return {
    period: axis.period,
    sets: top.map((row) => row.index),
    chart: {
      heading: top.length > 1 ? `Curves of the best ${top.length} sets` : "Curve",
      body: { ...axis.timeline([...curves, ...held.panes]), sets },
      notes: axis.notes,
    },
    details: [...held.sections, ...monthlyResults(winner, setup, "The winner's")],
  };
}

async function ledgerOf({ params }: Row, setup: Setup, runner: TaskRunner): Promise<Ledger> {
  const task: TraceTask = { kind: "trace", executor: "block", detail: "equity", ...setup.alone(params) };
  return presentAccount(setup, task, (await runner.run(task)).traces[0]);
}
