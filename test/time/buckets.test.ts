import { InputError } from "aura-sim";
import { expect, test } from "vitest";
import { Buckets } from "../../src/time/buckets.js";
import { at, DAY, MINUTE } from "../support/prices.js";

const NEW_YORK = "America/New_York";

function bucketOf(buckets, time) {
  buckets.seek(time);
  return [buckets.start, buckets.end];
}

test.each([
  [{ every: "15m" }, "2024-01-03T10:14", "2024-01-03T10:00", "2024-01-03T10:15"],
  [{ every: "7h" }, "2024-01-03T22:00", "2024-01-03T21:00", "2024-01-04"],
  [{ every: "1d" }, "1969-12-31T23:59", "1969-12-31", "1970-01-01"],
  [{ every: "1w" }, "2024-01-07T23:59", "2024-01-01", "2024-01-08"],
  [{ every: "3mo" }, "2024-05-20", "2024-04-01", "2024-07-01"],
  [{ every: "1y" }, "1960-05-20", "1960-01-01", "1961-01-01"],
  [{ every: "1w", zone: NEW_YORK, offset: "-7h" }, "2024-01-10", "2024-01-07T22:00", "2024-01-14T22:00"],
  [{ every: "1d", zone: NEW_YORK, offset: "17h" }, "2024-03-10T12:00", "2024-03-09T22:00", "2024-03-10T21:00"],
  [{ every: "1d", zone: NEW_YORK }, "2024-11-03T12:00", "2024-11-03T04:00", "2024-11-04T05:00"],
  [{ every: "4h", zone: NEW_YORK }, "2024-03-10T07:30", "2024-03-10T05:00", "2024-03-10T08:00"],
  [{ every: "1h", zone: NEW_YORK }, "2024-11-03T05:30", "2024-11-03T05:00", "2024-11-03T06:00"],
  [{ every: "1h", zone: NEW_YORK }, "2024-11-03T06:30", "2024-11-03T06:00", "2024-11-03T07:00"],
  // Havana's clocks change at midnight, which is skipped in March and comes twice in November.
  [{ every: "1d", zone: "America/Havana" }, "2024-03-10T12:00", "2024-03-10T05:00", "2024-03-11T04:00"],
  [{ every: "1d", zone: "America/Havana" }, "2024-11-03T12:00", "2024-11-03T04:00", "2024-11-04T05:00"],
])("%j puts %s between %s and %s", (period, time, start, end) => {
  expect(bucketOf(new Buckets(period), at(time))).toEqual([at(start), at(end)]);
});

test.each([
  [NEW_YORK, "2024-03-10"],
  [NEW_YORK, "2024-11-03"],
  ["America/Havana", "2024-11-03"],
  ["America/Sao_Paulo", "2018-02-18"],
  ["Australia/Lord_Howe", "2024-04-06"],
  ["Australia/Lord_Howe", "2024-10-05"],
])("buckets tile time around the change in %s on %s", (zone, day) => {
  for (const every of ["20m", "45m", "1h", "90m", "2h", "4h", "1d", "1w"]) {
    for (const offset of ["", "90m", "150m", "-7h"]) {
      const [walker, prober] = [0, 1].map(() => new Buckets({ every, zone, offset }));
      for (let time = bucketOf(walker, at(day))[0]; time < at(day) + DAY; time = walker.end) {
        const [start, end] = bucketOf(walker, time);
        expect(start, `${every} ${offset}`).toBe(time);
        for (const inside of [(start + end) / 2n, end - MINUTE]) {
          prober.seek(0n);
          expect(bucketOf(prober, inside), `${every} ${offset}`).toEqual([start, end]);
        }
      }
    }
  }
});

test("seek says whether the bucket changed", () => {
  const buckets = new Buckets({ every: "1d" });
  expect([0n, DAY - 1n, DAY].map((time) => buckets.seek(time))).toEqual([true, false, true]);
});

test.each([{ every: "5us" }, { every: "daily" }, { every: "999999y" }, { every: "1d", offset: "1mo" }])(
  "%j is refused",
  (period) => expect(() => new Buckets(period)).toThrow(InputError),
);
