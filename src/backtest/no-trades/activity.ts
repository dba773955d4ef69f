import type { Program } from "../../broker/compile.js";
import type { Column } from "../../core/column.js";
import { FreshSlots } from "../../core/fresh-slots.js";
import type { Sim } from "../../engine/sim.js";
import { type Blueprint, type Ref, RULES } from "../../graph/blueprint/types.js";

export type Rule = (typeof RULES)[number];

/** What a source's instructions said in one cycle. */
export interface Decision {
  readonly rules: readonly Rule[];
  /** The target's sign; 0 if there is none. */
  readonly target: number;
  /** The first cycle in which they said it. */
  readonly cycle: number;
}

interface Instructions {
  readonly rules: readonly (() => boolean)[];
  readonly target: () => number;
  readonly decisions: Map<number, Decision>;
}

/** Notes what a set's streams do inside the window, in memory that does not grow with the bars. */
export class Activity {
  /** The last cycle noted. */
  last = -1;
  private start = Infinity;
  private readonly neverTrue = new Set<Column>();
  private readonly instructions = new Map<string, Instructions>();
  /** Each stream that is watched, with the instructions that read it. Only those that emit are looked at again. */
  private readonly watched: { readonly column: Column; readonly reader?: Instructions }[] = [];
  private readonly fresh: FreshSlots;

  constructor(
    blueprint: Blueprint,
    private readonly program: Program,
    private readonly sim: Sim,
    private readonly constantOf: (ref: Ref) => number,
  ) {
    for (const [wire, { kind }] of program.template.plan.wires.entries()) {
      if (kind === "bool") this.neverTrue.add(sim.column(wire));
    }
    for (const column of this.neverTrue) this.watched.push({ column });
    for (const [source, given] of Object.entries(blueprint.trade)) {
      const rules = RULES.map((rule) => this.ruleReader(given[rule] ?? false));
      const reader = { rules, target: this.reader(given.target ?? 0), decisions: new Map() };
      this.instructions.set(source, reader);
      for (const key of ["target", ...RULES] as const) {
        const column = this.columnOf(given[key] ?? false);
        if (column) this.watched.push({ column, reader });
      }
    }
    this.fresh = new FreshSlots(this.watched.map(({ column }) => column));
  }

  /** Call it after each cycle of the window. */
  note(cycle: number): void {
    const { fresh, watched, neverTrue } = this;
    if (this.last < 0) {
      this.start = cycle;
      for (const column of neverTrue) if (column.newest === 1) neverTrue.delete(column);
      for (const instructions of this.instructions.values()) noteDecision(instructions, cycle);
    }
    this.last = cycle;
    for (let i = 0; i < fresh.countAt(cycle); i++) {
      const { column, reader } = watched[fresh.slots[i]];
      if (reader) noteDecision(reader, cycle);
      else if (column.newest === 1) neverTrue.delete(column);
    }
  }

  /** Each distinct thing that a source's instructions said. */
  decisions(source: string): Decision[] {
    return [...(this.instructions.get(source) as Instructions).decisions.values()];
  }

  /** How many values a stream has had, the warm-up included. Undefined for a constant or a holding. */
  count(ref: Ref): number | undefined {
    return this.columnOf(ref)?.runCount;
  }

  /** How many records of each source the graph has read. */
  records(): Map<string, number> {
    const counts = new Map<string, number>();
    for (const [wire, { track }] of this.program.sourceColumns.entries())
      counts.set(track, Math.max(counts.get(track) ?? 0, this.sim.column(wire).runCount));
    return counts;
  }

  wasTrue(ref: Ref): boolean {
    const column = this.columnOf(ref);
    return column ? !this.neverTrue.has(column) : ref === true;
  }

  private reader(ref: Ref): () => number {
    const column = this.columnOf(ref);
    return column ? () => column.newest : () => this.constantOf(ref);
  }

  /** A rule is false until it emits inside the window, unless it is made of constants. */
  private ruleReader(ref: Ref): () => boolean {
    const wire = this.wireOf(ref);
    if (wire === undefined) return () => ref === true;
    const column = this.sim.column(wire);
    const { quiet } = this.program.template.plan.wires[wire];
    return () => column.newest === 1 && (quiet === true || column.stamp >= this.start);
  }

  private columnOf(ref: Ref): Column | undefined {
    const wire = this.wireOf(ref);
    return wire === undefined ? undefined : this.sim.column(wire);
  }

  private wireOf(ref: Ref): number | undefined {
    return typeof ref === "object" && ("field" in ref || "node" in ref) ? this.program.wireOf(ref) : undefined;
  }
}

function noteDecision({ rules, target: read, decisions }: Instructions, cycle: number): void {
  const target = Math.sign(read()) || 0;
  const key = rules.reduce((bits, holds) => 2 * bits + Number(holds()), target + 1);
  if (!decisions.has(key)) decisions.set(key, { rules: RULES.filter((_, i) => rules[i]()), target, cycle });
}
