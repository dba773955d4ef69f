/** How the real result stands among those of the same optimisation on shuffled histories. */
export interface Shuffles {
  readonly count: number;
  /** What the results are values of: the ranking's metric or formula. */
  readonly objective: string;
  /** A sweep's winner, or a walk's stitched account. Null if there is none, or if it has no finite value. */
  readonly real: number | null;
  /** The same for each shuffle, in order. */
  readonly winners: readonly (number | null)[];
  /** How many of them did at least as well as the real one. */
  readonly atLeastAsGood: number;
  /** The finding, in plain words. */
  readonly verdict: string;
}

/** What `shuffles` adds to a sweep or a walk. */
export interface ShuffleTest {
  /** (1 + `atLeastAsGood`) ÷ (`count` + 1). Null if the real result has no score to compare. */
  readonly shufflePValue: number | null;
  readonly shuffles: Shuffles;
}
