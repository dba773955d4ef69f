// AssemblyScript, compiled to dist/kernels.wasm. It compares, selects and does plain IEEE arithmetic in
// JavaScript's order, or on whole numbers where order cannot matter, so the bits are those of JavaScript.

export { bitAt, expand, pack, trim } from "./bitmaps";
export { crossings, triggers } from "./crossings";
export { estimateMoments } from "./estimates";
export { slideAge, slideExtreme } from "./extremes";
export { choose, connect, firstBit, negate, rises } from "./logic";
export { lastSum, slidePairs, slideSquares } from "./moments";
export { order, sketch } from "./ordering";
export { sample, sampleBits } from "./sampling";
export { copy, countBetween, countWithin, lastLow, slideSplit, slideTicks } from "./windows";
