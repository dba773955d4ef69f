import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { cross, resample, run, sma, strategy, sweep, syntheticBars } from "aura-sim";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ARITHMETIC } from "../../src/backtest/versions.js";
import { STANDARD_NODES } from "../../src/nodes/catalog.js";
import { SEGMENT_SETS } from "../../src/search/search.js";
import { completeArgs, sampleArgs } from "../../src/testing/check-node.js";
import { Harness } from "../../src/testing/harness.js";
import { makeTestInputs, seededRandomInt, VALUE_PATTERNS } from "../../src/testing/inputs.js";
import { scenarios, stage } from "../broker/scenarios.js";

const GOLDEN = new URL("arithmetic.json", import.meta.url);
const CYCLES = 200;
const SEARCHED = { fast: "2..50", slow: "10..200" };

const digest = (value) =>
  createHash("sha256")
    .update(
      JSON.stringify(value, (_, each) => (typeof each === "bigint" || typeof each === "number" ? `${each}` : each)),
    )
    .digest("hex")
    .slice(0, 16);

function transcripts(definition) {
  const randomInt = seededRandomInt(1);
  return sampleArgs(definition).flatMap((args) =>
    VALUE_PATTERNS.flatMap((valuePattern) =>
      ["dense", "sparse"].map((timing) => {
        const testInputs = makeTestInputs(
          definition,
          valuePattern,
          definition.inputs.map(() => timing),
          CYCLES,
          randomInt,
        );
        return new Harness(definition, completeArgs(definition, args), testInputs, CYCLES).byCycle();
      }),
    ),
  );
}

async function fingerprints() {
  const data = syntheticBars({ bars: 3000 });
  const outcome = async (...work) => {
    const { metrics, digest, trades } = await run(...work);
    return { metrics, digest, trades };
  };
  const played = [];
  for (const scenario of fc.sample(scenarios, { seed: 1, numRuns: 300 }))
    played.push(await outcome(...stage(scenario)));
  const frames = strategy({
    name: "frames",
    build: ({ bars }) => ({ target: cross(resample(bars, "4h").close, sma(resample(bars, "1d").close, 3)) }),
  });
  const swept = await sweep("sma-cross", { data, params: { fast: "2..9" }, pip: 0.0001, cash: 1000, workers: 1 });
  return {
    ...Object.fromEntries(STANDARD_NODES.map((node) => [node.name, digest(transcripts(node))])),
    "the broker": digest(played),
    "the timeline": digest(await outcome(frames, { data })),
    "a sweep's rows": digest(swept.digest),
    "a search's sets": digest((await sweep("sma-cross", { data, params: SEARCHED, search: 300, workers: 1 })).digest),
  };
}

// Nothing rewrites a digest of the current version, so the only way past a changed one is to raise the version.
test("no result has changed since ARITHMETIC was last raised", async () => {
  const golden = existsSync(GOLDEN) ? JSON.parse(readFileSync(GOLDEN, "utf8")) : { version: 0 };
  const now = await fingerprints();
  const pinned = golden.version < ARITHMETIC ? {} : golden.digests;
  const changed = Object.keys(pinned).filter((name) => pinned[name] !== now[name]);
  expect(changed, "results have changed; if they should, raise ARITHMETIC in src/backtest/versions.ts").toEqual([]);

  const current = { version: ARITHMETIC, digests: now };
  if (process.env.CI) expect(golden, "run this test without CI set, and commit arithmetic.json").toEqual(current);
  else if (Object.keys(now).some((name) => !(name in pinned)))
    writeFileSync(GOLDEN, `${JSON.stringify(current, undefined, 2)}\n`);
});

test("stored batches are filed by segments of this size, so changing it takes a migration", () => {
  expect(SEGMENT_SETS).toBe(65_536);
});
