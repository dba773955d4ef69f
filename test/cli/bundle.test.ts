import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.js";

test("the command requires no ES module, which Node cannot always do", () => {
  const calls = new Set(readFileSync(join(ROOT, "dist/command.cjs"), "utf8").match(/\brequire\("[^"]+"\)/g));
  expect(calls).toContain('require("commander")');
  const args = ["--no-experimental-require-module", "--input-type=commonjs", "-e", [...calls].join(";")];
  expect(spawnSync(process.execPath, args, { cwd: ROOT, encoding: "utf8" })).toMatchObject({ status: 0 });
});
