/** Epoch nanoseconds, UTC. */
export type Timestamp = bigint;

/** The JavaScript value behind each scalar kind. */
export interface ScalarTypes {
  i64: bigint;
  f64: number;
  bool: boolean;
  timestamp: Timestamp;
}

export type ScalarKind = keyof ScalarTypes;

export const ScalarKind = {
  I64: "i64",
  F64: "f64",
  Bool: "bool",
  Timestamp: "timestamp",
} as const satisfies Record<string, ScalarKind>;

/** A value tagged with its kind, for the edges of the engine. The loop itself never builds one. */
export type Scalar<K extends ScalarKind = ScalarKind> = {
  [P in K]: { readonly kind: P; readonly value: ScalarTypes[P] };
}[K];

export const Scalar = {
  i64: (value: bigint): Scalar<"i64"> => ({ kind: "i64", value: within64Bits(value) }),
  f64: (value: number): Scalar<"f64"> => ({ kind: "f64", value }),
  bool: (value: boolean): Scalar<"bool"> => ({ kind: "bool", value }),
  timestamp: (value: Timestamp): Scalar<"timestamp"> => ({ kind: "timestamp", value: within64Bits(value) }),
};

/** Whether a kind needs all 64 bits of an integer, and so cannot travel as a double. */
export function isWide(kind: ScalarKind): boolean {
  return kind === "i64" || kind === "timestamp";
}

export function within64Bits(value: bigint): bigint {
  if (BigInt.asIntN(64, value) !== value) throw new RangeError(`${value} does not fit in a signed 64-bit integer`);
  return value;
}

const NAN_HIGH_WORD = 0x7ff80000;

/** Gives NaN and −0 one bit pattern each, in place. Processors disagree on NaN's sign and payload. */
export function canonicalise(values: Float64Array): Float64Array {
  const words = new Uint32Array(values.buffer, values.byteOffset, 2 * values.length);
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (value === 0 || Number.isNaN(value)) {
      words[2 * i] = 0;
      words[2 * i + 1] = value === 0 ? 0 : NAN_HIGH_WORD;
    }
  }
  return values;
}
