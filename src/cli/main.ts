import { createRequire } from "node:module";
import { inspect } from "node:util";
import { Command, CommanderError } from "commander";
import { AuraError, InputError, messageOf } from "../core/errors.js";
import { spellAsFlags } from "../options/spelling.js";
import { underCap } from "../system/address-space.js";
import { blueprintCommand } from "./commands/blueprint.js";
import { compareCommand } from "./commands/compare.js";
import { dataCommand } from "./commands/data.js";
import { demoCommand } from "./commands/demo.js";
import { replayCommand } from "./commands/replay.js";
import { reportCommand } from "./commands/report.js";
import { resumeCommand } from "./commands/resume.js";
import { runCommand } from "./commands/run.js";
import { runsCommand } from "./commands/runs.js";
import { showCommand } from "./commands/show.js";
import { sweepCommand } from "./commands/sweep.js";
import { verifyCommand } from "./commands/verify.js";
import { walkCommand } from "./commands/walk.js";
import { workerCommand } from "./commands/worker.js";
import { Interrupted } from "./interrupt.js";
import { note, printable } from "./output/terminal.js";

const EXIT = { failed: 1, badInput: 2, interrupted: 130 };

spellAsFlags();

const program = new Command("aura")
  .description("A deterministic backtesting engine and parameter-sweep farm")
  .version(createRequire(import.meta.url)("aura-sim/package.json").version)
  .exitOverride()
  .configureOutput({
    outputError: (text) =>
      note(
        text
          .replace(/^error: /, "")
          .trim()
          .replace(/\n/g, " "),
      ),
  });
const COMMANDS = new Map([
  ["demo", demoCommand],
  ["run", runCommand],
  ["sweep", sweepCommand],
  ["verify", verifyCommand],
  ["walk", walkCommand],
  ["blueprint", blueprintCommand],
  ["data", dataCommand],
  ["runs", runsCommand],
  ["show", showCommand],
  ["compare", compareCommand],
  ["resume", resumeCommand],
  ["replay", replayCommand],
  ["report", reportCommand],
  ["worker", workerCommand],
]);
// Making the flags of every command would slow the start of each.
const named = COMMANDS.get(process.argv[2]);
for (const register of named ? [named] : COMMANDS.values()) register(program);

// What a strategy logs must not land among the results.
globalThis.console = new console.Console(process.stderr);

// A reader that stops early, as `head` does, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") process.exitCode = report(error);
});

// A timer or a promise of a user's module may throw, and Node would print that as it is.
process.on("uncaughtException", (error) => process.exit(report(error)));

let settled = false;
program
  .parseAsync()
  .catch((error) => {
    process.exitCode = report(error);
  })
  .finally(() => {
    settled = true;
  });
// Node ends when nothing is left to wait for, which must not pass for a success.
process.on("exit", () => {
  if (!settled) process.exitCode ||= EXIT.failed;
});

function report(thrown: unknown): number {
  const error = thrown instanceof AuraError ? thrown : (underCap(thrown) ?? thrown);
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.badInput;
  if (process.env.AURA_DEBUG) console.error("%s", inspect(error).split("\n").map(printable).join("\n"));
  const expected = error instanceof AuraError || (error instanceof Error && "syscall" in error);
  note(expected ? messageOf(error) : `unexpected error: ${messageOf(error)}; AURA_DEBUG=1 shows where`);
  if (error instanceof Interrupted) return EXIT.interrupted;
  return error instanceof InputError ? EXIT.badInput : EXIT.failed;
}
