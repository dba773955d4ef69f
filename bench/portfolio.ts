import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { aura } from "./support/built.js";
import { command, peakMb, type Usage } from "./support/command.js";
import { type Context, inProject } from "./support/context.js";
import { type Market, momentumLoop } from "./support/momentum-loop.js";
import { race, target } from "./support/race.js";

const STRATEGY = inProject("bench/strategies/momentum.ts");
const CASH = 100_000;
const FIELDS = ["open", "high", "low", "close"] as const;
/** The loop's plain doubles may break a tie in the ranking otherwise. */
const TOLERANCE = 1e-3;

export default async function portfolio({ scale, folder }: Context): Promise<void> {
  const [few, many, days] = scale([500, 5_000, 5_000], [20, 200, 500]);
  const dates = Array.from({ length: days }, (_, day) =>
    new Date(Date.UTC(2000, 0, 1 + day)).toISOString().slice(0, 10),
  );
  const [small, large] = [few, many].map((members) => writeUniverse(join(folder, `${members}`), members, dates));

  const length = Array.from({ length: scale(40, 4) }, (_, i) => 20 + 6 * i);
  const hold = Array.from({ length: scale(25, 5) }, (_, i) => 2 + 2 * i);
  const sets = length.length * hold.length;
  const prices = Array.from({ length: few }, (_, member) => barsOf(member, days));
  const byDay = (field: "open" | "close") =>
    dates.map((_, day) => Float64Array.from(prices, (each) => each[field][day]));
  const market: Market = {
    open: byDay("open"),
    close: byDay("close"),
    startsMonth: dates.map((date) => date.endsWith("-01")),
  };
  const time = BigInt64Array.from(dates, (date) => BigInt(Date.parse(date)) * 1_000_000n);
  const stocks = Object.fromEntries(prices.map((columns, member) => [nameOf(member), { time, ...columns }]));
  const pool = new aura.Pool({ workers: 1 });
  const byHand = (): number[] => momentumLoop(market, length, hold, CASH).map(({ equity }) => equity);
  const swept = async (): Promise<number[]> => {
    const { rows } = await aura.sweep(STRATEGY, { data: { stocks }, params: { length, hold }, cash: CASH, pool });
    return Array.from(rows.column("finalEquity"));
  };
  const [loop, sweep] = await race<number[]>(
    `${sets} sets of momentum on ${few} members by ${days} synthetic days`,
    [
      { name: "a plain JavaScript loop", work: sets * few * days, run: byHand },
      { name: "sweep() on one worker", work: sets * few * days, run: swept, once: true },
    ],
    { rounds: scale(3, 1) },
  ).finally(() => pool.close());
  if (!loop.results[0].every((equity, set) => Math.abs(sweep.results[0][set] / equity - 1) <= TOLERANCE))
    throw new Error("the loop and the sweep do not end with the same equity");
  target("the sweep's time over the loop's", sweep.ratio, { atMost: 1 });

  const runOn = (data: string) => (): Usage => command(["run", STRATEGY, "--data", data, "--no-store"], folder);
  const [, one, tenfold] = await race(
    `Whole commands, on a file for each member of ${days} days`,
    [
      {
        name: `aura data, ${few} members`,
        work: few * days,
        run: () => command(["data", small, "--universe"], folder),
      },
      { name: `aura run, ${few} members`, work: few * days, run: runOn(small) },
      { name: `aura run, ${many} members`, work: many * days, run: runOn(large), once: true },
    ],
    { rounds: scale(2, 1), unit: "bar" },
  );
  const pricesMb = (many * days * (FIELDS.length + 1) * Float64Array.BYTES_PER_ELEMENT) / 1e6;
  target("a run's time over that of loading", one.ratio, { atMost: 3 });
  target("the time for ten times the members", tenfold.seconds / one.seconds, { atMost: 12 });
  target(`peak MB with ${Math.round(pricesMb)} of prices`, peakMb(tenfold.results), { atMost: 2 * pricesMb + 300 });
}

const nameOf = (member: number): string => `m${String(member).padStart(5, "0")}`;

function barsOf(member: number, bars: number): Record<(typeof FIELDS)[number], Float64Array> {
  const { open, high, low, close } = aura.syntheticBars({ bars, seed: member + 1 }).columns as Record<
    string,
    Float64Array
  >;
  return { open, high, low, close };
}

function writeUniverse(path: string, members: number, dates: readonly string[]): string {
  mkdirSync(path);
  for (let member = 0; member < members; member++) {
    const columns = barsOf(member, dates.length);
    const lines = dates.map((date, day) => `${date},${FIELDS.map((field) => columns[field][day]).join()}\n`);
    writeFileSync(join(path, `${nameOf(member)}.csv`), `date,${FIELDS.join()}\n${lines.join("")}`);
  }
  return path;
}
