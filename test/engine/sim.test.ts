import { BootstrapError, InputError, KindMismatch, RunError, Scalar, ScalarKind, Sim, Sma, Sub } from "aura-sim";
import { describe, expect, test } from "vitest";

const _ = undefined;
const f64 = (value) => (value === _ ? _ : Scalar.f64(value));
const records = (...sources) => sources[0].map((_value, i) => [BigInt(i), ...sources.map((values) => f64(values[i]))]);
const values = (emitted) => emitted.map((scalar) => scalar?.value);
const into = (node, slot = 0, source = 0) => ({ node, slot, source });
const edge = (from, to, slot = 0) => ({ from, to, slot });
const F64 = { kind: "f64", lookback: 1 };
const node = (schema, step) => ({ schema: () => ({ inputs: [F64], output: "f64", ...schema }), eval: step });
const single = (only, kind = "f64") => Sim.bootstrap([only], [into(0)], [], kind, 0);
const joined = (only) => Sim.bootstrap([only], [into(0), into(0, 1, 1)], [], ["f64", "f64"], 0);

describe("running", () => {
  const PRICES = [10, 12, 14, 16, 18, 20];
  const spread = () =>
    Sim.bootstrap([new Sma(2), new Sma(4), new Sub()], [into(0), into(1)], [edge(0, 2), edge(1, 2, 1)], "f64", 2);

  test("a chain warms up and then gives the mean", () => {
    expect(values(single(new Sma(3), ScalarKind.F64).run(records(PRICES)))).toEqual([_, _, 12, 14, 16, 18]);
  });

  test("a fan-out and join gives the same series twice", () => {
    const first = spread().run(records(PRICES));
    expect(first).toEqual([_, _, _, f64(2), f64(2), f64(2)]);
    expect(spread().run(records(PRICES))).toEqual(first);
  });

  test("nodes run in the order of their wiring, not of the list", () => {
    const nodes = [new Sub(), new Sma(4), new Sma(2)];
    const sim = Sim.bootstrap(nodes, [into(1), into(2)], [edge(2, 0), edge(1, 0, 1)], "f64", 0);
    expect(values(sim.run(records(PRICES)))).toEqual([_, _, _, 2, 2, 2]);
  });

  test("Sub gives a − b, and nothing while either is empty", () => {
    expect(values(joined(new Sub()).run(records([5, _, 9], [_, 3, _])))).toEqual([_, 2, 6]);
    expect(values(joined(new Sub()).run(records([_, 5], [3, _])))).toEqual([_, 2]);
  });

  test("a sink gets each cycle, across runs and from records that arrive over time", async () => {
    const seen = [];
    const sink = (scalar, time) => seen.push([time, scalar?.value]);
    const sim = single(new Sma(2));
    const [first, second, third] = records([1, 3, 7]);
    expect(sim.run([first, second], sink)).toBeUndefined();
    await sim.follow(ReadableStream.from([third]), sink);
    expect(Object.fromEntries(seen)).toEqual({ 0: _, 1: 2, 2: 5 });
  });

  test("each reader of an output gets a window of its own depth", () => {
    const oldest = (lookback) =>
      node({ inputs: [{ kind: "f64", lookback }] }, (ctx) => ctx.emit(ctx.window(0).at(ctx.window(0).length - 1)));
    const nodes = [oldest(2), oldest(4), new Sub()];
    const sim = Sim.bootstrap(nodes, [into(0), into(1)], [edge(0, 2), edge(1, 2, 1)], "f64", 2);
    expect(values(sim.run(records(PRICES)))).toEqual([0, 0, 2, 4, 4, 4]);
  });

  test.each([
    ["i64", (ctx) => ctx.emitI64(ctx.i64(0) + 1n)],
    ["timestamp", (ctx) => ctx.emitTimestamp(ctx.timestamp(0) + 1n)],
  ])("%s values lose no bits", (kind, step) => {
    const sim = single(node({ inputs: [{ kind, lookback: 1 }], output: kind }, step), kind);
    expect(sim.feed([0n, Scalar[kind](2n ** 63n - 2n)])).toEqual(Scalar[kind](2n ** 63n - 1n));
  });
});

describe("freshness", () => {
  const clock = (schema) => node(schema, (ctx) => ctx.emit(ctx.cycle));
  const BOTH = records([1, 1, _, _, 1, 1], [_, 1, 1, _, _, 1]);

  test("a node runs only when its input emitted, and NaN counts", () => {
    const gate = node({}, (ctx) => ctx.f64(0) === 0 || ctx.emit(ctx.f64(0)));
    const sim = Sim.bootstrap([gate, clock()], [into(0)], [edge(0, 1)], "f64", 1);
    expect(values(sim.run(records([0, 1, 0, 1, Number.NaN, _])))).toEqual([_, 1, _, 3, 4, _]);
  });

  test("any fires once a cycle on either input", () => {
    expect(values(joined(clock({ inputs: [F64, F64] })).run(BOTH))).toEqual([_, 1, 2, _, 4, 5]);
  });

  test("all fires only when both are fresh in one cycle", () => {
    expect(values(joined(clock({ inputs: [F64, F64], firing: "all" })).run(BOTH))).toEqual([_, 1, _, _, _, 5]);
  });

  test("an optional input may be cold", () => {
    const probe = node({ inputs: [F64, { ...F64, optional: true }] }, (ctx) => ctx.emit(ctx.warm(1) + ctx.fresh(1)));
    expect(values(joined(probe).run(BOTH))).toEqual([0, 2, 2, _, 1, 2]);
  });
});

describe("bootstrap refuses", () => {
  const wide = node({ inputs: [{ kind: "i64", lookback: 1 }] }, () => {});

  test.each([
    ["Cycle", "Sma#0 -> Sma#1 -> Sma#0", { targets: [], edges: [edge(0, 1), edge(1, 0)] }],
    ["Cycle", "Sma#1 -> Sma#1", { edges: [edge(1, 1)] }],
    ["KindMismatch", "input 0 of node#1 takes i64, but Sma#0 gives f64", { second: wide }],
    ["KindMismatch", "takes f64, but source 0 gives bool", { kind: "bool" }],
    ["BadIndex", "there is no node 2", { edges: [edge(0, 2)] }],
    ["BadIndex", "Sma#1 has no input 1", { edges: [edge(0, 1, 1)] }],
    ["BadIndex", "does not exist", { edges: [edge(-1, 1)] }],
    ["BadIndex", "does not exist", { targets: [into(0, 0, 1)] }],
    ["BadIndex", "no node 5 to observe", { observe: 5 }],
    ["WiredTwice", "input 0 of Sma#1 is wired twice", { targets: [into(0), into(1)] }],
    ["Unwired", "input 0 of Sma#1 is not wired", { edges: [] }],
  ])("%s: %s", (code, message, fault) => {
    const { second = new Sma(3), targets = [into(0)], edges = [edge(0, 1)], kind = "f64", observe = 1 } = fault;
    const bootstrap = () => Sim.bootstrap([new Sma(2), second], targets, edges, kind, observe);
    expect(bootstrap).toThrow(BootstrapError);
    expect(bootstrap).toThrow(expect.objectContaining({ code, message: expect.stringContaining(message) }));
  });

  test("a longer cycle, printed the way that values flow", () => {
    const nodes = [new Sub(), new Sma(1), new Sma(1), new Sma(1)];
    const edges = [edge(0, 1), edge(1, 2), edge(2, 0, 1), edge(2, 3)];
    expect(() => Sim.bootstrap(nodes, [into(0)], edges, "f64", 3)).toThrow(": Sub#0 -> Sma#1 -> Sma#2 -> Sub#0;");
  });
});

describe("misuse", () => {
  test("a refused record leaves the Sim as it was", () => {
    const sim = joined(new Sub());
    sim.feed([5n, f64(3), f64(1)]);
    expect(() => sim.feed([4n, f64(9)])).toThrow("time order");
    expect(() => sim.feed([6n, f64(9), f64(9), f64(9)])).toThrow("3 values for 2 sources");
    expect(() => sim.feed([9n, f64(9), Scalar.i64(1n)])).toThrow(KindMismatch);
    expect(sim.feed([6n, _, f64(2)])).toEqual(f64(1));
  });

  test("push takes only an f64 source", () => {
    const sim = single(
      node({ inputs: [{ kind: "i64", lookback: 1 }] }, () => {}),
      "i64",
    );
    expect(() => sim.push(0, 1.5)).toThrow(InputError);
    expect(() => sim.push(1, 1.5)).toThrow(InputError);
  });

  test.each([
    ["output 0 was emitted twice in one cycle", (ctx) => [ctx.emit(1), ctx.emit(2)]],
    ["expected a value of kind f64, got bool", (ctx) => ctx.emitBool(true)],
    ["there is no output 1", (ctx) => ctx.emit(1, 1)],
  ])("a failing node is named: %s", (message, step) => {
    const feed = () => single(node({}, step)).feed([0n, f64(1)]);
    expect(feed).toThrow(RunError);
    expect(feed).toThrow(`node#0: ${message}`);
  });
});
