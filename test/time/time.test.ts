import { InputError } from "aura-sim";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { formatTime, parseTime } from "../../src/time/iso.js";
import { addSpan, dayOf, formatSpan, parseSpan } from "../../src/time/units.js";
import { Zone } from "../../src/time/zone.js";
import { at, HOUR } from "../support/prices.js";

describe("spans", () => {
  test.each(["1ns", "7us", "250ms", "30s", "90m", "4h", "3d", "2w", "3mo"])("%s is written as it was read", (text) => {
    expect(formatSpan(parseSpan(text, "a span"))).toBe(text);
  });

  test("units agree", () => {
    expect(["60m", "1y"].map((text) => parseSpan(text, "a span"))).toEqual([{ nanos: HOUR }, { months: 12 }]);
  });

  test.each(["", "0d", "-1d", "1.5h", "1M", "h", "1 h", "9999999d"])("%j is refused", (text) => {
    expect(() => parseSpan(text, "--train")).toThrow("--train must be a count and a unit");
  });

  test.each([
    ["2024-01-15T09:30", 1, "2024-02-15T09:30"],
    ["2024-01-30", 1, "2024-02-29"],
    ["2023-02-28", 1, "2023-03-31"],
    ["2024-01-31", -2, "2023-11-30"],
    ["1969-12-31T12:00", 2, "1970-02-28T12:00"],
  ])("%s and %d months is %s", (from, count, to) => {
    expect(addSpan(at(from), { months: 1 }, count)).toBe(at(to));
  });

  test("the instant before 1970 lies in the day before", () => {
    expect([-1n, 0n].map(dayOf)).toEqual([-1, 0]);
  });
});

describe("ISO times", () => {
  test("every nanosecond survives being written and read", () => {
    fc.assert(
      fc.property(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), (time) => parseTime(formatTime(time), "a time") === time),
    );
  });

  test.each(["2024-03-01", "2024-03-01 00:00", "2024-03-01T05:30+05:30", "2024-02-29T19:00:00-0500"])(
    "%s is midnight in UTC",
    (text) => expect(parseTime(text, "--from")).toBe(at("2024-03-01")),
  );

  test.each([
    "2023-02-29",
    "2024-13-01",
    "2024-03-01T25:00",
    "2024-03-01T00:00+99:00",
    "2024-03-01T00:00+01:75",
    "03/01/2024",
    "2300-01-01",
    new Date(Number.NaN),
    1709251200000,
  ])("%s is refused", (input) => {
    expect(() => parseTime(input, "--from")).toThrow("--from must be an ISO time");
  });
});

describe("zones", () => {
  const millis = (text) => Date.parse(`${text}Z`);

  test.each([
    ["UTC", 0],
    ["+02:00", 120],
    ["-0330", -210],
    ["-05", -300],
    ["-00:30", -30],
    ["Asia/Kathmandu", 345],
    ["America/New_York", -300],
  ])("%s is %d minutes ahead in January", (name, minutes) => {
    expect(new Zone(name).toWall(millis("2024-01-15T00:00")) - millis("2024-01-15T00:00")).toBe(minutes * 60_000);
  });

  test("a skipped time moves forward, and a repeated one can be either", () => {
    const zone = new Zone("America/New_York");
    expect(zone.fromWall(millis("2024-03-10T02:30"))).toBe(millis("2024-03-10T07:30"));
    expect(zone.fromWall(millis("2024-11-03T01:30"))).toBe(millis("2024-11-03T05:30"));
    expect(zone.fromWall(millis("2024-11-03T01:30"), true)).toBe(millis("2024-11-03T06:30"));
  });

  test.each(["Mars/Olympus", "", "+25:00"])("%j is refused", (name) => {
    expect(() => new Zone(name)).toThrow(InputError);
  });
});
