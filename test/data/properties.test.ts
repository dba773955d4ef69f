import { gzipSync } from "node:zlib";
import { InputError } from "aura-sim";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readNumber } from "../../src/data/cells/numbers.js";
import { read } from "./read.js";

const FIELDS = ["open", "high", "low", "close", "volume"];
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

const partsOf = (seconds) => /(\d+)-(\d+)-(\d+)T(.{8})/.exec(new Date(seconds * 1000).toISOString()).slice(1);
const calendar =
  (write, shift = 0) =>
  (seconds) =>
    write(...partsOf(seconds + shift));
/** Each gives one cell, or a date and a clock. */
const TIMES = [
  ...["", ".0", "000", "000000", "000000000"].map((zeros) => (seconds) => [`${seconds}${zeros}`]),
  calendar((y, m, d, clock) => [`${y}-${m}-${d}T${clock}.000Z`]),
  calendar((y, m, d, clock) => [`${y}-${m}-${d} ${clock}-03:30`], -12_600),
  calendar((y, m, d, clock) => [`${y}.${m}.${d}`, clock]),
  calendar((y, m, d, clock) => [`${y}${m}${d} ${clock.replaceAll(":", "")}`]),
  calendar((y, m, d, clock) => [`${d}.${m}.${y} ${clock}`]),
  calendar((y, m, d, clock) => [`${d}/${m}/${y}`, clock]),
  calendar((y, m, d, clock) => [`${+m}/${+d}/${y} ${clock}`]),
  calendar((y, m, d, clock) => [`${MONTHS[m - 1]} ${+d}, ${y} ${clock}`]),
];

const layouts = fc.record({
  time: fc.constantFrom(...TIMES),
  separator: fc.constantFrom(",", ";", "\t", "|"),
  marks: fc.constantFrom([".", ""], [".", ","], [".", "'"], [",", ""], [",", "."], [",", " "]),
  currency: fc.constantFrom("", "$", "€"),
  end: fc.constantFrom("\n", "\r\n", "\r"),
  order: fc.option(fc.shuffledSubarray([0, 1, 2, 3, 4, 5], { minLength: 6 }), { freq: 3 }),
  spell: fc.constantFrom(
    (name) => name,
    (name) => `<${name.toUpperCase()}>`,
    (name) => ` ${name} `,
  ),
  encode: fc.constantFrom(
    Buffer.from,
    gzipSync,
    (text) => Buffer.from(`\ufeff${text}`),
    (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  ),
  ...Object.fromEntries(["quoted", "title", "gaps", "reversed", "lastEnd"].map((name) => [name, fc.boolean()])),
});

const markets = fc
  .record({
    // The 20th of a month, which settles the order of slashed dates.
    start: fc.integer({ min: 0, max: 600 }).map((month) => Date.UTC(1980, month, 20, 12) / 1000),
    places: fc.constantFrom(1, 2, 4, 5, 8),
    level: fc.integer({ min: 10_000, max: 2_000_000_000 }),
    steps: fc.array(fc.tuple(fc.integer({ min: 1, max: 200_000 }), ...FIELDS.map(() => fc.nat(999))), {
      minLength: 1,
      maxLength: 90,
      size: "max",
    }),
  })
  .map(({ start, places, level, steps }) => {
    let next = start;
    return steps.map(([wait, ...draws]) => {
      const seconds = next;
      next += wait;
      const [low, open, close, high] = draws.slice(0, 4).sort((a, b) => a - b);
      const prices = [open, high, low, close].map((ticks) => ((level + ticks) / 10 ** places).toFixed(places));
      return { seconds, values: [...prices, String(draws[4] * 1001)] };
    });
  });

function write(bars, { time, separator, marks, currency, end, order, spell, quoted, title, gaps, reversed, lastEnd }) {
  const number = (text, index) => {
    const [whole, fraction] = text.split(".");
    return (
      (index < 4 ? currency : "") + whole.replace(/\B(?=(\d{3})+$)/g, marks[1]) + (fraction ? marks[0] + fraction : "")
    );
  };
  const line = (groups) =>
    (order ?? [...groups.keys()])
      .flatMap((index) => groups[index])
      .map((cell) => (quoted || cell.includes(separator) ? `"${cell}"` : cell))
      .join(separator);
  const rows = bars.map(({ seconds, values }) => line([time(seconds), ...values.map(number)]));
  const names = [["date", "time"].slice(0, time(0).length).map(spell), ...FIELDS.map(spell)];
  const all = [
    ...(title ? ["Prices, as exported", ""] : []),
    ...(order ? [line(names)] : []),
    ...(reversed ? rows.reverse() : rows),
  ];
  return all.join(gaps ? end + end : end) + (lastEnd ? end : "");
}

test("random bars in random layouts read back as the same bits", async () => {
  await fc.assert(
    fc.asyncProperty(markets, layouts, async (bars, layout) => {
      const { time, columns } = await read(layout.encode(write(bars, layout)));
      expect([...time]).toEqual(bars.map(({ seconds }) => BigInt(seconds) * 1_000_000_000n));
      expect(FIELDS.map((field) => [...columns[field]])).toEqual(
        FIELDS.map((_, index) => bars.map(({ values }) => Number(values[index]))),
      );
    }),
    { numRuns: 300 },
  );
});

test("a mangled file is read or refused in one line", async () => {
  const junk = fc.oneof(
    fc.uint8Array({ maxLength: 4 }),
    fc.constantFrom(...'"\n\r,;-:.e9 #', "").map((text) => Buffer.from(text)),
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.oneof(fc.nat(3), fc.nat(3000)), junk), { minLength: 1, maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(markets, layouts, edits, async (bars, layout, changes) => {
      let bytes = layout.encode(write(bars, layout));
      for (const [seed, cut, inserted] of changes) {
        const at = seed % (bytes.length + 1);
        bytes = Buffer.concat([bytes.subarray(0, at), inserted, bytes.subarray(at + cut)]);
      }
      const result = await read(bytes).catch((error) => (error instanceof InputError ? error : Promise.reject(error)));
      if (result instanceof InputError) return void expect(result.message).toMatch(/^.{20,600}$/);
      expect(result.time.every((time, row) => row === 0 || time >= result.time[row - 1])).toBe(true);
      expect(Object.values(result.columns).every((column) => column.every(Number.isFinite))).toBe(true);
    }),
    { numRuns: 400 },
  );
});

test("a decimal of any length has the bits that Number gives it", () => {
  fc.assert(
    fc.property(fc.stringMatching(/^-?\d{1,12}\.\d{0,14}$/), (text) => {
      expect(readNumber(text, "point")).toBe(Number(text));
      expect(readNumber(text.replace(".", ","), "comma")).toBe(Number(text));
    }),
    { numRuns: 2000 },
  );
});
