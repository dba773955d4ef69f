/** Sizes past which input is refused before any work starts. docs/limits.md lists them. */
export const LIMITS = {
  gridPoints: 100_000_000,
  axisValues: 10_000_000,
  sampleSets: 5_000_000,
  searchSets: 1_000_000,
  listedSets: 1_000_000,
  listBytes: 256 * 1024 * 1024,
  pboSets: 4_000_000,
  costLevels: 1_000,
  folds: 10_000,
  shuffles: 100_000,
  variants: 1_000,
  tradedSources: 10_000,
  workingOrders: 1_000,
  entries: 10_000,
  lookback: 1_000_000,
  windowValues: 100_000_000,
  graphNodes: 100_000,
  blueprintBytes: 16 * 1024 * 1024,
  blueprintNesting: 64,
  expressionLength: 2_000,
  expressionNesting: 100,
  cycles: 2_000_000_000,
  spanYears: 100,
  workers: 256,
  termsBytes: 16 * 1024 * 1024,
  lineLength: 65_536,
  fileColumns: 4_096,
  members: 10_000,
  fileRows: 500_000_000,
  leadingLines: 10_000,
  unpackedBytes: 32 * 1024 * 1024 * 1024,
  packingRatio: 200,
  bufferedBytes: 1024 * 1024 * 1024,
  documentBytes: 256 * 1024 * 1024,
  jsonLists: 5_000_000,
  sheetCells: 32_000_000,
} as const;

export function formatCount(count: number | bigint): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}
