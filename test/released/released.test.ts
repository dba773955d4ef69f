import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { listRecords, replay, report, resume, run, show, syntheticBars } from "aura-sim";
import { describe, expect, test } from "vitest";
import { folder, ROOT } from "../support/cli.js";

// Each folder holds what one version of the formats wrote. Never write one again: add another, and a migration.
describe.each(["v1"])("what format %s stored", (version) => {
  const kept = (name) => join(ROOT, "test/released", version, name);

  test("opens whole: a run, a sweep, a walk and a sweep that was cut short", async () => {
    const store = folder();
    copyFileSync(kept("aura.db"), join(store, "aura.db"));
    const options = { store, data: syntheticBars({ bars: 300 }) };
    const [unfinished, ...finished] = await listRecords({ store });
    expect(finished.map(({ kind }) => kind)).toEqual(["walk", "sweep", "run"]);
    for (const { id, digest } of finished) {
      expect((await show(id, { store })).digest).toBe(digest);
      expect(await report(id, options)).toContain(digest);
      expect((await replay(id, options)).identical).toBe(true);
    }
    const resumed = await resume(unfinished.id, options);
    expect(resumed).toMatchObject({ computed: unfinished.sets - unfinished.done, digest: finished[1].digest });
  });

  test("a blueprint trades as the strategy that it was made from", async () => {
    const options = { data: syntheticBars({ bars: 3000 }), pip: 0.0001 };
    const { trades } = await run(kept("blueprint.json"), options);
    expect(trades.length).toBeGreaterThan(0);
    expect(trades).toEqual((await run(join(ROOT, "examples/donchian-breakout.ts"), options)).trades);
  });
});
