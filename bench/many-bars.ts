import { node, peakMb, type Usage } from "./support/command.js";
import { type Context, inProject } from "./support/context.js";
import { type Contender, race, target } from "./support/race.js";

const SCRIPT = inProject("bench/support/long-sweep.mjs");

export default async function manyBars({ scale, folder }: Context): Promise<void> {
  const [few, many] = scale([1_000_000, 10_000_000], [10_000, 100_000]);
  const { sets, ...params } = scale(
    { sets: 5_000, fast: "2..51", slow: "101..200" },
    { sets: 50, fast: "2..6", slow: "101..110" },
  );
  const sweepOn = (bars: number, workers: number): Contender<Usage> => ({
    name: `${bars} bars, workers: ${workers}`,
    work: sets * bars,
    once: bars === many,
    run: () => node([SCRIPT, `${bars}`, `${workers}`, JSON.stringify(params)], folder),
    seconds: ({ stdout }) => JSON.parse(stdout).seconds,
  });
  const [, two, three] = await race(
    `sweep() in a new process, ${sets} sets of sma-cross; making the synthetic bars is not timed`,
    [sweepOn(few, 2), sweepOn(many, 2), sweepOn(many, 3)],
    { rounds: scale(3, 1) },
  );
  const { pricesMb } = JSON.parse(two.results[0].stdout);
  target("the time per bar over that of the short run", two.ratio, { atMost: 1.2 });
  target(`peak MB beyond the ${Math.round(pricesMb)} of the prices`, peakMb(two.results) - pricesMb, { atMost: 300 });
  target("MB for a further worker", peakMb(three.results) - peakMb(two.results), { atMost: 80 });
}
