import type { ParamValues } from "../strategy/strategy.js";
import { type Costs, describeCosts } from "./costs.js";

export function describeParams(params: ParamValues): string {
  const pairs = Object.entries(params).map(([name, value]) => `${name}=${value}`);
  return pairs.join(" ") || "the defaults";
}

interface FailedSet {
  readonly params: ParamValues;
  readonly costs?: Costs;
  readonly error?: string;
}

export function describeFailedSet({ params, costs, error }: FailedSet): string {
  return `${describeParams(params)}${costs ? ` at ${describeCosts(costs)}` : ""}: ${error}`;
}
