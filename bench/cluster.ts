import { strictEqual } from "node:assert";
import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { on } from "node:events";
import { Redis } from "ioredis";
import { freePort } from "../test/support/ports.js";
import { command, type Usage } from "./support/command.js";
import { type Context, inProject, reference, Skipped } from "./support/context.js";
import { type Contender, race, target } from "./support/race.js";

const WORKERS = 2;

export default async function cluster({ scale, folder }: Context): Promise<void> {
  if (spawnSync("redis-server", ["--version"]).error) throw new Skipped("there is no redis-server");
  const data = reference("data/gbpusd-m1.csv");
  const port = await freePort();
  const url = `redis://127.0.0.1:${port}`;
  const grid = scale("-p fast=2..200 -p slow=3..400 -p stop=5..100:3", "-p fast=2..10 -p slow=3..20");
  const sweep = (flags: string): Usage =>
    command(["sweep", "sma-cross", "--data", data, ...`--pip 0.0001 --spread 1 --json ${flags}`.split(" ")], folder);
  const contender = (name: string, flags: string): Contender<Usage> => ({
    name,
    work: 1,
    run: () => sweep(`${grid} ${flags}`),
  });

  const children: ChildProcess[] = [];
  const start = async (program: string, ...args: string[]): Promise<void> => {
    const child = spawn(program, args, { cwd: folder });
    children.push(child);
    for await (const [text] of on(program === "redis-server" ? child.stdout : child.stderr, "data"))
      if (/ready/i.test(text)) return;
  };
  const redis = new Redis(url, { lazyConnect: true });
  try {
    await start("redis-server", "--bind", "127.0.0.1", "--port", `${port}`, "--save", "");
    for (let i = 0; i < WORKERS; i++)
      await start(process.execPath, inProject("dist/aura.js"), "worker", "--redis", url, "--workers", "1");
    const [local, remote] = await race(
      "Whole commands: sma-cross on gbpusd-m1.csv; Redis, the workers and the coordinator share this machine",
      [contender("two local threads", "--workers 2"), contender("two one-thread workers", `--redis ${url}`)],
      { rounds: 1, unit: null },
    );
    const results = [...local.results, ...remote.results].map(({ stdout }) => JSON.parse(stdout));
    for (const { digest } of results) strictEqual(digest, results[0].digest);
    target("the workers' time over the threads'", remote.ratio, { atMost: 1.25 });

    const info = await redis.info("everything");
    const figure = (pattern: RegExp): number => Number(pattern.exec(info)?.[1]);
    // BullMQ counts each job that is added with one INCR.
    const tasks = figure(/cmdstat_incr:calls=(\d+)/);
    const startup = sweep(`--redis ${url}`).mainSeconds ?? Number.NaN;
    const coordinator = (remote.results[0].mainSeconds ?? Number.NaN) - startup;
    const server = figure(/used_cpu_sys:([\d.]+)/) + figure(/used_cpu_user:([\d.]+)/);
    const thread = WORKERS * local.seconds;
    const each = (seconds: number): string => `${((1000 * seconds) / tasks).toFixed(1)} ms`;
    console.log(
      `\n${results[0].sets} sets went in ${Math.round(tasks)} batches. Each took a thread ${each(thread)}, the coordinator ${each(coordinator)} and Redis ${each(server)},`,
      `so one coordinator can feed ${Math.floor(thread / Math.max(coordinator, server))} threads.`,
    );
  } finally {
    redis.disconnect();
    for (const child of children) child.kill();
  }
}
