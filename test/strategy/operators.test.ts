import { join } from "node:path";
import { blueprint, run, sweep, syntheticBars } from "aura-sim";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { rewrite } from "../../src/strategy/operators/rewrite.js";
import { runtime } from "../../src/strategy/operators/runtime.js";
import { auraJson, folder } from "../support/cli.js";
import { bars } from "../support/prices.js";
import { reference } from "../support/reference-data.js";

const NAMES =
  "abs, add, and, choice, derive, div, eq, exp, floor, ge, gt, int, le, log, lt, max, min, mul, ne, neg, not, or, " +
  "pips, pow, real, round, rsi, select, sign, sma, sqrt, strategy, sub";

/** The body of `build` starts on line 6. */
const moduleOf = (body, top = "") => `import { ${NAMES} } from "aura-sim"; ${top}
export default strategy({
  name: "probe",
  params: { n: int(3), k: real(0.1) },
  build({ bars: { open, close } }, p) {
    ${body}
  },
});`;
const fileOf = (body, top, files) => join(folder({ "a.ts": moduleOf(body, top), ...files }), "a.ts");
const traced = (...args) => blueprint(fileOf(...args));
const targeting = (expression) => traced(`return { target: ${expression} };`);

test("a random expression gives one blueprint, written with operators or with functions", () => {
  // Each value is a pair of texts. A plain number stands only beside a handle, or JavaScript would compute it.
  const same = (...texts) => fc.constantFrom(...texts).map((text) => [text, text]);
  const forms = (table, ...operands) =>
    fc
      .tuple(fc.constantFrom(...Object.entries(table)), ...operands)
      .map(([[template, name], ...pairs]) => [
        `(${template.replace(/#(\d)/g, (_, i) => pairs[i][0])})`,
        `${name}(${pairs.map((pair) => pair[1])})`,
      ]);
  const infix = (table) => Object.fromEntries(Object.entries(table).map(([sign, name]) => [`#0 ${sign} #1`, name]));
  const math = (operands, ...names) => Object.fromEntries(names.map((name) => [`Math.${name}(${operands})`, name]));
  const arithmetic = {
    ...infix({ "+": "add", "-": "sub", "*": "mul", "/": "div", "**": "pow" }),
    ...math("#0, #1", "min", "max", "pow"),
  };
  const unary = { "-#0": "neg", ...math("#0", "abs", "exp", "floor", "log", "round", "sign", "sqrt") };
  const tests = infix({
    "<": "lt",
    "<=": "le",
    ">": "gt",
    ">=": "ge",
    "==": "eq",
    "===": "eq",
    "!=": "ne",
    "!==": "ne",
  });
  const plain = same("2", "0.5");
  const depth = { maxDepth: 4, depthIdentifier: "expression" };
  const { condition } = fc.letrec((tie) => {
    const [value, truth] = [tie("value"), tie("condition")];
    return {
      value: fc.oneof(
        depth,
        same("close", "open", "p.k", "sma(close, p.n)", "pips(5)"),
        forms(arithmetic, value, fc.oneof(value, plain)),
        forms(arithmetic, plain, value),
        forms(unary, value),
        forms({ "#0 ? #1 : #2": "select" }, truth, value, fc.oneof(value, plain)),
      ),
      condition: fc.oneof(
        depth,
        forms(tests, value, fc.oneof(value, plain)),
        forms(infix({ "&&": "and", "||": "or" }), truth, truth),
        forms({ "!#0": "not" }, truth),
      ),
    };
  });
  const plotting = (texts) => traced(`return { target: 1, plot: { ${texts.map((text, i) => `c${i}: ${text}`)} } };`);
  fc.assert(
    fc.property(fc.array(condition, { minLength: 4, maxLength: 8 }), (pairs) => {
      expect(plotting(pairs.map((pair) => pair[0]))).toEqual(plotting(pairs.map((pair) => pair[1])));
    }),
    { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 4) },
  );
});

test.each([
  ["Math.max(close, open + 1, open * 2)", "max(max(close, add(open, 1)), mul(open, 2))"],
  ["Math.min(...[3, 2, close])", "min(2, close)"],
  ["close > 1 && open > 1 && close > open", "and(gt(close, 1), gt(open, 1), gt(close, open))"],
  ["+close", "close"],
  ["+(close > 1)", "select(gt(close, 1), 1, 0)"],
  ["Number(close > 1) - Number(open > 1)", "sub(select(gt(close, 1), 1, 0), select(gt(open, 1), 1, 0))"],
  ["Number(close) + Number('2')", "add(close, 2)"],
  ["Boolean(close > 1)", "gt(close, 1)"],
  ["Number.isNaN(close)", "ne(close, close)"],
  ["close !== undefined && close != null && (undefined ?? close)", "close"],
  ["[close > 1, false, open > 1].filter(Boolean).reduce((a, b) => a || b)", "or(gt(close, 1), gt(open, 1))"],
  ["((o) => { o.x += 1; o['x'] *= open; return o.x; })({ x: close })", "mul(add(close, 1), open)"],
  ["((up = close > 1) => (up ||= open > 1))()", "or(gt(close, 1), gt(open, 1))"],
  ["new (class { up = close > 1 && open > 1 })().up", "and(gt(close, 1), gt(open, 1))"],
])("%s is %s", (operators, functions) => expect(targeting(operators)).toEqual(targeting(functions)));

test("conditions can be chosen between and compared", async () => {
  const body = `const [a, b] = [close > 1, close > 2];
    return { target: 0, plot: { chosen: a ? b : close < 1, same: a === b } };`;
  const { series } = await run(fileOf(body), { data: bars([0.5, 1, 2, 3]) });
  expect([...series.plots.chosen.values]).toEqual([1, 0, 0, 1]);
  expect([...series.plots.same.values]).toEqual([1, 1, 0, 1]);
});

test.each([
  ["if (close > 1) return {};", "if cannot test a condition"],
  ["if (p.n > 1) return {};", "if cannot test a condition on parameters.*choice"],
  ["while (close) break;", "while cannot test"],
  ["do {} while (close > 1);", "while cannot test"],
  ["for (; close > 1; ) break;", "for cannot test"],
  ["switch (close) { case 1: }", "switch cannot test"],
  ["switch (true) { case close > 1: }", "switch cannot test"],
  ["let up = false; close > 1 && (up = true);", "if cannot test"],
  ["[close, open].every((x) => x > 1);", "every cannot test"],
  ["[close > 1].some(Boolean);", "some cannot test"],
  ["[close, open].filter((x) => x > 1);", "filter cannot test"],
  ["Boolean(close);", "compare it"],
  ["return { target: close || 1 };", "must be a condition"],
  ["return { target: close > 1 ? sma : rsi };", "not a function"],
  ["return { target: close % 2 };", "% has no node"],
  ["return { target: close | 0 };", "has no value"],
  ["return { target: Math.sin(close) };", "Math.sin has no node"],
  ["return { target: sma(close, p.n > 1) };", "must be a number"],
])("%s is an error with its file and line", (body, message) => {
  expect(() => traced(`const unused = 1 + p.n;\n\n${body}`)).toThrow(new RegExp(`${message}.*a\\.ts:8\\)$`));
});

test.each([
  ["b.ts", "export const both = (a: boolean, b: boolean) => a && b;"],
  ["b.mts", "export function both(a: boolean, b: boolean) { return a && b; }"],
  ["b.mjs", "export const both = (a, b) => a && b;"],
  ["b.js", "let both\nboth = (a, b) => a && b\nboth || 1\nexports.both = both // end"],
  ["b.cjs", '#!/usr/bin/env node\n"use strict"\nexports.both = (a, b) => a && b;'],
])("operators work in the local import %s", (name, text) => {
  const made = traced("return { target: both(close > 1, open > 1) };", `import { both } from "./${name}";`, {
    [name]: text,
  });
  expect(made).toEqual(targeting("and(gt(close, 1), gt(open, 1))"));
});

describe("arithmetic on parameters", () => {
  const market = { data: syntheticBars({ bars: 300 }), pip: 0.0001 };
  const body = (length, stop) => `return { target: close > sma(close, ${length}), stop: ${stop} };`;

  test.each([
    ["p.n * 3", 15],
    ["p.n * 2 * 1.1", 11],
    ["Math.max(2, Math.round(p.n / 2), 1)", 3],
    ["p.n > 4 && p.k < 1 ? 2 ** p.n : 7", 32],
    ["derive((q) => q.n + 1) % 4 + 2", 4],
  ])("%s is an argument, in the saved blueprint too", async (length, value) => {
    const options = { ...market, params: { n: 5 } };
    const file = fileOf(body(length, "pips(p.k * 3) * 10"));
    const expected = await run(fileOf(body(value, "pips(3)")), options);
    for (const strategy of [file, JSON.parse(JSON.stringify(blueprint(file)))]) {
      expect((await run(strategy, options)).trades).toEqual(expected.trades);
    }
  });

  test("is not a column of the results", async () => {
    const { best } = await sweep(fileOf(body("p.n * 3", 0)), { ...market, params: { n: [2, 3] }, workers: 1 });
    expect(Object.keys(best.params)).toEqual(["n", "k"]);
  });
});

test("where is read as a formula when it is a method, or is declared elsewhere", () => {
  for (const where of ["where(q) { return q.n > 1; },", "where: keeps,"]) {
    const text = moduleOf("return { target: 1 };", "const keeps = (q) => q.n > 1;").replace(
      "build(",
      `${where} build(`,
    );
    expect(blueprint(join(folder({ "a.ts": text }), "a.ts")).where).toEqual([">", { param: "n" }, 1]);
  }
});

test("workers load a node whose module uses an operator at its top level", async () => {
  const top = `import { defineNode, input } from "aura-sim"; const STOP = 2 * pips(5);
    const half = defineNode({ name: "half", inputs: [input.f64("a")], create: () => ({ eval: (c) => c.emit(c.f64(0) / 2) }) });`;
  const file = fileOf("return { target: half(close) > half(open), stop: STOP };", top);
  const { best } = await sweep(file, { data: syntheticBars({ bars: 300 }), pip: 0.0001, workers: 1 });
  expect(best.metrics.trades).toBeGreaterThan(1);
});

test("on plain values, rewritten code gives the same result by the same steps", () => {
  const leaves = ["0", "1", "2.5", '"a"', '""', "null", "undefined", "NaN", "true", "x", "o", "o.v", "[]"];
  const signs = "+ - * / % ** < >= == !== && || ?? & ,".split(" ");
  const { expression } = fc.letrec((tie) => {
    const any = tie("expression");
    const store = fc.constantFrom("+=", "**=", "&&=", "||=", "??=", "=");
    return {
      expression: fc.oneof(
        { maxDepth: 5 },
        fc.constantFrom(...leaves).map((leaf) => `see(${leaf})`),
        fc.tuple(any, fc.constantFrom(...signs), any).map((parts) => `(${parts.join(" ")})`),
        fc.tuple(fc.constantFrom("-", "+", "!", "typeof "), any).map((parts) => `(${parts.join("")})`),
        fc.tuple(any, any, any).map(([a, b, c]) => `(${a} ? ${b} : ${c})`),
        fc.tuple(fc.constantFrom("x", "see(o).v", "o[see('v')]"), store, any).map((parts) => `(${parts.join(" ")})`),
        fc.tuple(any, any).map(([a, b]) => `Math.max(${a}, ...[${b}])`),
        fc.tuple(any, any).map(([a, b]) => `(({ y = ${a} }) => y && ${b})({})`),
      ),
    };
  });
  fc.assert(
    fc.property(expression, expression, (first, second) => {
      const script = `const seen = [], see = (v) => (seen.push(v), v), o = { v: 3 }; let x = 1
        see(0) || ${first}
        return [${second}, x, o, seen]`;
      const { code } = rewrite(script, { runtime: "$r" });
      expect(new Function("$r", code)(runtime)).toEqual(new Function(script)());
    }),
    { numRuns: 5 * fc.readConfigureGlobal().numRuns },
  );
});

describe("&& keeps both conditions", () => {
  test("on a few bars", async () => {
    const file = fileOf("return { enterLong: close > 10 && close < 13, exitLong: close > 14 };");
    const { trades } = await run(file, { data: bars([9, 9, 11, 12, 15, 16, 16]) });
    const both = fileOf("return { enterLong: and(gt(close, 10), lt(close, 13)), exitLong: gt(close, 14) };");
    expect(trades).toEqual((await run(both, { data: bars([9, 9, 11, 12, 15, 16, 16]) })).trades);
    expect(trades.map((trade) => trade.entryPrice > 10)).toEqual([true]);
  });

  test.each(["gt(close, sma(close, 200)) && lt(rsi(close, 2), 10)", "close > sma(close, 200) && rsi(close, 2) < 10"])(
    "on goog-d1: %s",
    { tags: ["reference-data"] },
    async (rule) => {
      const file = fileOf(`return { enterLong: ${rule}, exitLong: close > sma(close, 5) };`);
      const { metrics } = await auraJson(["run", file, "--data", reference("data/goog-d1.csv"), "--pip", "1"]);
      expect([metrics.trades, metrics.netPips]).toEqual([59, 65.49]);
    },
  );
});

describe("what JavaScript would take for true or false without a sign", () => {
  const using = (expression) => () =>
    blueprint(
      join(
        folder({
          "a.ts": `import { adx, heikinAshi, int, macd, rsi, strategy, supertrend } from "aura-sim";
export default strategy({ name: "probe", params: { n: int(20) }, build: ({ bars }, p) => ({ target: ${expression} ? 1 : -1 }) });`,
        }),
        "a.ts",
      ),
    );

  test.each([
    ["macd(bars.close) > 0", /macd is several streams, not one value; pick one of \.macd, \.signal.*a\.ts:2/],
    ["bars.close > 1 || adx(bars) < 20", /adx is several streams/],
    ["supertrend(bars) === 1", /supertrend is several streams/],
    ["supertrend(bars) === bars.close", /supertrend is several streams/],
    ["0 !== supertrend(bars)", /supertrend is several streams/],
    ["supertrend(bars)", /supertrend is several streams/],
    ["!supertrend(bars)", /supertrend is several streams/],
    ["supertrend(bars) && bars.close > 1", /supertrend is several streams/],
    ["bars.close > 1 && supertrend(bars)", /supertrend is several streams/],
    ["(supertrend(bars) || bars.close > 1) && bars.close > 2", /supertrend is several streams/],
    ["Boolean(supertrend(bars))", /supertrend is several streams/],
    ["(() => { if (supertrend(bars)) return true; })()", /supertrend is several streams/],
    ["Math.abs(macd(bars.close)) > 1", /macd is several streams/],
    ["bars > 300", /bars is several streams.*\.close/],
    ["heikinAshi(bars) > 300", /heikinAshi is several streams/],
    ["macd(bars.close).hist > 0", /macd has no hist; it has \.macd, \.signal/],
    ["bars.Close > 300", /bars has no Close; it has .*\.close/],
    ["rsi(bars.close).value > 70", /a stream has no value/],
    ["bars.close[1] > 300", /write lag\(stream, n\)/],
    ["[1, 5].includes(bars.close)", /includes cannot look for a stream.*a\.ts:2/],
    ["[1, 5].indexOf(bars.close) < 0", /indexOf cannot look for a stream/],
    ["new Set([1]).has(bars.close)", /has cannot look for a stream/],
    ["new Map([[20, true]]).get(p.n)", /get cannot look for a parameter/],
    ["Object.is(bars.close, 1)", /Object.is has no node/],
    ["[bars.close > 1, bars.close > 2].filter(Boolean).length > 1", /add them up/],
    ["Array(p.n).length > 1", /cannot be an array's length/],
    ["new Array(p.n).length > 1", /cannot be an array's length/],
    ["((a, b) => (b ? a && b : a))(bars.close > 1, bars.close > 2)", /write a !== undefined/],
  ])("%s is refused", (expression, message) => expect(using(expression)).toThrow(message));

  test("a stream may be looked for among streams, and an optional one may be left out", () => {
    const found = "[bars.close].includes(bars.close) && !new Map().has(p.n) && Array(3).length === 3";
    const optional = "((a, b) => (b ? a && b : a))(bars.close > 1)";
    expect(using(`${found} && ${optional}`)()).toEqual(using("bars.close > 1")());
  });

  test("a source may still be tested for being there, and compared with another", () => {
    const tested = "(bars && bars === bars && bars !== adx(bars) && adx(bars) !== undefined)";
    expect(using(`${tested} && bars.close > 1`)()).toEqual(using("bars.close > 1")());
  });
});

test("a branch that is a statement keeps its parentheses", () => {
  const script = "let x = 0; x > 0 && (x < 5 ? (x = 1) : (x = 2)); x > 0 && (x < 5 || (x = 3)); return x";
  expect(new Function("$r", rewrite(script, { runtime: "$r" }).code)(runtime)).toBe(0);
});
