import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { project } from "../registry/support.js";
import { aura, BIN, folder, ROOT } from "../support/cli.js";

const SWEEP = "sweep sma-cross --data bars.csv -p fast=2..9 --workers 2";
const NAMES_THE_CAP = /^aura: .*address space.*ulimit -v unlimited.*\n$/;

describe("a cap on address space", { tags: ["linux"] }, () => {
  const capped = (gigabytes, args) =>
    spawnSync(
      "bash",
      ["-c", `ulimit -v ${gigabytes * 1e6}; exec "$@"`, "-", process.execPath, BIN, ...args.split(" ")],
      {
        cwd: project().cwd,
        encoding: "utf8",
      },
    );

  test("that leaves no room for the threads is named", () => {
    expect(capped(1.7, SWEEP)).toMatchObject({ status: 1, stderr: expect.stringMatching(NAMES_THE_CAP) });
  });

  // How much is enough depends on the processor and on Node's version.
  test.each([3, 4, 12, 24])("of %i GB is named, or is enough", (gigabytes) => {
    for (const command of [SWEEP, "run sma-cross --data bars.csv"]) {
      const { status, stderr } = capped(gigabytes, command);
      if (status !== 0) expect([status, stderr]).toEqual([1, expect.stringMatching(NAMES_THE_CAP)]);
    }
  });

  test("that refuses WebAssembly its memory is named", async () => {
    const refuses =
      'WebAssembly.Memory = class { constructor() { throw new RangeError("could not allocate memory"); } };';
    const { cwd } = project({ "refuses.cjs": refuses });
    for (const command of [SWEEP, "run sma-cross --data bars.csv"]) {
      const { code, stderr } = await aura(command, { cwd, env: { NODE_OPTIONS: "--require ./refuses.cjs" } });
      expect([code, stderr]).toEqual([1, expect.stringMatching(NAMES_THE_CAP)]);
    }
  });
});

test("an installation without SQLite's binary says how to get it, and works without a store", {
  tags: ["posix"],
}, () => {
  const [copy, { cwd }] = [folder(), project()];
  for (const name of ["package.json", "dist", "workers", "node_modules/libsql"])
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  for (const name of readdirSync(join(ROOT, "node_modules")).filter((name) => !name.endsWith("libsql")))
    symlinkSync(join(ROOT, "node_modules", name), join(copy, "node_modules", name));
  const command = (args) =>
    spawnSync(process.execPath, [join(copy, "dist/aura.js"), ...args.split(" ")], {
      cwd,
      env: { ...process.env, NODE_PATH: "" },
      encoding: "utf8",
    });
  const { status, stderr } = command(SWEEP);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^aura: SQLite's binary .* --include=optional.*\n$/)]);
  expect(existsSync(join(cwd, ".aura"))).toBe(false);
  expect(command(`${SWEEP} --no-store`).status).toBe(0);
});
