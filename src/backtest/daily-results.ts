import type { DailyResults } from "../metrics/bootstrap.js";
import { tradingDays } from "./days.js";
import { riskFreeOn } from "./risk-free.js";
import type { Job, Trace } from "./tasks/tasks.js";
import { tradedOfJob } from "./traded.js";

export function dailyResults(job: Job, { days: excess, daysAYear }: Trace): DailyResults {
  const { terms } = job;
  if (!terms.interest) return { excess, changes: excess, daysAYear };
  const earned = riskFreeOn(terms.interest, tradingDays(job), tradedOfJob(job));
  return { excess, changes: excess.map((result, day) => result + earned[day]), daysAYear };
}
