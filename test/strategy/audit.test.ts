import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { and, blueprint, choice, ema, feedback, gt, int, lt, position, select, sma, strategy } from "aura-sim";
import { describe, expect, test } from "vitest";
import { aura, folder, ROOT } from "../support/cli.js";

const params = { n: int(3), kind: choice(["sma", "ema"]), shorts: choice([false, true]) };
const traced = (rule) =>
  blueprint(strategy({ name: "probe", params, build: ({ bars }, p) => ({ target: rule(bars, p) }) }));
const up = (bars) => gt(bars.close, bars.open);
const low = (bars) => lt(bars.close, 10);
const either = (bars) => up(bars) || low(bars);
const helpers = {
  invert(condition) {
    return !condition;
  },
  of: (bars) => ({
    get either() {
      return either(bars);
    },
  }),
  both(a, b) {
    return and(a, b);
  },
};

const memo = {};
const remembered = (bars) => (memo.rule ??= either(bars));
const stored = {
  get rule() {
    return memo.source && either(memo.source);
  },
};

class Rules {
  #up;
  constructor(bars, loses) {
    this.#up = loses ? low(bars) && up(bars) : up(bars);
  }
  get up() {
    return this.#up;
  }
}

describe("a strategy object that Aura did not load", () => {
  test.each([
    (bars) => up(bars) && low(bars),
    (bars) => either(bars),
    (bars) => helpers.invert(up(bars)),
    (bars) => helpers?.invert(up(bars)),
    (bars) => (up(bars) ? 1 : -1),
    (bars, p) => (p.n === 3 ? up(bars) : low(bars)),
    (bars) => position(bars) === 0,
    (bars) => [up(bars), low(bars)].every(Boolean),
    (bars) => [bars].map(either)[0],
    (bars) => either.call(undefined, bars),
    either.bind(undefined),
    (bars) => helpers.of(bars).either,
    (bars) => Object.assign(memo, { source: bars }) && stored.rule,
    (bars) => remembered(bars),
    (bars) => new Rules(bars, true).up,
    (bars) => feedback(0, (previous) => (gt(previous, 0) ? bars.close : 1)),
    (bars) => {
      if (up(bars)) return 1;
      return 0;
    },
  ])("is refused for %s", (rule) => expect(() => traced(rule)).toThrow(/would lose a condition.*Pass the file's path/));

  test.each([
    (bars, p) => gt(bars.close, (p.kind === "sma" ? sma : ema)(bars.close, p.n)),
    (bars, p) => (p.shorts && low(bars)) || up(bars),
    (bars) => [up(bars), false, low(bars)].filter(Boolean).reduce((a, b) => helpers.both(a, b)),
    (bars) => (up(bars) === undefined ? 0 : select(low(bars), 1, 0)),
    (bars) => helpers.missing?.(bars).rule() ?? up(bars),
    (bars) => new Rules(bars, false).up,
    (bars, p) => {
      let last = false;
      [up(bars)].forEach((each) => {
        last = each;
      });
      return p.shorts ? 0 : and(last, low(bars));
    },
  ])("works as %s", (rule) => expect(traced(rule).nodes).not.toEqual([]));

  test.each([
    ["node", "main.mjs", []],
    ["tsx", "main.ts", ["--import", "tsx"]],
  ])("is checked under %s, through its imports", (_, main, flags) => {
    const cwd = folder({
      "package.json": '{ "type": "module" }',
      "rules.js": `import { gt, lt, or } from "aura-sim";
        export const sound = (x) => or(gt(x, 2), lt(x, 1));
        export const lossy = (x) => gt(x, 2) || lt(x, 1);`,
      [main]: `import { blueprint, strategy } from "aura-sim";
        import { lossy, sound } from "./rules.js";
        console.log(blueprint(strategy({ name: "a", build: ({ bars }) => ({ target: sound(bars.close) }) })).nodes.length);
        blueprint(strategy({ name: "b", build: ({ bars }) => ({ target: lossy(bars.close) }) }));`,
    });
    mkdirSync(join(cwd, "node_modules"));
    symlinkSync(ROOT, join(cwd, "node_modules/aura-sim"));
    symlinkSync(join(ROOT, "node_modules/tsx"), join(cwd, "node_modules/tsx"));
    const { stdout, stderr } = spawnSync(process.execPath, [...flags, main], { cwd, encoding: "utf8" });
    expect(stdout).toBe("3\n");
    expect(stderr).toContain("lossy uses || on a condition");
  });
});

test("a package that a strategy file imports may use the functions, but not lose a condition", () => {
  const using = (name) =>
    join(
      folder({
        "node_modules/rules/index.js": `const { or } = require("aura-sim");
          exports.sound = (a, b) => or(a, b);
          exports.lossy = (a, b) => a || b;`,
        "a.ts": `import { strategy } from "aura-sim";
          import { ${name} } from "rules";
          export default strategy({ name: "a", build: ({ bars: { close } }) => ({ target: ${name}(close > 2, close < 1 && close > 0) }) });`,
      }),
      "a.ts",
    );
  expect(blueprint(using("sound")).nodes).toHaveLength(5);
  expect(() => blueprint(using("lossy"))).toThrow("uses || on a condition");
});

test("a local module that is required only inside build cannot lose a condition", () => {
  const cwd = folder({
    "late.cjs": "exports.either = (a, b) => a || b;",
    "a.cjs": `module.exports = require("aura-sim").strategy({
      name: "a",
      build: ({ bars: { close } }) => ({ target: require("./late.cjs").either(close > 2, close < 1) }),
    });`,
  });
  expect(() => blueprint(join(cwd, "a.cjs"))).toThrow("uses || on a condition");
});

describe("a file that also imports one of Node's modules, and so is audited", () => {
  const blueprintOf = (top, rule, more = {}) => {
    const source = `import { strategy } from "aura-sim"; import "node:os"; ${top}
      export default strategy({ name: "probe", build: ({ bars: { close } }) => ({ target: ${rule} }) });`;
    return aura("blueprint a.ts", { cwd: folder({ "a.ts": source, ...more }) });
  };

  test.each([
    ["class Rule { constructor(private x) {} long() { return this.x > 1 && this.x < 9; } }", "new Rule(close).long()"],
    [
      "class Base { constructor(protected a) {} } class Rule extends Base { constructor(x) { super(x > 1); this.b = x < 9; } get long() { return this.a && this.b; } }",
      "new Rule(close).long",
    ],
  ])("build may make an instance of %s", async (top, rule) => {
    const [made, plain] = await Promise.all([blueprintOf(top, rule), blueprintOf("", "close > 1 && close < 9")]);
    expect([made.stderr, made.stdout]).toEqual(["", plain.stdout]);
  });

  test("a name that a local file does not export is refused, but not a type, or one that comes round a circle", async () => {
    const files = {
      "all.ts": 'export * from "./x.js"; export * from "./y.js"; export { Level } from "./y.js";',
      "y.ts": "export type Level = number; export const LOW = 1;",
    };
    const circle = { ...files, "x.ts": 'import { LOW } from "./all.js"; export const low = () => LOW;' };
    const importing = (name) => blueprintOf(`import { ${name} } from "./all.js";`, `close > ${name}?.()`, circle);
    expect((await importing("low")).stderr).toBe("");
    expect((await importing("lwo")).stderr).toContain("a.ts imports lwo, which ./all.js does not export");
  });
});
