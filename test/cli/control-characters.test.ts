import { spawnSync } from "node:child_process";
import { syntheticBars } from "aura-sim";
import { describe, expect, test } from "vitest";
import { aura, BIN, folder } from "../support/cli.js";
import { toCsv } from "../support/prices.js";
import { strategyWithNode } from "../support/strategy-files.js";

/** An escape sequence, a bell, a return, DEL, the one-byte form of ESC [, and an override of direction. */
const EVIL = "x\u001b[2J\u0007\r\u007f\u009b31m\u202ey";
const UNSAFE = /[^\P{Cc}\n]|\p{Bidi_Control}/u;
const text = JSON.stringify(EVIL);
const csv = (seed) => toCsv(syntheticBars({ bars: 600, seed }));
const FILES = {
  [`${EVIL}.csv`]: csv(1),
  [`symbols/${EVIL}.csv`]: csv(2),
  "symbols/B.csv": csv(3),
  "cell.csv": `time,close\n2023-12-30,1\n2023-12-31,1\n2024-01-01,"${EVIL}"\n`,
  "named.js": `import { choice, cross, int, sma, strategy } from "aura-sim";
    export default strategy({
      name: ${text}, params: { kind: choice([${text}, "b"]), n: int(5) },
      build: ({ bars }, { n }) => ({ target: cross(bars.close, sma(bars.close, n)), plot: { [${text}]: bars.close } }),
    });`,
  "throws.ts": strategyWithNode(`throw new Error(${text});`),
  "later.js": `setTimeout(() => { throw new Error(${text}); }); export { default } from "./named.js";`,
};
const DATA = `--data ${EVIL}.csv`;

test.for([
  [`run named.js ${DATA}`, "show r", "runs", "runs --json", "blueprint named.js"],
  [`sweep named.js ${DATA} -p n=5,6`, "show s", "show s --json"],
  ["sweep named.js --each symbols", "show e"],
  [`walk named.js ${DATA} -p n=5,6 --train 4d --test 3d`],
  [`sweep throws.ts ${DATA}`, `run later.js ${DATA}`],
  [`data ${EVIL}.csv`, "data cell.csv", `run named.js ${DATA} --${EVIL}`, `${EVIL}`],
])("a name's control characters are not printed (%#)", { tags: ["posix"] }, async (commands) => {
  const cwd = folder(FILES);
  for (const command of commands) {
    const { stdout, stderr } = await aura(command, { cwd, env: { AURA_DEBUG: "1" } });
    expect(stdout + stderr, command).toContain("[2J");
    expect(stdout + stderr, command).not.toMatch(UNSAFE);
  }
});

test("JSON and files still hold the name itself", { tags: ["posix"] }, async () => {
  const cwd = folder(FILES);
  expect(JSON.parse((await aura("blueprint named.js", { cwd })).stdout).name).toBe(EVIL);
  expect((await aura(`sweep named.js ${DATA} --out -`, { cwd })).stdout).toContain(EVIL);
});

describe("a table that is written to a terminal", { tags: ["linux"] }, () => {
  test.each(["-", "/dev/tty"])("as %s has none", (out) => {
    const command = `'${process.execPath}' '${BIN}' sweep named.js --data symbols/B.csv --out ${out} 2>/dev/null`;
    const { stdout } = spawnSync("script", ["-qc", command, "/dev/null"], { cwd: folder(FILES), encoding: "utf8" });
    expect(stdout).toMatch(/^kind,n,.*\[2J/s);
    expect(stdout.replaceAll("\r\n", "\n")).not.toMatch(UNSAFE);
  });
});
