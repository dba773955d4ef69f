export * from "./indicators/index.js";
export { add, div, mul, sign, sub } from "./math/arithmetic.js";
export { gt, lt } from "./math/conditions.js";
export { cross } from "./signals/cross.js";
export { delay, feedback } from "./signals/delay.js";
