import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../src/core/errors.js";
import { portable } from "../../src/nodes/math/portable.js";
import { compile } from "../../src/search/expression/compile.js";

const layout = {
  params: [
    { name: "fast" },
    { name: "kind", choices: ["sma", "ema", "1h = 60m"] },
    { name: "short", choices: [false, true] },
    { name: "lots", choices: [10, 20] },
    { name: "sortino" },
  ],
  metrics: ["trades", "netPips", "maxDrawdownPips", "sharpe", "sortino"],
};
// The row starts at 1, as most rows do not start at 0.
const cells = Float64Array.of(-1, 5, 1, 1, 1, 7, 30, 120, 40, Number.NaN, 2);
const numberOf = (text) => compile("rank", text, layout).evaluate(cells, 1);
const meets = (text) => compile("where", text, layout).evaluate(cells, 1) === 1;

test.each([
  ["netPips / maxDrawdownPips", 3],
  [" netPips - 2 * maxDrawdownPips - fast ", 35],
  ["2 ** 3 ** 2 + pow(fast, 2)", 537],
  ["min(trades, 20, netPips) * Math.abs(-1) + max(1, sqrt(16))", 24],
  ["log(exp(0)) + 1_000 + 1e3", 2000],
  ["netPips * (trades >= 50)", 0],
  ["kind = ema ? lots : sharpe", 20],
  ["metrics.sortino / params.sortino", 2 / 7],
  ["netPips / (trades - 30)", Infinity],
  ["max(sharpe, 0)", Number.NaN],
  ["sharpe ** 0", Number.NaN],
  ["sharpe > 0 ? 1 : 2", Number.NaN],
])("%s is %s", (text, value) => expect(numberOf(text)).toBe(value));

test.each([
  ["trades>=30", true],
  ["trades = 31", false],
  ["kind=ema", true],
  ["kind != 1h = 60m", true],
  ["kind == '1h = 60m' || 'ema' === kind", true],
  ["kind=sma && trades>=30", false],
  ["short=true", true],
  ["short && !(lots < 20)", true],
  ["lots=20", true],
  ["netPips > 2 * maxDrawdownPips && trades >= 30", true],
  ["sharpe != 1", false],
  ["!(sharpe > 1)", false],
  ["sharpe > 1 || trades > 1", true],
  ["!(sharpe > 1 && trades < 1)", true],
  ["!(sharpe > 1 || trades < 1)", false],
])("the condition %s is %s", (text, met) => expect(meets(text)).toBe(met));

describe("is refused with a remedy", () => {
  test.each([
    ["netPip / 2", /no column netPip; choose from fast, .*netPips/],
    ["returnPct / 2", /returnPct needs a money account; add `cash`/],
    ["sortino / 2", /write metrics.sortino or params.sortino/],
    ["params.slow", /no parameter slow/],
    ["netPips ^ 2", /write \*\* for a power/],
    ["netPips % 2", /no operator %/],
    ["-netPips ** 2", /brackets around the power/],
    ["netPips // trades", /divide with one \//],
    ["netPips / (trades", /ends too soon/],
    ["", /ends too soon/],
    ["netPips trades", /cannot be read from "trades" on/],
    ["netPips / 1,000.5", /cannot be read|without commas/],
    ["netPips, trades", /cannot hold a list/],
    ["trades > 30", /give it to `where`/],
    ["kind + 1", /compare kind by = or != with one of sma, ema/],
    ["sharpe || 0", /\|\| takes a condition/],
    ["sqrt(1, 2)", /sqrt takes 1 value/],
    ["round(netPips)", /can call only abs, min/],
    ["process.exit(1)", /can call only/],
    ["toString(1)", /can call only/],
    ["constructor + 1", /no column constructor/],
    ["[netPips][0]", /more than arithmetic/],
    ["netPips; trades", /cannot be read/],
    ["1+".repeat(1001), /longer than 2,000 characters/],
    [`${"1+".repeat(101)}1`, /nests more than 100 deep/],
    [`${"(".repeat(900)}1${")".repeat(900)}`, /nests more than 100 deep/],
  ])("rank %#", (text, message) => {
    expect(() => numberOf(text)).toThrow(InputError);
    expect(() => numberOf(text)).toThrow(message);
  });

  test.each([
    ["trades", /not a condition/],
    ["1 < trades < 50", /cannot be chained/],
    ["trades > 1 and fast < 3", /write && for and/],
    ["trades > 1 & fast < 3", /write && for and/],
    ["netPips > 50%", /percentage as a plain number/],
    ["trades => 30", /write >= and <=/],
    ["kind=wma", /one of sma, ema/],
    ["kind>sma", /by = or !=/],
    ["sortino>1", /both a metric and a parameter/],
  ])("where %s", (text, message) => expect(() => meets(text)).toThrow(message));
});

test("an expression has the bits of the same arithmetic in JavaScript", () => {
  const { ln, exp, pow } = portable();
  const power = (a, b) => (Number.isNaN(a) ? a : pow(a, b));
  const functions = { abs: Math.abs, min: Math.min, max: Math.max, sqrt: Math.sqrt, log: ln, exp, pow: power };
  const names = ["fast", "trades", "netPips"];
  const leaf = fc.oneof(fc.constantFrom(...names), fc.double({ min: 0, max: 1e6, noNaN: true }).map(String));
  const joined = (...parts) => fc.tuple(...parts.map((part) => (part.generate ? part : fc.constant(part))));
  const text = (...parts) => joined(...parts).map((words) => words.join(" "));
  const comparison = text(leaf, fc.constantFrom("<", "<=", ">", ">=", "==", "!="), leaf);
  const condition = fc.oneof(comparison, text("!(", comparison, ")", fc.constantFrom("&&", "||"), comparison));
  const { number } = fc.letrec((tie) => ({
    number: fc.oneof(
      { maxDepth: 4 },
      leaf,
      text(tie("number"), fc.constantFrom("+", "-", "*", "/"), tie("number")),
      text("-(", tie("number"), ")"),
      text(fc.constantFrom("abs", "sqrt", "log", "exp"), "(", tie("number"), ")"),
      text(fc.constantFrom("min", "max", "pow"), "(", tie("number"), ",", tie("number"), ")"),
      text("(", condition, "?", tie("number"), ":", tie("number"), ")"),
    ),
  }));
  const value = fc.oneof(fc.integer({ min: -3, max: 3 }), fc.double({ min: -1e6, max: 1e6, noNaN: true }));
  const plain = { params: [{ name: "fast" }], metrics: ["trades", "netPips"] };
  fc.assert(
    fc.property(number, fc.tuple(value, value, value), (source, row) => {
      const inJavaScript = new Function(...Object.keys(functions), ...names, `return ${source}`);
      const expected = inJavaScript(...Object.values(functions), ...row);
      expect(compile("rank", source, plain).evaluate(Float64Array.from(row), 0)).toBe(expected);
    }),
  );
});
