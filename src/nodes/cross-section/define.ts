import type { Block } from "../../core/block.js";
import type { Ctx } from "../../core/ctx.js";
import type { NodeDefinition } from "../../core/definition.js";
import type { Behaviour } from "../../core/node.js";
import type { CrossSection } from "../../graph/program/lower.js";
import { Call, type Fixed, type Term } from "../../graph/program/terms.js";
import type { RowOperation } from "./operations.js";
import { readMember } from "./presence.js";

/** A member's values are copied a cache line at a time, since a row takes one from each of hundreds of arrays. */
const ROWS = 8;

const rowsOf = (width: number): Float64Array[] => Array.from({ length: ROWS }, () => new Float64Array(width));

/** One value, or one for each member. That waits for the member's own input, unless it is a weight and so 0 until then. */
export type Gives = "one" | "each" | "weights";

/** Has an input for each member. Those that have started emit together. It keeps nothing, so its arrays serve every set. */
class AcrossMembers implements Behaviour {
  constructor(
    private readonly operation: RowOperation,
    private readonly values: readonly Float64Array[],
    private readonly out: readonly Float64Array[],
    private readonly isCondition: boolean,
    private readonly waits: boolean,
    private readonly count: number,
  ) {}

  eval(ctx: Ctx): void {
    const values = this.values[0];
    const out = this.out[0];
    for (let member = 0; member < values.length; member++)
      values[member] = ctx.warm(member) ? ctx.f64(member) : Number.NaN;
    this.operation(values, out, this.count);
    for (let i = 0; i < out.length; i++) {
      if (this.waits && !ctx.warm(i)) continue;
      if (this.isCondition) ctx.emitBool(out[i] === 1, i);
      else ctx.emit(out[i], i);
    }
  }

  kernel(block: Block): void {
    const { values, out } = this;
    for (let first = block.from; first < block.to; first += ROWS) {
      const rows = Math.min(ROWS, block.to - first);
      for (let member = 0; member < values[0].length; member++) {
        const input = block.input(member);
        for (let row = 0; row < rows; row++) values[row][member] = input[first + row];
      }
      for (let row = 0; row < rows; row++) this.operation(values[row], out[row], this.count);
      for (let i = 0; i < out[0].length; i++) {
        const output = block.output(i);
        for (let row = 0; row < rows; row++) output[first + row] = out[row][i];
      }
    }
    for (let i = 0; i < out[0].length; i++) block.emitFrom(this.waits ? block.warmFrom(i) : block.from, i);
  }
}

/** The part of a definition that makes it look across the members. */
export function across(gives: Gives, operation: RowOperation): Pick<NodeDefinition, "across" | "lower"> {
  const each = gives !== "one";
  function lower(this: NodeDefinition, section: CrossSection, streams: Term[], args: Fixed[]): readonly Term[] {
    const kind = this.output as "f64" | "bool";
    const reading = streams[0].kind === "bool" ? "condition" : "number";
    const read = section.isRead
      ? streams
      : streams.map((stream, member) => readMember(reading, stream, section.clock, section.bars[member], section.row));
    const values = rowsOf(read.length);
    const out = rowsOf(each ? read.length : 1);
    const schema = {
      inputs: read.map((stream) => ({ kind: stream.kind, lookback: 1 })),
      output: each ? Object.fromEntries(read.map((_, member) => [member, kind])) : kind,
      firing: "early" as const,
    };
    const create = (count: unknown = 0): Behaviour =>
      new AcrossMembers(operation, values, out, kind === "bool", gives === "each", count as number);
    return new Call({ label: this.name, type: this.name, schema, sparse: true, create }, read, args).outputs;
  }
  return { across: each ? "each" : "one", lower };
}
