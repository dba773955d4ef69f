import { formatCount } from "../core/limits.js";
import type { Axis } from "../farm/grid/axis.js";
import { describeParams } from "../farm/grid/grid.js";
import type { SampleOptions } from "../farm/grid/sample.js";
import { type Equity, presentRun } from "../farm/run.js";
import type { Setup } from "../farm/setup.js";
import type { RankOptions } from "../farm/sweep/ranking.js";
import type { Layout, Row, Rows } from "../farm/sweep/rows.js";
import type { Farm, TaskOptions, TraceTask } from "../farm/work/tasks.js";
import type { JudgedSweep } from "../research/judge.js";
import { type Content, period } from "./document.js";
import { type EquityLines, equityLines, equityPanes, monthlyResults } from "./equity.js";
import { headlines, plural } from "./figures.js";
import { Heat } from "./heat.js";
import { KeptRows } from "./kept-rows.js";
import type { Section, Verdict } from "./model.js";
import { TimeAxis } from "./time-axis.js";

/** The curves take 2.6 MB of the file. */
const MOST = { curves: 10, buckets: 4000 };

type Summary = Omit<JudgedSweep, "rows">;

interface Curves {
  readonly period: string;
  readonly sets: readonly number[];
  readonly sections: readonly Section[];
}

/** Hears a sweep's rows in grid order, and keeps only what its report shows. */
export class SweepReport {
  private readonly heat: Heat;
  private readonly kept: KeptRows;
  private curves: Curves | undefined;

  constructor(
    axes: readonly Axis[],
    layout: Layout,
    sets: number,
    private readonly options: RankOptions & SampleOptions,
  ) {
    this.heat = new Heat(axes, layout, options.minTrades ?? 0, options.sample && sets);
    this.kept = new KeptRows(layout, sets, options);
  }

  add(rows: Rows): void {
    this.heat.add(rows);
    this.kept.add(rows);
  }

  /** Runs the best sets again for their curves, one at a time, since each is as long as the prices. */
  async trace(setup: Setup, farm: Farm, each: TaskOptions): Promise<void> {
    const top = this.kept.ranked.slice(0, MOST.curves);
    if (top.length === 0) return;
    const account = { unit: setup.unit, cash: setup.terms.cash };
    const winner = await equityOf(top[0], setup, farm, each);
    const axis = new TimeAxis(winner.time, MOST.buckets);
    const lines: EquityLines[] = [];
    for (const row of top) {
      const equity = row === top[0] ? winner : await equityOf(row, setup, farm, each);
      lines.push(equityLines(axis, equity, account, row.index));
    }
    const sets = top.map((row, place) => ({ set: row.index, label: `${place + 1}. ${describeParams(row.params)}` }));
    const body = { ...axis.timeline(equityPanes(lines, account, true)), sets };
    const months = monthlyResults(winner, account);
    this.curves = {
      period: period(winner.time),
      sets: top.map((row) => row.index),
      sections: [
        { heading: top.length > 1 ? `Curves of the best ${top.length} sets` : "Curve", body, notes: axis.notes },
        { ...months, heading: `The winner's ${months.heading?.toLowerCase()}` },
      ],
    };
  }

  content(summary: Summary): Content {
    const { sets, failed, failures, rank, best, unit } = summary;
    const { curves, options } = this;
    const [chart = [], months = []] = curves?.sections ?? [];
    const drawn = options.sample ? " drawn from the grid" : "";
    const failing = `${formatCount(failed)} of ${plural(sets, "set")} failed, and are not ranked or mapped.`;
    return {
      subtitle: [`${plural(sets, "set")}${drawn}, ranked by ${rank}`, ...(curves ? [curves.period] : [])],
      sections: [
        failed > 0
          ? {
              heading: "Failures",
              notes: [`${failing} The first, ${describeParams(failures[0].params)}: ${failures[0].error}`],
            }
          : [],
        best
          ? headlines(best.metrics, unit, `The winner: ${describeParams(best.params)}`)
          : { heading: "No winner", notes: ["No set qualifies for the ranking."] },
        best ? ({ heading: "Is it real?", body: { type: "verdicts", verdicts: verdictsOf(summary) } } as const) : [],
        this.heat.isEmpty ? [] : this.map(summary),
        chart,
        this.kept.section(unit, failures, curves?.sets ?? []),
        months,
      ].flat(),
    };
  }

  private map({ unit, rank, best }: Summary): Section {
    const { minTrades } = this.options;
    const blanks = `no set was run, or none has the metric${minTrades ? ` and ${plural(minTrades, "trade")}` : ""}`;
    const reading = `Each cell shows the metric's best value over the other parameters, and the ring marks the winner. A cell is blank where ${blanks}.`;
    return { heading: "The grid", body: this.heat.finish(unit, rank, best), notes: [reading, ...this.heat.notes] };
  }
}

async function equityOf({ params }: Row, setup: Setup, farm: Farm, each: TaskOptions): Promise<Equity> {
  const { row, variant } = setup.grid.locate(params);
  const job = setup.job(variant);
  const task: TraceTask = { kind: "trace", executor: "block", detail: "equity", job, sets: 1, rows: row };
  return presentRun(setup, task, (await farm.run(task, each)).traces[0]).equity;
}

function verdictsOf({ deflatedSharpe, deflation, neighbourhood, pbo = null, overfitting }: Summary): Verdict[] {
  const judge = (
    label: string,
    value: number | null,
    sentence: string,
    isGood: boolean,
    words: [string, string],
  ): Verdict => ({
    label,
    value,
    sentence,
    format: "ratio",
    tone: value === null ? "unknown" : isGood ? "good" : "bad",
    word: value === null ? "No figure" : words[isGood ? 0 : 1],
  });
  const unasked = "Add --pbo to the sweep for this figure.";
  return [
    judge("Deflated Sharpe ratio", deflatedSharpe, deflation.verdict, !deflation.lucky, [
      "Unlikely to be luck",
      "May be luck",
    ]),
    judge("Probability of overfitting", pbo, overfitting?.verdict ?? unasked, (pbo ?? 1) < 0.5, [
      "Below even odds",
      "Likely overfit",
    ]),
    judge("Neighbourhood score", neighbourhood.score, neighbourhood.verdict, neighbourhood.shape === "plateau", [
      "Plateau",
      "Spike",
    ]),
  ];
}
