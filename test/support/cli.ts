import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BIN = join(ROOT, "dist/aura.js");

/** A folder outside the checkout that holds these files, and is removed when the test ends. */
export function folder(files = {}) {
  const path = mkdtempSync(join(tmpdir(), "aura-test-"));
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), content);
  }
  return path;
}

/** Starts the built command. `args` is a list, or a text that is split at spaces. */
export function start(args, { cwd = folder(), input = "", env = {} } = {}) {
  const list = typeof args === "string" ? args.split(" ") : args;
  const child = spawn(process.execPath, [BIN, ...list], { cwd, env: { ...process.env, ...env } });
  onTestFinished(() => void child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  child.stdin.on("error", () => {}).end(input);
  const finished = new Promise((resolve) => child.on("close", (code, signal) => resolve({ ...output, code, signal })));
  return { child, output, finished };
}

/** Runs the built command to its end: `{ code, stdout, stderr }`. */
export function aura(args, options) {
  return start(args, options).finished;
}

/** Runs it with --json, and returns what it printed. Throws unless it succeeds. */
export async function auraJson(args, options) {
  const { code, stdout, stderr } = await aura(
    typeof args === "string" ? `${args} --json` : [...args, "--json"],
    options,
  );
  if (code !== 0) throw new Error(`aura exited with ${code}: ${stderr}`);
  return JSON.parse(stdout);
}
