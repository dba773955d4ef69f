import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { listRecords, syntheticBars } from "aura-sim";
import { describe, expect, test } from "vitest";
import { SEGMENT_SETS } from "../../src/search/search.js";
import { aura, folder, start } from "../support/cli.js";
import { toCsv } from "../support/prices.js";
import { strategyWithNode } from "../support/strategy-files.js";

const csv = toCsv(syntheticBars({ bars: 20 }));
const until = (ready) => expect.poll(ready, { timeout: 60_000 }).toBe(true);
const INTERRUPTED = {
  code: 130,
  stdout: "",
  stderr: expect.stringMatching(/^aura: interrupted(; to go on, run aura resume \w+( --out rows.csv)?)?\n$/),
};

describe("an interrupt", { tags: ["posix"] }, () => {
  test.each(["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])("by %s leaves the old file, and no draft", async (signal) => {
    const cwd = folder({ "bars.csv": csv, "rows.csv": "old" });
    const args = "sweep sma-cross --data bars.csv --pip 0.0001 -p stop=1..2000 -p take=1..2000 --out rows.csv";
    const { child, finished } = start(args, { cwd });
    // Rows are written a segment at a time, so by then some have been.
    await until(async () => (await listRecords({ store: join(cwd, ".aura") }))[0]?.done > 3 * SEGMENT_SETS);
    child.kill(signal);
    expect(await finished).toMatchObject(signal === "SIGKILL" ? { signal } : INTERRUPTED);
    expect(readdirSync(cwd).sort()).toEqual([".aura", "bars.csv", "rows.csv"]);
    expect(readFileSync(join(cwd, "rows.csv"), "utf8")).toBe("old");
  });

  test("while an output is put in place leaves a draft only until the next is written", async () => {
    const dies = 'require("fs").fsyncSync = () => process.kill(process.pid, "SIGKILL");';
    const cwd = folder({ "bars.csv": csv, "dies.cjs": dies });
    const args = "run sma-cross --data bars.csv --no-store --equity";
    await aura(`${args} a.csv`, { cwd, env: { NODE_OPTIONS: "--require ./dies.cjs" } });
    expect(readdirSync(cwd)).toContainEqual(expect.stringMatching(/^\.aura-draft/));
    await aura(`${args} b.csv`, { cwd });
    expect(readdirSync(cwd).sort()).toEqual(["b.csv", "bars.csv", "dies.cjs"]);
  });

  // Under npx, Ctrl-C arrives twice: from the terminal, and passed on by npm.
  test.each(["run", "sweep", "verify"])("that comes twice stops aura %s inside an endless node", async (command) => {
    const stuck = strategyWithNode('writeFileSync("started", ""); for (;;);');
    const cwd = folder({ "bars.csv": csv, "mine.ts": `import { writeFileSync } from "node:fs";${stuck}` });
    const { child, finished } = start(`${command} mine.ts --data bars.csv --timeout 1000`, { cwd });
    await until(() => existsSync(join(cwd, "started")));
    child.kill("SIGINT");
    setTimeout(() => child.kill("SIGINT"), 50);
    expect(await finished).toMatchObject(INTERRUPTED);
  });
});
