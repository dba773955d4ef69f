import { realpathSync } from "node:fs";
import { tradedBy } from "../broker/compile.js";
import type { Terms } from "../broker/terms.js";
import { InputError } from "../core/errors.js";
import type { Prices } from "../core/prices.js";
import { isPriceInput, loadPrices, type PriceInput } from "../data/load.js";
import { narrow } from "../engine/timeline/narrow.js";
import { buildTimeline, type Timeline, type TimeWindow } from "../engine/timeline/timeline.js";
import { membersOf } from "../graph/blueprint/members.js";
import type { Blueprint } from "../graph/blueprint/types.js";
import { homeOf } from "../graph/blueprint/types.js";
import { Grid } from "../grid/grid.js";
import { type MetricName, metricsFor } from "../metrics/metrics.js";
import type { Unit } from "../metrics/units.js";
import { USER_PREFIX } from "../nodes/catalog.js";
import { optionText } from "../options/spelling.js";
import type { Code } from "../strategy/code.js";
import { loadStrategy, type StrategyInput } from "../strategy/load.js";
import { loadCode } from "../strategy/load-code.js";
import type { ParamValues, Strategy, Variant } from "../strategy/strategy.js";
import { formatTime } from "../time/iso.js";
import { alignBenchmark, checkCoverage } from "./benchmark.js";
import { type DataInput, loadSources, type SourceOptions } from "./load-sources.js";
import { withoutReadingAdvice } from "./side-files.js";
import { checkColumns, checkLabels, checkOverlap } from "./sources.js";
import { sparseRebalancesNote } from "./sparse-rebalances.js";
import { programFor } from "./tasks/context.js";
import type { Job, Task } from "./tasks/tasks.js";
import { readTermsFile, type TermsFile } from "./terms-file.js";
import { traded } from "./traded.js";

export type { DataInput };

/** What `run`, `sweep`, `walk` and `verify` have in common. */
export interface SetupOptions extends SourceOptions {
  /** Prices to compare a money account with. */
  readonly benchmark?: PriceInput;
  /** The modules that define a blueprint's own nodes. */
  readonly nodes?: readonly string[];
}

/** A strategy, its grid, its data and its terms, checked against each other. */
export class Setup {
  readonly metrics: readonly MetricName[];
  readonly unit: Unit;
  private readonly timelines = new Map<string, Timeline>();
  private readonly jobs = new Map<Variant, Job>();

  private constructor(
    readonly grid: Grid,
    readonly terms: Terms,
    readonly data: ReadonlyMap<string, Prices>,
    readonly window: TimeWindow,
    readonly termsFile: TermsFile | undefined,
    /** The timelines of the same data up to a later end, from which this one's can mostly be cut. */
    private readonly wider?: ReadonlyMap<string, Timeline>,
    /** As it was loaded. The terms hold it on the account's days. */
    readonly benchmark?: Prices,
  ) {
    this.metrics = metricsFor(terms).map((metric) => metric.name);
    this.unit = terms.sources.get(tradedBy(grid.variants[0].blueprint)[0])?.pip === undefined ? "price" : "pips";
    // Members may come and go. Their calendar stands for them all.
    const members = new Set(membersOf(grid.variants[0].blueprint));
    checkOverlap(new Map([...data].filter(([name]) => !members.has(name))));
    checkLabels(data);
    for (const variant of grid.variants) {
      checkColumns(variant.blueprint, data);
      checkWindow(this.localJob(variant));
      programFor(this.localJob(variant), variant.catalog);
    }
  }

  static async prepare(
    input: StrategyInput,
    options: SetupOptions,
    termsFile = readTermsFile(options.terms),
  ): Promise<Setup> {
    const written = new Grid(loadStrategy(input, options.nodes), options.params);
    const { grid, terms, data, window } = await loadSources(written, options, termsFile);
    const setup = new Setup(grid, terms, data, window, termsFile);
    const { benchmark, signal, onNote } = options;
    const note = onNote && sparseRebalancesNote(grid.variants, (variant) => setup.localJob(variant));
    if (note) await onNote(note);
    if (benchmark === undefined) return setup;
    if (setup.terms.cash === undefined)
      throw new InputError(`${optionText("benchmark")} needs a money account; add ${optionText("cash")}`);
    if (!isPriceInput(benchmark))
      throw new InputError(
        `${optionText("benchmark")} must be a path, or an array for each column, as in { time, close }`,
      );
    return setup.against(
      await loadPrices(benchmark, { signal, onNote }).catch(withoutReadingAdvice("benchmark", "close")),
    );
  }

  private against(benchmark: Prices): Setup {
    const terms = { ...this.terms, benchmark: alignBenchmark(benchmark, traded(this)) };
    const setup = new Setup(this.grid, terms, this.data, this.window, this.termsFile, this.timelines, benchmark);
    for (const variant of setup.grid.variants) checkCoverage(setup.localJob(variant), benchmark);
    return setup;
  }

  /** The same on another window, grid or terms, without loading anything again. */
  with({
    window = this.window,
    grid = this.grid,
    terms = this.terms,
  }: Partial<Pick<Setup, "window" | "grid" | "terms">>): Setup {
    const { to } = this.window;
    const endsInside = to === undefined || (window.to !== undefined && window.to <= to);
    return new Setup(
      grid,
      terms,
      this.data,
      window,
      this.termsFile,
      endsInside ? this.timelines : undefined,
      this.benchmark,
    );
  }

  /** Whether any variant has a user's node. */
  get hasUserNodes(): boolean {
    return this.grid.variants.some(({ blueprint }) => hasUserNodes(blueprint));
  }

  /** A job that names the code that a worker must load. */
  job(index: number): Job {
    const variant = this.grid.variants[index];
    let job = this.jobs.get(variant);
    if (!job) {
      job = {
        ...this.localJob(variant),
        code: hasUserNodes(variant.blueprint) ? codeOf(this.grid.strategy, variant) : undefined,
      };
      this.jobs.set(variant, job);
    }
    return job;
  }

  /** The part of a task that runs one set of the grid alone. */
  alone(params: ParamValues): Pick<Task, "job" | "sets" | "rows"> {
    const { row, variant } = this.grid.locate(params);
    return { job: this.job(variant), sets: 1, rows: row };
  }

  /** A job for this thread, which has the nodes already. */
  localJob({ blueprint, written }: Variant): Job {
    const { terms, data, window } = this;
    const key = JSON.stringify([homeOf(blueprint), blueprint.frames]);
    const wider = this.wider?.get(key);
    const timeline =
      this.timelines.get(key) ?? (wider && narrow(wider, window)) ?? buildTimeline(data, blueprint, window);
    this.timelines.set(key, timeline);
    return { blueprint, written, terms, data, window, timeline };
  }
}

function hasUserNodes({ nodes, script }: Blueprint): boolean {
  return script !== undefined || nodes.some((node) => node.type.startsWith(USER_PREFIX));
}

/** A strategy made in a program has no file of its own, so workers load the files that defined its nodes. */
function codeOf(strategy: Strategy, { catalog }: Variant): Code {
  if (strategy.code) return strategy.code;
  const used = [...catalog.values()].filter((definition) => definition.origin !== undefined);
  const main = process.argv[1] && realpathSync(process.argv[1]);
  const stuck = used.find(({ origin }) => !origin || origin === main || origin.includes("[eval"));
  const loaded = stuck ? undefined : loadCode([...new Set(used.map((definition) => definition.origin as string))]);
  const lost = stuck ?? used.find(({ name }) => !loaded?.nodes.some((node) => node.name === name));
  if (loaded && !lost) return loaded.code;
  throw new InputError(
    `worker threads cannot load the node ${lost?.name}; define it at the top level of a module that your script imports`,
  );
}

function checkWindow({ blueprint, timeline, data }: Job): void {
  for (const source of blueprint.universe ? [blueprint.universe] : tradedBy(blueprint)) {
    const track = timeline.tracks.get(source);
    if (track && track.firstRow < track.rows) continue;
    const { time } = data.get(source) as Prices;
    throw new InputError(
      `${source} has no rows between ${optionText("from")} and ${optionText("to")}; it runs from ${formatTime(time[0])} to ${formatTime(time[time.length - 1])}`,
    );
  }
}
