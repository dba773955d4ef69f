import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as library from "aura-sim";
import { describe, expect, test } from "vitest";
import { SHARED, TRADING } from "../../src/options/table.js";

const { InputError, Pool, blueprint, run, sweep, syntheticBars } = library;
const data = syntheticBars({ bars: 300 });
const FLAG = /(^|[\s"`(])(--(?!this\b)[a-z]{2}|-p\b)/;

async function errorOf(call) {
  try {
    await call();
  } catch (error) {
    expect(error).toBeInstanceOf(InputError);
    return error.message;
  }
  throw new Error("it was not refused");
}

describe("an unknown option is refused", () => {
  test.each(
    Object.entries({
      run: ["sma-cross"],
      sweep: ["sma-cross"],
      walk: ["sma-cross"],
      verify: ["sma-cross"],
      follow: ["sma-cross"],
      blueprint: ["sma-cross"],
      loadPrices: [data],
      describePrices: ["bars.csv"],
      syntheticBars: [],
      startWorker: [],
      listRecords: [],
      deleteRecords: [["r"]],
      show: ["r"],
      compare: ["r", "s"],
      resume: ["r"],
      replay: ["r"],
      report: ["r"],
    }),
  )("by %s", async (name, leading) => {
    const message = await errorOf(() => Reflect.get(library, name)(...leading, { point_value: 1 }));
    expect(message).toBe("there is no option point_value; write pointValue");
  });

  test("by Pool", () => expect(() => new Pool({ worker: 1 })).toThrow("there is no option worker; write workers"));

  test("by defineNode, and by its inputs and arguments", () => {
    const { arg, defineNode, input } = library;
    const spec = { name: "mine", inputs: [], create: () => ({ eval() {} }), lookBack: () => 5 };
    expect(() => defineNode(spec)).toThrow("there is no node setting lookBack; write lookback");
    expect(() => input.f64("price", { Optional: true } as never)).toThrow("write optional");
    expect(() => arg.int("n", { minimum: 1 } as never)).toThrow("use min, max, default");
  });

  test("and a file's option is not taken for a run's", async () => {
    expect(await errorOf(() => run("sma-cross", { data, barLength: "1h" }))).toMatch(/beside its path/);
  });
});

test("one object serves several functions", async () => {
  const options = { data, params: { fast: 5 }, pip: 0.0001, rank: "netPips", seed: 3, sample: 1, workers: 1 };
  const pool = new Pool(options);
  const { best } = await sweep(blueprint("sma-cross", options), { ...options, pool }).finally(() => pool.close());
  expect((await run("sma-cross", options)).metrics).toEqual(best.metrics);
  expect(syntheticBars({ ...options, bars: 5 })).toEqual(syntheticBars({ bars: 5, seed: 3 }));
});

describe("a message", () => {
  const checked = Object.entries(SHARED).filter(([, { type }]) => type.expected(null));
  test.each(checked.map(([name]) => name))("names %s as the library does", async (name) => {
    const message = await errorOf(() => run("sma-cross", { data, [name]: null }));
    expect(message).toMatch(new RegExp(`^\`${name}\` must be .*, not null$`));
    expect(message).not.toMatch(FLAG);
  });

  test.each(Object.keys(TRADING).filter((name) => TRADING[name].needs))("says that %s needs cash", async (name) => {
    const value = TRADING[name].type.expected(0.1) ? "rates.csv" : 0.1;
    const message = await errorOf(() => run("sma-cross", { data, [name]: value }));
    expect(message).toBe(`\`${name}\` needs a money account; add \`cash\``);
  });

  test("leaves the user's own text as it is", async () => {
    const message = await errorOf(() => run("sma-cross", { data, fill: "--point-value" }));
    expect(message).toBe("`fill` must be open or close, not --point-value");
  });

  test("tells a number from its text", async () => {
    expect(await errorOf(() => run("sma-cross", { data, cash: "100" }))).toMatch(/not the text "100"/);
  });

  test("has no flag written into it, outside the command and the report", () => {
    // Lines that spell out a whole command, or that only the command and a report show.
    const allowed = /^(cli|options|report)\/|command-line|metrics\/units/;
    const files = readdirSync("src", { recursive: true }).filter((file) => file.endsWith(".ts") && !allowed.test(file));
    const lines = files.flatMap((file) =>
      readFileSync(join("src", file), "utf8")
        .split("\n")
        .filter((line) => !/^\s*(\/\/|\/?\*|meaning:)|aura (runs|worker)|npm install|` --nodes /.test(line))
        .filter((line) => /["`]/.test(line) && FLAG.test(line))
        .map((line) => `${file}: ${line.trim()}`),
    );
    expect(lines).toEqual([]);
  });
});
