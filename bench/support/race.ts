import { Bench } from "tinybench";
import { table } from "../../scripts/docs/markdown.js";

export interface Contender<T> {
  readonly name: string;
  /** How many units of work one turn does. */
  readonly work: number;
  /** Takes one turn and no warm-up, for work so long that noise hardly shows in it. */
  readonly once?: boolean;
  run(): T | Promise<T>;
  /** The time that counts, if only part of a turn does. */
  seconds?(result: T): number;
}

export interface Outcome<T> {
  /** The median turn. */
  readonly seconds: number;
  /** The time per unit of work, over the first contender's. */
  readonly ratio: number;
  /** What each timed turn returned. */
  readonly results: readonly T[];
}

export interface RaceOptions {
  readonly rounds: number;
  /** Untimed rounds that come first, for code that V8 has yet to optimise. */
  readonly warmups?: number;
  /** The default is one set over one bar. Null where a turn is the only unit. */
  readonly unit?: string | null;
}

/** Times contenders in turns, so that a busy or hot machine slows them all alike, and prints the table. */
export async function race<T>(
  title: string,
  contenders: readonly Contender<T>[],
  { rounds, warmups = 0, unit = "set-bar" }: RaceOptions,
): Promise<Outcome<T>[]> {
  const turns = contenders.map((): Turn<T>[] => []);
  for (let round = -warmups; round < rounds; round++) {
    for (const [i, contender] of contenders.entries()) {
      if (contender.once && round !== 0) continue;
      const turn = await takeTurn(contender);
      if (round >= 0) turns[i].push(turn);
    }
  }
  const times = turns.map((each) => each.map((turn) => turn.seconds));
  const costs = contenders.map(({ work }, i) => median(times[i]) / work);
  const rows = contenders.map(({ name }, i) => [
    name,
    median(times[i]).toFixed(3),
    `${Math.min(...times[i]).toFixed(3)} to ${Math.max(...times[i]).toFixed(3)}`,
    ...(unit ? [(costs[i] * 1e9).toFixed(2)] : []),
    (costs[i] / costs[0]).toFixed(3),
  ]);
  console.log(
    `\n${title}\n\n${table(["Contender", "Seconds", "Range", ...(unit ? [`ns per ${unit}`] : []), "Ratio"], rows)}\n`,
  );
  return turns.map((each, i) => ({
    seconds: median(times[i]),
    ratio: costs[i] / costs[0],
    results: each.map((turn) => turn.result),
  }));
}

/** Prints a figure beside the bound that the project holds it to. */
export function target(what: string, value: number, bound: { atMost: number } | { atLeast: number }): void {
  const [words, met] =
    "atMost" in bound
      ? [`at most ${bound.atMost}`, value <= bound.atMost]
      : [`at least ${bound.atLeast}`, value >= bound.atLeast];
  console.log(`${met ? "met   " : "MISSED"} ${what}: ${Number(value.toPrecision(3))} (${words})`);
}

interface Turn<T> {
  readonly seconds: number;
  readonly result: T;
}

/** Tinybench finishes one task before it starts the next, so each turn is a bench of its own. */
async function takeTurn<T>(contender: Contender<T>): Promise<Turn<T>> {
  let result!: T;
  const bench = new Bench({ iterations: 1, time: 0, warmup: false, throws: true });
  const turn = async (): Promise<void> => {
    result = await contender.run();
  };
  const [task] = await bench.add(contender.name, turn, { async: true }).run();
  if (task.result.state !== "completed") throw new Error(`${contender.name} did not finish`);
  return { result, seconds: contender.seconds?.(result) ?? task.result.latency.mean / 1000 };
}

function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
