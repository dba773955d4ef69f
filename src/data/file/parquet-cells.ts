import type { SchemaElement } from "hyparquet";
import { clockText, dateText, floatText } from "./columnar.js";

/** The default is a Date, which drops what is finer than a millisecond. */
export const PARSERS = {
  timestampFromMilliseconds: (millis: bigint) => millis * 1_000_000n,
  timestampFromMicroseconds: (micros: bigint) => micros * 1_000n,
  timestampFromNanoseconds: (nanos: bigint) => nanos,
  dateFromDays: dateText,
};

const PLACES: Record<string, number> = { MILLIS: 3, MICROS: 6, NANOS: 9 };

/** How to write a column's values as a text file would hold them. */
export function writerOf({ type, converted_type, logical_type, scale }: SchemaElement): (value: unknown) => string {
  const unit = logical_type?.type === "TIME" ? logical_type.unit : /^TIME_(.*)/.exec(converted_type ?? "")?.[1];
  if (unit) return (value) => clockText(String(value), PLACES[unit]);
  if (type === "FLOAT") return (value) => floatText(value as number);
  const places =
    logical_type?.type === "DECIMAL" ? logical_type.scale : converted_type === "DECIMAL" ? scale : undefined;
  // The library rounds a long decimal before it scales it, which spoils the last digits.
  return places ? (value) => String(Number((value as number).toPrecision(15))) : String;
}

export function isTimestamp({ type, converted_type, logical_type }: SchemaElement): boolean {
  return type === "INT96" || logical_type?.type === "TIMESTAMP" || Boolean(converted_type?.startsWith("TIMESTAMP"));
}

/** INT96 does not say which clock it is by, unless the file gives the column a zone. */
export function clockOf({ type, logical_type }: SchemaElement, hasZone: boolean): "utc" | "wall" {
  if (type === "INT96") return hasZone ? "utc" : "wall";
  return logical_type?.type === "TIMESTAMP" && !logical_type.isAdjustedToUTC ? "wall" : "utc";
}

export function unreadTypeOf({ converted_type }: SchemaElement): string | undefined {
  return converted_type === "INTERVAL" || converted_type === "BSON" ? converted_type : undefined;
}
