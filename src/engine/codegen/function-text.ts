// WebAssembly text for terms. Every value is a vector of two doubles, and a condition is a mask.

import { rewriter, type Slot, termsUnder } from "../../graph/program/body.js";
import { Application, Fixed, type Term } from "../../graph/program/terms.js";

const ONES = constant(1);
export const ZEROS = constant(0);

function constant(value: number): string {
  const text = Number.isNaN(value) ? "nan" : Object.is(value, -0) ? "-0" : `${value}`.replace("Infinity", "inf");
  return `v128.const f64x2 ${text} ${text}`;
}

/** Turns a vector that was read from memory into a value of the slot's kind. */
export function fromMemory({ kind }: Term): string {
  return kind === "bool" ? `${ONES} f64x2.eq` : "";
}

export function toMemory({ kind }: Term): string {
  return kind === "bool" ? `${ONES} v128.and` : "";
}

/** A function of `$at` and `$to` that returns an i32, while it is being written. */
export class FunctionText {
  private readonly locals = new Map([
    ["$a", "v128"],
    ["$b", "v128"],
  ]);
  private readonly lines: string[] = [];
  private readonly expand = rewriter((term, rewrite) =>
    term instanceof Application && term.operation.expand ? rewrite(term.operation.expand(...term.operands)) : undefined,
  );

  add(...lines: string[]): void {
    this.lines.push(...lines);
  }

  /** Sets a local to a value, and returns the text that reads it. */
  set(name: string, type: "i32" | "v128", value: string): string {
    this.locals.set(`$${name}`, type);
    this.add(`${value} local.set $${name}`);
    return `local.get $${name}`;
  }

  /** Computes some terms, and returns the text that reads each. `read` gives a slot's. `copy` keeps the names apart. */
  compute(roots: readonly Term[], copy: number, read: (slot: Slot) => string): string[] {
    const expanded = roots.map(this.expand);
    const values = new Map<string, string>();
    const textOf = (term: Term): string => values.get(term.key) as string;
    for (const [i, term] of termsUnder(expanded).entries()) {
      if (term instanceof Fixed) {
        const value = term.valueIn([]);
        values.set(term.key, term.kind === "bool" ? `v128.const i64x2 ${-value + 0} ${-value + 0}` : constant(value));
        continue;
      }
      const code =
        term instanceof Application
          ? (term.operation.code as string).replace(/\$(\d)/g, (_, at) => textOf(term.operands[at]))
          : read(term as Slot);
      values.set(term.key, this.set(`t${copy}_${i}`, "v128", code));
    }
    return expanded.map(textOf);
  }

  finish(name: string): string {
    const locals = Array.from(this.locals, ([local, type]) => `(local ${local} ${type})`);
    return `(func $${name} (param $at i32) (param $to i32) (result i32) ${locals.join(" ")}\n${this.lines.join("\n")})`;
  }
}
