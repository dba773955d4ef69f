import type { Setup } from "../backtest/setup.js";
import type { TaskRunner } from "../backtest/tasks/runner.js";
import { formatCount, plural } from "../core/limits.js";
import type { Axis } from "../grid/axis.js";
import { describeFailedSet, describeParams } from "../grid/describe.js";
import type { SweepSummary } from "../research/judge.js";
import type { SearchOptions } from "../search/choose.js";
import { openingSets } from "../search/evolution.js";
import type { RankOptions } from "../search/ranking.js";
import type { Layout, Rows } from "../search/rows.js";
import { columnName, standingOf } from "../search/standing.js";
import { BestSoFar } from "./best-so-far.js";
import { type Curves, traceCurves } from "./curves.js";
import type { Content } from "./document.js";
import { headlines } from "./figures.js";
import { Heat } from "./heat.js";
import { Importance } from "./importance.js";
import { KeptRows } from "./kept-rows.js";
import type { Section } from "./model.js";
import { judgedSweep } from "./verdicts.js";

/** Receives a sweep's rows in grid order, and keeps only what its report shows. */
export class SweepReport {
  private readonly varied: string[];
  private readonly heat: Heat;
  private readonly kept: KeptRows;
  private readonly progress: BestSoFar | undefined;
  private readonly importance: Importance | undefined;
  private curves: Curves | undefined;

  constructor(
    axes: readonly Axis[],
    layout: Layout,
    sets: number,
    private readonly options: RankOptions & Pick<SearchOptions, "sample" | "search"> & { readonly listed?: boolean },
  ) {
    this.varied = axes.filter(({ values }) => values.length > 1).map(({ name }) => name);
    this.kept = new KeptRows(layout, sets, options);
    const { objective } = this.kept;
    this.heat = new Heat(axes, layout, objective, (options.sample ?? options.search) && sets, this.kept.isWhole);
    // Of a function, a record keeps only the top sets' values.
    if (objective.reach < Infinity) return;
    const even = options.search ? openingSets(sets) : sets;
    if (options.search) this.progress = new BestSoFar(objective, sets, even);
    // Nothing says that a given list is even.
    if (!options.listed) this.importance = new Importance(layout, this.varied, objective, even);
  }

  add(rows: Rows): void {
    this.heat.add(rows);
    this.kept.add(rows);
    this.progress?.add(rows);
    this.importance?.add(rows);
  }

  async trace(setup: Setup, runner: TaskRunner): Promise<void> {
    if (this.hasWinner) this.curves = await traceCurves(this.kept.ranked, setup, runner);
  }

  content(summary: SweepSummary): Content {
    const { sets, failures, rank, unit } = summary;
    const { curves, options } = this;
    const drawn = options.search ? " tried by a search" : options.sample ? " drawn from the grid" : "";
    return {
      subtitle: [`${plural(sets, "set")}${drawn}, ranked by ${rank}`, ...(curves ? [curves.period] : [])],
      sections: [
        ...failureNotice(summary),
        ...this.winner(summary),
        ...(this.progress?.sections(unit) ?? []),
        ...(this.importance?.sections(sets) ?? []),
        ...this.map(summary),
        ...(curves ? [curves.chart] : []),
        this.kept.section(unit, this.varied, failures, curves?.sets ?? []),
        ...(curves?.details ?? []),
      ],
    };
  }

  /** A sweep in which nothing traded still ranks its sets, but there is nothing to draw. */
  private get hasWinner(): boolean {
    return Boolean(this.kept.ranked[0]?.metrics.trades);
  }

  private winner(summary: SweepSummary): Section[] {
    const { unit, rank, sets, failed } = summary;
    const [best] = this.kept.ranked;
    const none = (why: string): Section[] => [{ heading: "No winner", notes: [why] }];
    if (failed === sets) return none("Every set failed.");
    if (!this.kept.hasTraded)
      return none("No set made a trade. Check that the prices are long enough to warm the indicators up.");
    if (!this.hasWinner && this.kept.objective.hasConditions)
      return none("No set that trades meets the ranking's conditions.");
    if (best && !this.hasWinner) return none("Every set that traded was ruined.");
    if (!best) return none(`No set has the ${plural(this.options.minTrades ?? 0, "trade")} that the ranking asks for.`);
    const unscored = ["unscored", "ruined"].includes(standingOf(best, rank));
    const heading = `${unscored ? `Ranked first, with no ${columnName(rank)}` : "The winner"}: ${describeParams(best.params)}`;
    // A record's verdicts are about the set that won when it was made.
    const { verdict, evidence } = judgedSweep(
      best.index === summary.best?.index ? summary : { top: [best], sets, failed, unit },
    );
    return [verdict, headlines(best.metrics, unit, heading), ...evidence];
  }

  private map({ unit, sets, failures }: SweepSummary): Section[] {
    if (this.heat.isEmpty || !this.hasWinner) return [];
    const { minTrades, search, sample, listed } = this.options;
    const none = search || sample || listed ? "no set there was tried, or that none" : "no set there";
    const rows = this.kept.rows(failures);
    const { isWhole, room, objective } = this.kept;
    const reading = [
      "Pick a cell for its set. The picked one is outlined, and at first that is the winner's.",
      `A blank means that ${none} has the metric and ${plural(minTrades || 1, "trade")}${objective.hasConditions ? ", and meets the conditions" : ""}.`,
      ...(rows.some(({ metrics }) => metrics.ruined)
        ? [
            `A cross marks ruin: of every set there${isWhole ? ", or of half or more for a median" : ""}. Ruined sets' ratios are not shown.`,
          ]
        : []),
      ...(search && isWhole ? ["A search tries most sets near the best, which flatters a median."] : []),
    ];
    const onlyBest = [
      "A value is the best over any parameters that are not on an axis, and may be far above their median.",
      `Holding them fixed or taking the median needs every set, and this report has room for ${formatCount(room)} of the ${formatCount(sets)}.`,
      "For that, sweep a narrower grid or a --sample.",
    ].join(" ");
    return [
      {
        heading: "The grid",
        body: this.heat.finish(unit, this.kept.ranked[0], rows),
        notes: [reading.join(" "), ...(isWhole || this.varied.length < 2 ? [] : [onlyBest]), ...this.heat.notes],
      },
    ];
  }
}

function failureNotice({ sets, failed, failures: [first] }: SweepSummary): Section[] {
  if (failed === 0) return [];
  const count = `${formatCount(failed)} of ${plural(sets, "set")} failed, and are not ranked or mapped.`;
  return [{ heading: "Failures", notes: [`${count} The first, ${describeFailedSet(first)}`] }];
}
