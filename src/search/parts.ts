// A sweep in parts runs the same sets several times: on each member of a universe, or at each level of costs.

import { ProgressMeter } from "../backtest/progress.js";
import type { Checkpoint } from "./coordinator.js";
import { type Label, type Layout, type Row, Rows, RowsDigest } from "./rows.js";
import { FAILURES_KEPT, type SweepOutcome, type SweepSetsOptions } from "./sweep.js";

export interface Parts<Result> {
  readonly labels: readonly Label[];
  readonly layout: Layout;
  /** The most sets that a part runs. */
  readonly sets: number;
  readonly checkpoints?: (part: number) => Checkpoint;
  /** Sweeps one part. `own` holds the options that differ from those of the whole. */
  sweep(
    part: number,
    own: Pick<SweepSetsOptions, "checkpoint" | "onProgress" | "onRows">,
  ): Promise<{ readonly result: Result; readonly computed: number }>;
  /** Sees the rows before `onRows` does. */
  observe?(rows: Rows): void;
}

export interface SweptParts<Result> extends Pick<SweepOutcome, "digest" | "failed" | "failures"> {
  /** Each part's, with labelled rows in `best`, `top` and `failures`. */
  readonly results: readonly Result[];
  /** Every row, in runs of one part; none if `onRows` was given. */
  readonly rows: readonly Rows[];
  readonly computed: number;
}

/** Sweeps one part after another, and labels the rows of each. */
export async function sweepParts<Result extends SweepOutcome>(
  { labels, layout, sets, checkpoints, sweep, observe }: Parts<Result>,
  options: Pick<SweepSetsOptions, "onProgress" | "onRows">,
): Promise<SweptParts<Result>> {
  const rows: Rows[] = [];
  const results: Result[] = [];
  const { onRows = (some) => rows.push(some) } = options;
  const digest = new RowsDigest(layout);
  const meter = new ProgressMeter(sets * labels.length, options.onProgress);
  let computed = 0;
  for (const [part, label] of labels.entries()) {
    const pass = await sweep(part, {
      checkpoint: checkpoints?.(part),
      onProgress: ({ done, total }) => meter.update(label, done * (sets / total)),
      onRows({ first, cells, errors }) {
        const labelled = new Rows(layout, first, cells, errors, label);
        digest.add(labelled);
        observe?.(labelled);
        return onRows(labelled);
      },
    });
    meter.finish(label, sets);
    computed += pass.computed;
    const withLabel = ({ index, ...row }: Row): Row => ({ index, ...label, ...row });
    const { best, top, failures } = pass.result;
    results.push({
      ...pass.result,
      best: best && withLabel(best),
      top: top.map(withLabel),
      failures: failures.map(withLabel),
    });
  }
  return {
    results,
    rows,
    digest: digest.finish(),
    failed: results.reduce((sum, { failed }) => sum + failed, 0),
    failures: results.flatMap(({ failures }) => failures).slice(0, FAILURES_KEPT),
    computed,
  };
}

/** Cuts a stream of rows into its parts, each of which must be read before the next is asked for. */
export function* byPart(all: Iterable<Rows>): Generator<Iterable<Rows>> {
  const stream = all[Symbol.iterator]();
  let next = stream.next();
  function* rest(label: Label): Generator<Rows> {
    for (; !next.done && next.value.label === label; next = stream.next()) yield next.value;
  }
  while (!next.done) {
    const { label } = next.value;
    yield rest(label);
    for (const _unread of rest(label));
  }
}

/** The rows of several parts as one table. Each row has its own label, and `errors` is by position. */
export class JoinedRows extends Rows {
  readonly runs: readonly Rows[];

  constructor(layout: Layout, runs: readonly Rows[]) {
    const cells = new Float64Array(runs.reduce((sum, run) => sum + run.cells.length, 0));
    const errors = new Map<number, string>();
    super(layout, 0, cells, errors);
    let position = 0;
    this.runs = runs.map((run) => {
      const own = cells.subarray(position * run.width, (position + run.length) * run.width);
      own.set(run.cells);
      for (const [set, error] of run.errors) errors.set(position + set - run.first, error);
      position += run.length;
      return new Rows(layout, run.first, own, run.errors, run.label);
    });
  }

  override at(position: number): Row {
    let rest = position;
    for (const run of this.runs) {
      if (rest >= 0 && rest < run.length) return run.at(rest);
      rest -= run.length;
    }
    return super.at(position);
  }

  override column(name: string): Float64Array {
    const values = new Float64Array(this.length);
    let position = 0;
    for (const run of this.runs) {
      values.set(run.column(name), position);
      position += run.length;
    }
    return values;
  }

  override *[Symbol.iterator](): Iterator<Row> {
    for (const run of this.runs) yield* run;
  }
}
