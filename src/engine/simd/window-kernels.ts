/** The exports of windows.ts, moments.ts, estimates.ts and extremes.ts in assembly/, which describe them. */
export interface WindowKernels {
  slideTicks(
    entering: number,
    leaving: number,
    out: number,
    count: number,
    scale: number,
    by: number,
    sum: number,
  ): number;
  slideSplit(
    entering: number,
    leaving: number,
    out: number,
    count: number,
    splitter: number,
    by: number,
    high: number,
    low: number,
  ): number;
  lastLow(): number;
  countWithin(values: number, count: number, least: number, most: number): number;
  countBetween(values: number, count: number, least: number, most: number): number;
  copy(values: number, out: number, count: number): void;
  slideSquares(
    entering: number,
    leaving: number,
    values: number,
    leads: number,
    count: number,
    length: number,
    squareSum: number,
    scale: number,
    origin: number,
    worth: number,
    sum: number,
  ): void;
  slidePairs(
    xEntering: number,
    xLeaving: number,
    yEntering: number,
    yLeaving: number,
    values: number,
    xLeads: number,
    yLeads: number,
    count: number,
    length: number,
    productSum: number,
    xScale: number,
    xOrigin: number,
    xWorth: number,
    xSum: number,
    yScale: number,
    yOrigin: number,
    yWorth: number,
    ySum: number,
  ): void;
  lastSum(which: number): number;
  estimateMoments(x: number, y: number, values: number, stride: number, length: number, count: number): number;
  slideExtreme(values: number, out: number, count: number, length: number, sign: number): void;
  slideAge(values: number, out: number, places: number, count: number, length: number, sign: number): void;
}
