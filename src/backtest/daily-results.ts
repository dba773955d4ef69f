import { tradedBy } from "../broker/compile.js";
import type { Prices } from "../core/prices.js";
import type { DailyResults } from "../metrics/bootstrap.js";
import { tradingDays } from "./days.js";
import { riskFreeOn } from "./risk-free.js";
import type { Job, Trace } from "./tasks/tasks.js";

export function dailyResults(job: Job, { days: excess, daysAYear }: Trace): DailyResults {
  const { terms, blueprint, data } = job;
  if (!terms.interest) return { excess, changes: excess, daysAYear };
  const traded = tradedBy(blueprint).map((source) => data.get(source) as Prices);
  const earned = riskFreeOn(terms.interest, tradingDays(job), traded);
  return { excess, changes: excess.map((result, day) => result + earned[day]), daysAYear };
}
