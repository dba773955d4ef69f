import { strictEqual } from "node:assert";
import { join } from "node:path";
import { command, peakMb, type Usage } from "./support/command.js";
import { type Context, inProject, reference } from "./support/context.js";
import { type Contender, race, target } from "./support/race.js";
import { pairCount } from "./support/workload.js";

export default async function store({ scale, folder }: Context): Promise<void> {
  const grid = (fast: number, slow: number): string[] => ["-p", `fast=2..${fast}`, "-p", `slow=3..${slow}`];
  const contender = (name: string, args: readonly string[]): Contender<Usage> => ({
    name,
    work: 1,
    run: () => command(args, folder),
  });

  const sweep = [
    ...["sweep", inProject("bench/strategies/two-averages.ts"), "--data", reference("data/gbpusd-m1.csv")],
    ...scale(grid(200, 400), grid(10, 20)),
    ..."--pip 0.0001 --spread 1 --workers 2".split(" "),
  ];
  const [, stored] = await race(
    "Whole commands: the sweep section's grid, on two workers",
    [contender("aura sweep --no-store", [...sweep, "--no-store"]), contender("aura sweep", sweep)],
    { rounds: scale(7, 1), unit: null },
  );
  target("the time with storing over the time without", stored.ratio, { atMost: 1.1 });

  const [fast, slow] = scale([1_001, 1_502], [50, 100]);
  const large = ["sweep", "sma-cross", "--data", reference("data/goog-d1.csv"), ...grid(fast, slow), "--json"];
  const { id, sets } = JSON.parse(command(large, folder).stdout);
  strictEqual(sets, pairCount(fast, slow));
  const show = (...flags: string[]): Contender<Usage> =>
    contender(`aura show ${flags.join(" ")}`, ["show", id, ...flags]);
  const shown = await race(
    `Whole commands: a stored sweep of ${sets} sets`,
    [
      show("--rank", "netPips", "--top", "100", "--json"),
      show("--where", "trades>=30"),
      show("--where", "trades>=30", "--out", "some.csv"),
      contender("aura show --out all.csv", ["show", id, "--out", join(folder, "all.csv")]),
    ],
    { rounds: scale(3, 1), unit: null },
  );
  target("seconds to rank, filter and write what is kept", Math.max(...shown.slice(0, 3).map((each) => each.seconds)), {
    atMost: 2,
  });
  target("seconds to write every row", shown[3].seconds, { atMost: 2 });
  target("peak MB", peakMb(shown.flatMap(({ results }) => results)), { atMost: 500 });
}
