import { strictEqual } from "node:assert";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { aura } from "./support/built.js";
import { command, compileC, execute, peakMb, type Usage } from "./support/command.js";
import { type Context, inProject, reference } from "./support/context.js";
import { type Contender, race, target } from "./support/race.js";
import { pairCount } from "./support/workload.js";

const STRATEGY = inProject("bench/strategies/two-averages.ts");
const CARRY = "--workers 2 --cash 10000 --swap=-0.5,0.2 --maintenance 0.02";
const DAY = 86_400_000_000_000n;

/** A file of exchange rates that changes on each day of these times. */
function dailyRates(time: BigInt64Array): string {
  const [first, last] = [time[0] / DAY - 1n, time[time.length - 1] / DAY];
  const rows = Array.from({ length: Number(last - first) + 1 }, (_, day) => {
    return `${aura.formatTime((first + BigInt(day)) * DAY)},${(100 + (day % 5)) / 100}\n`;
  });
  return `time,close\n${rows.join("")}`;
}

export default async function sweep({ scale, folder }: Context): Promise<void> {
  const data = reference("data/gbpusd-m1.csv");
  const baseline = compileC(reference("baseline/sweep.c"), folder);
  const [fast, slow] = scale([200, 400], [10, 20]);
  const sets = pairCount(fast, slow);
  const { time } = await aura.loadPrices(data);
  const work = sets * time.length;
  writeFileSync(join(folder, "daily.csv"), dailyRates(time));
  const sweepWith = (name: string, flags: string): Contender<Usage> => {
    const rest = `-p fast=2..${fast} -p slow=3..${slow} --pip 0.0001 --spread 1 --json ${flags}`.split(" ");
    return { name, work, run: () => command(["sweep", STRATEGY, "--data", data, ...rest], folder) };
  };
  const outcomes = await race<string | Usage>(
    `Whole commands: ${sets} sets of a user's .ts file on gbpusd-m1.csv`,
    [
      { name: "hand-written C, one thread", work, run: () => execute(baseline, [data, `${fast}`, `${slow}`]) },
      sweepWith("aura sweep, one worker", "--workers 1"),
      sweepWith("aura sweep, two workers", "--workers 2"),
      sweepWith("aura sweep, two workers, stop and take", "--workers 2 -p stop=20 -p take=40"),
      sweepWith("aura sweep, two workers, a money account", "--workers 2 --cash 10000"),
      sweepWith("the same with swap, maintenance and a daily exchange rate", `${CARRY} --convert daily.csv`),
      { ...sweepWith("the same with an exchange rate for every bar", `${CARRY} --convert inverse`), once: true },
    ],
    { rounds: scale(5, 1) },
  );
  for (const result of outcomes.flatMap(({ results }) => results)) {
    strictEqual(JSON.parse(typeof result === "string" ? result : result.stdout).sets, sets);
  }
  const [, one, two, exits, money, daily, everyBar] = outcomes;
  target("one worker's time over C's", one.ratio, { atMost: 0.8 });
  target("two workers' time over C's", two.ratio, { atMost: 0.5 });
  target("a stop and a take over the plain sweep", exits.ratio / two.ratio, { atMost: 1.5 });
  target("a money account over the plain sweep", money.ratio / two.ratio, { atMost: 1.25 });
  target("carry with a daily exchange rate over a money account", daily.ratio / money.ratio, { atMost: 2 });
  target("carry with a rate for every bar over a money account", everyBar.ratio / money.ratio, { atMost: 2 });
  target("peak MB on two workers", peakMb(two.results as Usage[]), { atMost: 300 });
}
