import { arg, defineNode, input } from "aura-sim";
import { checkNode } from "aura-sim/testing";
import { describe, expect, test } from "vitest";
import { STANDARD_NODES } from "../../src/nodes/catalog.js";
import * as nodes from "../../src/nodes/index.js";

test.each(STANDARD_NODES)("$name keeps the contract", (definition) => {
  expect(definition.summary).toMatch(/\.$/);
  checkNode(Reflect.get(nodes, definition.name));
});

const node = (create, more = {}) => defineNode({ name: "mine", inputs: [input.f64("a")], create, ...more });
const copy = (ctx) => ctx.emit(ctx.f64(0));

/** Copies its input in `eval`, and emits `value(a, i, block)` in its kernel. */
const withKernel = (value) => () => ({
  eval: copy,
  kernel(block) {
    for (let i = block.from; i < block.to; i++) block.output()[i] = value(block.input(0), i, block);
    block.emitFrom(block.from);
  },
});

/** A running total, whose kernel starts each block at `start(total)` and its loop at `first(block)`. */
const total = (start, first) => () => {
  let sum = 0;
  return {
    eval(ctx) {
      sum += ctx.f64(0);
      ctx.emit(sum);
    },
    kernel(block) {
      sum = start(sum);
      for (let i = first(block); i < block.to; i++) {
        sum += block.input(0)[i];
        block.output()[i] = sum;
      }
      block.emitFrom(block.from);
    },
  };
};

let shared = 0;
const sharing = () => {
  shared = 0;
  return { eval: (ctx) => ctx.emit(shared++) };
};
const each = (evaluate) => () => ({ eval: evaluate });
const keep = (sum) => sum;
const from = (block) => block.from;

describe("checkNode", () => {
  test("passes sound nodes", () => {
    checkNode(node(total(keep, from)));
    checkNode(node(withKernel((a, i) => a[i])));
    const inputs = [input.i64("count"), input.bars("bid", "ask", "time"), input.f64("extra", { optional: true })];
    checkNode(
      node(
        each((ctx) => ctx.emitI64(ctx.i64(0))),
        { inputs, output: "i64" },
      ),
    );
  });

  test.each([
    ["random numbers", "determinism", node(each((ctx) => ctx.emit(Math.random())))],
    ["state outside create", "determinism", node(sharing)],
    ["a warm-up declared too long", "warm-up", node(each(copy), { warmup: () => 1 })],
    ["an undeclared warm-up", "warm-up", node(each((ctx) => ctx.cycle > 2 && copy(ctx)))],
    ["undeclared gaps", "warm-up", node(each((ctx) => ctx.cycle % 9 < 8 && copy(ctx)))],
    ["no output", "warm-up", node(each(() => {}))],
    ["0 ÷ 0", "flat input", node(each((ctx) => ctx.emit(0 / (ctx.f64(0) - 1.1005))))],
    ["silence on NaN", "NaN", node(each((ctx) => Number.isNaN(ctx.f64(0)) || copy(ctx)))],
    ["a throw on NaN", "NaN", node(each((ctx) => ctx.emit(Number(BigInt(Math.round(ctx.f64(0)))))))],
    ["a kernel that peeks", "look-ahead", node(withKernel((a, i, block) => a[Math.min(i + 1, block.to - 1)]))],
    ["a kernel that is one rounding out", "kernel", node(withKernel((a, i) => (a[i] * 3) / 3))],
    ["a kernel that drops NaN", "kernel", node(withKernel((a, i) => a[i] || 0))],
    ["a kernel that forgets between blocks", "kernel", node(total(() => 0, from))],
    ["a kernel that ignores block.from", "kernel", node(total(keep, () => 0))],
  ])("catches %s", (_fault, rule, broken) => {
    expect(() => checkNode(broken)).toThrow(expect.objectContaining({ name: "NodeCheckError", rule }));
  });

  test("catches a kernel that writes into its input", () => {
    expect(() => checkNode(node(withKernel((a, i) => a[i]++)))).toThrow(/wrote into its input/);
  });

  test("names the node, its arguments, the rule and the remedy", () => {
    const hasty = node(each(copy), { args: [arg.length("length")], warmup: (length) => length - 1 });
    expect(() => checkNode(hasty, { args: [[1], [5]] })).toThrow(
      "mine(5) fails the warm-up check: it declares a warm-up of 4, but 0 firings pass before every output has emitted; correct warmup",
    );
  });

  test("refuses what is no node, and arguments that it cannot guess", () => {
    expect(() => checkNode({})).toThrow(/defineNode/);
    expect(() => checkNode(node(each(copy), { args: [arg.text("mode")] }))).toThrow(/mode must be a text; give/);
  });
});
