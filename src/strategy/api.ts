// What a strategy file gets when it imports "aura-sim".

export { formatTime } from "../time/iso.js";
export * from "./builder.js";
export type { Decisions, Instructions, StrategySpec } from "./spec.js";
export { type Strategy, strategy } from "./strategy.js";
