export { type ReportOptions, report } from "./api/report.js";
export { type ResumeResult, resume } from "./api/resume.js";
export { type RunOptions, type RunResult, run } from "./api/run.js";
export { type EachOptions, type EachResult, type SweepOptions, type SweepResult, sweep } from "./api/sweep.js";
export { type VerifyOptions, verify } from "./api/verify.js";
export { type WalkOptions, type WalkResult, walk } from "./api/walk.js";
export { type BlueprintOptions, blueprint } from "./backtest/blueprint.js";
export type { Fill } from "./backtest/fills.js";
export type { Progress } from "./backtest/progress.js";
export type { Equity, Plot } from "./backtest/run.js";
export type { Trade } from "./backtest/trades.js";
export type { Difference, VerifyResult } from "./backtest/verify.js";
export type { WorkingOrder } from "./broker/script/ledger.js";
export type { OpenEntry } from "./broker/script/standing.js";
export type { Standing } from "./broker/standing.js";
export type { TradingOptions } from "./broker/terms.js";
export type { Prices } from "./core/prices.js";
export type { TradeRecord as ScriptTrade } from "./core/records.js";
export type {
  ByMember,
  Entry,
  Order,
  OrderRequest,
  Script,
  ScriptAccount,
  ScriptFill,
  ScriptSource,
  ScriptUniverse,
} from "./core/script.js";
export type { PriceArrays } from "./data/columns.js";
export { type Description, describePrices } from "./data/describe.js";
export { priceFiles } from "./data/files.js";
export { loadPrices, type PriceFile, type PriceInput } from "./data/load.js";
export { type SyntheticOptions, syntheticBars } from "./data/synthetic.js";
export { Sim, type SimRecord, type Sink } from "./engine/sim.js";
export { startWorker } from "./farm/cluster/start-worker.js";
export type { RunningWorker, WorkerOptions } from "./farm/cluster/worker/types.js";
export { Pool, type PoolOptions } from "./farm/pool/pool.js";
export type { Blueprint } from "./graph/blueprint/types.js";
export { BootstrapError } from "./graph/plan.js";
export type { Edge, Target } from "./graph/wiring.js";
export type { Costs } from "./grid/costs.js";
export type { BarRecord, LiveFeed, QuoteRecord } from "./live/feed.js";
export { type Following, type FollowOptions, follow } from "./live/follow.js";
export type { Summary, Update } from "./live/session.js";
export type { Bootstrap } from "./metrics/bootstrap.js";
export { METRICS, type MetricName, type Metrics } from "./metrics/metrics.js";
export type { Change } from "./registry/changes.js";
export { type Comparison, compare } from "./registry/compare.js";
export { deleteRecords, type Listed, listRecords, type RegistryOptions } from "./registry/records.js";
export { type ReplayOptions, type ReplayResult, replay } from "./registry/replay.js";
export type { StoredRecord } from "./registry/request.js";
export type { ResumeOptions } from "./registry/resume.js";
export { type Shown, type ShowOptions, show } from "./registry/show.js";
export type { CostCurve } from "./research/break-even.js";
export type { Conclusion, Finding } from "./research/conclusion.js";
export type { Deflation } from "./research/deflated-sharpe.js";
export type { Level } from "./research/levels.js";
export type { Neighbourhood } from "./research/neighbourhood.js";
export type { Overfitting } from "./research/pbo.js";
export type { Shuffles } from "./research/shuffles/result.js";
export type { Fold } from "./research/walk-result.js";
export type { RankedSet, RankFunction } from "./search/rank-function.js";
export type { Row, Rows } from "./search/rows.js";
export type { RankedRow } from "./search/standing.js";
export * from "./strategy/api.js";
export { smaCross } from "./strategy/built-in/sma-cross.js";
export type { StrategyInput } from "./strategy/load.js";
