import type { Fill } from "../backtest/fills.js";
import type { Equity } from "../backtest/run.js";
import type { Trade } from "../backtest/trades.js";
import type { Table } from "../core/table.js";
import type { Bootstrap } from "../metrics/bootstrap.js";
import type { Metrics } from "../metrics/metrics.js";
import type { Unit } from "../metrics/units.js";
import type { Row } from "../search/rows.js";
import type { ParamValues } from "../strategy/strategy.js";
import type { Concluded } from "./conclusion.js";
import type { ShuffleTest } from "./shuffles/result.js";

export interface Fold {
  /** ISO times. Training runs from `trainFrom` to `testFrom`, and the test from there to `testTo`. Ends are exclusive. */
  readonly trainFrom: string;
  /** Where training stops instead, if a later bar of one traded source overlaps a test bar of another. */
  readonly trainTo?: string;
  readonly testFrom: string;
  readonly testTo: string;
  /** Whether the test window was cut short, as the last one may be. */
  readonly short: boolean;
  /** The winner of a sweep of the training window. Null, like both sets of metrics, if the fold sat out. */
  readonly params: ParamValues | null;
  /** The winner's metrics on the training window. */
  readonly inSample: Metrics | null;
  /** Its part of the stitched account: from the money that the folds before left, and with its last exit paid for. */
  readonly metrics: Metrics | null;
  /** The winner's value of an expression or a function that ranks, in training and on the test window. */
  readonly inSampleObjective?: number | null;
  readonly objective?: number | null;
  /** Set where that value is infinite, and so is null. */
  readonly inSampleUnbounded?: true;
  readonly unbounded?: true;
  /** The money that its test window started with, in a money account. */
  readonly cash?: number;
  /** How many sets failed on its training window, if any did. */
  readonly failed?: number;
  /** Why the fold was not traded, if it was not. */
  readonly satOut?: string;
}

export interface WalkOutcome extends Concluded, Partial<ShuffleTest> {
  readonly strategy: string;
  readonly unit: Unit;
  /** How many sets each fold chose from. */
  readonly sets: number;
  readonly rank: string;
  readonly train: string;
  readonly test: string;
  readonly anchored: boolean;
  /** The SHA-256 of every fold's rows and choice, and of the stitched equity. */
  readonly digest: string;
  /** Of the stitched out-of-sample account. */
  readonly metrics: Metrics;
  /** The mean of each metric over the folds' winners, on their training windows. */
  readonly inSample: Metrics;
  /** The out-of-sample Sharpe ratio over the in-sample one. Null unless the latter is above 0. */
  readonly efficiency: number | null;
  /** One plain sentence that compares the two. */
  readonly verdict: string;
  /** Of the stitched account. Early records have none. */
  readonly bootstrap?: Bootstrap;
  readonly folds: readonly Fold[];
  /** How many sets failed in training, over all folds, and the first few. */
  readonly failed: number;
  readonly failures: readonly Row[];
  /** The stitched account at each bar of the test windows. */
  readonly equity: Equity;
  /** Its trades. One marked `open` was closed by the end of its fold, and has paid for that exit. */
  readonly trades: Table<Trade>;
  readonly fills: Table<Fill>;
}

/** What a record keeps of a walk. */
export type WalkSummary = Omit<WalkOutcome, "equity" | "trades" | "fills">;
