import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ProgressBar } from "../../src/cli/output/progress.js";
import { CLEAR_LINE } from "../../src/cli/output/terminal.js";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** What a bar writes for reports of `[milliseconds since the last, done]`, when it is then cleared. */
function drawn(total, reports, terminal = {}) {
  const writes = [];
  const bar = new ProgressBar("sets", { isTTY: true, columns: 80, write: (text) => writes.push(text), ...terminal });
  for (const [wait, done] of [[0, 0], ...reports]) {
    vi.advanceTimersByTime(wait);
    bar.show({ done, total });
  }
  bar.clear();
  return writes;
}

test("shows the share, the rate and the time left, and then clears its line", () => {
  expect(drawn(10_000, [[2000, 2500]])).toEqual([
    `${CLEAR_LINE}██████░░░░░░░░░░░░░░░░░░  25%  2,500/10,000 sets  1,250/s  6s left`,
    CLEAR_LINE,
  ]);
});

test.each([
  [91, "1.0/s  1m 30s left"],
  [7321, "1.0/s  2h 2m left"],
])("with %i sets at one a second it ends in %s", (total, end) => {
  expect(drawn(total, [[1000, 1]])[0].slice(-end.length)).toBe(end);
});

test("redraws at most ten times a second", () => {
  const everyMillisecond = Array.from({ length: 1000 }, (_, done) => [1, done]);
  expect(drawn(1000, everyMillisecond)).toHaveLength(11);
});

test("fits a narrow terminal", () => {
  expect(drawn(10, [[1000, 5]], { columns: 30 })[0]).toHaveLength(CLEAR_LINE.length + 29);
});

test("writes nothing off a terminal, or for quick work", () => {
  expect(drawn(10, [[1000, 5]], { isTTY: false })).toEqual([]);
  expect(drawn(10, [[50, 10]])).toEqual([]);
});
