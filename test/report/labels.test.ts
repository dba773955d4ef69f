import { expect, test } from "vitest";
import { binTicks } from "../../src/report/page/bin-axis.js";
import { calendarTicks } from "../../src/report/page/calendar.js";
import { axisLabels, format, writerFor } from "../../src/report/page/format.js";

const HOUR = 3_600_000;

test.each([
  ["price", [180.36, 196.5, 200], ["180.36", "196.50", "200.00"]],
  ["price", [1.1, 1.08942317], ["1.10000", "1.08942"]],
  ["price", [0.00001234, 0.00002], ["0.00001234", "0.00002000"]],
  ["measured", [-6.683341, 24, 102.8], ["−6.683", "24.000", "102.800"]],
  ["measured", [0.1 + 0.2, 1, Number.NaN], ["0.3", "1.0", "–"]],
  ["percent", [-0.001, -1, Number.NaN], ["0.00%", "−1.00%", "–"]],
])("a column of %s %j lines up", (as, values, texts) => {
  expect(values.map(writerFor(values, as))).toEqual(texts);
});

test("a lone amount has six digits, as on the command line", () => {
  expect([797.96312, 1248.5432, 0, null].map((value) => format(value, "measured"))).toEqual([
    "797.963",
    "1,248.54",
    "0",
    "–",
  ]);
});

test.each([
  [HOUR, 30, 6, ["1 Jan 06:00", "1 Jan 12:00", "1 Jan 18:00", "2 Jan 00:00"]],
  [24 * HOUR, 5, 12, ["2 Jan", "3 Jan", "4 Jan", "5 Jan"]],
  [24 * HOUR, 32, 5, ["8 Jan", "15 Jan", "22 Jan", "29 Jan"]],
  [24 * HOUR, 500, 6, ["Apr 2024", "Jul 2024", "Oct 2024", "Jan 2025", "Apr 2025"]],
])("times %i ms apart get round ticks", (gap, length, room, labels) => {
  const times = Array.from({ length }, (_, i) => Date.UTC(2024, 0) + i * gap);
  expect(calendarTicks(times, room).map(([, label]) => label)).toEqual(labels);
});

test.each([
  [-0.5, 0.5, "−0.5 0.0 0.5"],
  [1e6, 1e5, "1.0M 1.1M 1.2M"],
  [1e9, 1e8, "1.0B 1.1B 1.2B"],
  [2e12, 5e10, "2.00T 2.05T 2.10T"],
])("a value axis from %d in steps of %d tells its values apart", (first, step, labels) => {
  expect(axisLabels([first, first + step, first + 2 * step]).join(" ")).toBe(labels);
});

test("a map's labels fall on round values", () => {
  const bins = Array.from({ length: 19 }, (_, i) => [`${i + 2}`]);
  expect(binTicks({ bins }, 190, 40).map((bin) => bins[bin][0])).toEqual(["5", "10", "15", "20"]);
});
