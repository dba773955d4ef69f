import { presentAccount } from "../backtest/run.js";
import type { Setup } from "../backtest/setup.js";
import type { TaskRunner } from "../backtest/tasks/runner.js";
import type { Trace, TraceTask } from "../backtest/tasks/tasks.js";
import { sameBytes } from "../core/bytes.js";
import { RunError } from "../core/errors.js";
import { describeParams } from "../grid/describe.js";
import type { Metrics } from "../metrics/metrics.js";
import type { ParamValues } from "../strategy/strategy.js";
import { formatTime, parseTime } from "../time/iso.js";
import { type Bounds, labelsWithin, tradedPrices } from "./folds.js";
import { Stitch } from "./stitch.js";
import { measureStitch } from "./stitched-metrics.js";
import type { WalkOutcome, WalkSummary } from "./walk-result.js";
import { ShortWarmUp } from "./warm-up.js";

type TestWindow = Pick<Bounds, "testFrom" | "testTo">;

/** The chosen set failed where it was to be traded. */
export class TestWindowFailure extends RunError {}

/** Trades a walk's test windows in turn, on one account. */
export class OutOfSample {
  readonly stitch: Stitch;
  private readonly warmUp: ShortWarmUp;

  constructor(
    private readonly setup: Setup,
    private readonly runner: TaskRunner,
    /** Takes the fast path's word, for a shuffle of a walk that has had the Sim's. */
    private readonly unaudited = false,
  ) {
    this.stitch = new Stitch(setup, setup.terms.cash);
    this.warmUp = new ShortWarmUp(runner);
  }

  /** Trades a set through a window, and returns the metrics of that part of the account and its first money. */
  async trade({ testFrom, testTo }: TestWindow, params: ParamValues): Promise<{ metrics: Metrics; cash?: number }> {
    const setup = this.setup.with({ window: { from: testFrom, to: testTo } });
    const set = setup.alone(params);
    if (setup.terms.interest) this.stitch.earnThrough(this.labelsIn({ testFrom, testTo }).subarray(0, 1));
    // Lots, fees and fixed sizes do not scale with the account, so the run starts with the money that it has by now.
    const cash = this.stitch.money;
    const job = { ...set.job, terms: { ...setup.terms, cash } };
    const task: TraceTask = { kind: "trace", executor: "sim", detail: "equity", ...set, job };
    const trace = (await this.quickTrace(task)) ?? (await this.runner.run(task)).traces[0];
    if (trace.error !== undefined)
      throw new TestWindowFailure(
        `${describeParams(params)} failed in the test window from ${formatTime(testFrom)}: ${trace.error}`,
      );

    const run = presentAccount(setup, task, trace);
    this.stitch.add(run, trace.exitCosts);
    if (Object.values(trace.exitCosts).every(({ pips, money }) => !pips && !money))
      return { metrics: run.metrics, cash };
    const alone = new Stitch(setup, cash);
    alone.add(run, trace.exitCosts);
    return { metrics: { ...measureStitch(alone, alone.equity()), ...buyAndHoldOf(run.metrics) }, cash };
  }

  sitOut(window: TestWindow): void {
    this.stitch.rest(this.labelsIn(window));
  }

  private labelsIn({ testFrom, testTo }: TestWindow): BigInt64Array {
    const labels = [...tradedPrices(this.setup).values()].flatMap((it) => [...labelsWithin(it, testFrom, testTo)]);
    return BigInt64Array.from(new Set(labels)).sort();
  }

  /** The fast path's trace, which crosses the earlier rows quickly, if the Sim confirms it. */
  private async quickTrace(task: TraceTask): Promise<Trace | undefined> {
    if (!this.unaudited && !this.warmUp.shortens(task.job)) return undefined;
    const [fast] = (await this.runner.run({ ...task, executor: "block" })).traces;
    if (fast.error !== undefined) return undefined;
    if (this.unaudited) return fast;
    const agrees = ({ metrics, equity }: Trace): boolean =>
      sameBytes(metrics, fast.metrics) &&
      sameBytes(equity.pips, fast.equity.pips) &&
      sameBytes(equity.money, fast.equity.money);
    return (await this.warmUp.confirm(task, agrees)) && fast;
  }
}

/** The metrics that come from the prices, and that a stitched account therefore lacks. */
export function buyAndHoldOf({ buyHoldPips, buyHoldPct }: Metrics): Partial<Metrics> {
  return buyHoldPct === undefined ? { buyHoldPips } : { buyHoldPips, buyHoldPct };
}

/**
 * Gives a recorded walk its equity, trades and fills back, by trading the sets that it chose in the windows that it had.
 * Undefined if they do not end where the record does.
 */
export async function retraceWalk(
  walk: WalkSummary,
  setup: Setup,
  runner: TaskRunner,
): Promise<WalkOutcome | undefined> {
  const account = new OutOfSample(setup, runner);
  const { stitch } = account;
  for (const { testFrom, testTo, params } of walk.folds) {
    const window = { testFrom: parseTime(testFrom, "a fold's start"), testTo: parseTime(testTo, "a fold's end") };
    if (params && !stitch.ruined) await account.trade(window, params);
    else account.sitOut(window);
  }
  const { trades, netPips, finalEquity } = walk.metrics;
  const same = stitch.trades.length === trades && stitch.pips === netPips && stitch.money === finalEquity;
  return same ? { ...walk, equity: stitch.equity(), trades: stitch.trades, fills: stitch.fills } : undefined;
}
