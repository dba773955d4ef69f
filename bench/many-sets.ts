import { aura } from "./support/built.js";
import { command, peakMb } from "./support/command.js";
import { type Context, reference, Skipped } from "./support/context.js";
import { race, target } from "./support/race.js";
import { pairCount } from "./support/workload.js";

export default async function manySets({ scale, folder }: Context): Promise<void> {
  const data = reference("data/goog-d1.csv");
  const [fast, slow] = scale([1_001, 1_502], [50, 100]);
  const sets = pairCount(fast, slow);
  const work = sets * (await aura.loadPrices(data)).time.length;
  const args = [
    "sweep",
    "sma-cross",
    "--data",
    data,
    ...`-p fast=2..${fast} -p slow=3..${slow} --workers 2`.split(" "),
  ];
  const [{ results }] = await race(
    `Whole command: ${sets} sets of sma-cross on goog-d1.csv`,
    [{ name: "aura sweep, two workers", work, run: () => command(args, folder) }],
    { rounds: scale(3, 1) },
  );
  target("peak MB", peakMb(results), { atMost: 500 });
  const shares = results.flatMap(({ mainShare }) => mainShare ?? []);
  if (shares.length === 0) throw new Skipped("the coordinator's CPU time is measured on Linux only");
  target("the coordinator's percentage of the CPU time", 100 * Math.max(...shares), { atMost: 10 });
}
