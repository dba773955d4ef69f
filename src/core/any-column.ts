import { Column } from "./column.js";
import { KindMismatch } from "./errors.js";
import type { Scalar, ScalarKind } from "./scalar.js";

/** A column whose kind is known only at run time. Each push is checked; hot code takes the typed column once. */
export class AnyColumn {
  constructor(private readonly column: Column) {}

  static withCapacity(kind: ScalarKind, lookback: number): AnyColumn {
    return new AnyColumn(Column.withCapacity(kind, lookback));
  }

  get kind(): ScalarKind {
    return this.column.kind;
  }

  get length(): number {
    return this.column.length;
  }

  get runCount(): number {
    return this.column.runCount;
  }

  /** Throws `KindMismatch`, and stores nothing, if the scalar is of another kind. */
  push(scalar: Scalar): void {
    if (scalar.kind !== this.kind) throw new KindMismatch(this.kind, scalar.kind);
    this.column.push(scalar.value);
  }

  get(age: number): Scalar | undefined {
    const value = this.column.get(age);
    return value === undefined ? undefined : ({ kind: this.kind, value } as Scalar);
  }

  asF64(): Column<"f64"> | undefined {
    return this.as("f64");
  }

  asI64(): Column<"i64"> | undefined {
    return this.as("i64");
  }

  asBool(): Column<"bool"> | undefined {
    return this.as("bool");
  }

  asTimestamp(): Column<"timestamp"> | undefined {
    return this.as("timestamp");
  }

  private as<K extends ScalarKind>(kind: K): Column<K> | undefined {
    return this.kind === kind ? (this.column as Column<K>) : undefined;
  }
}
