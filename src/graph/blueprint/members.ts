// A blueprint names each stream of a universe once. To run it, each member needs state of its own, so this pass
// gives each its own instance of the nodes that read the universe, and makes the members sources.

import type { Catalog, NodeDefinition } from "../../core/definition.js";
import { InputError } from "../../core/errors.js";
import { SOURCE_ZONE } from "../../time/zone.js";
import { STATELESS } from "./stateless.js";
import {
  type Blueprint,
  type BlueprintNode,
  type BlueprintScript,
  type Frame,
  isHolding,
  isNode,
  type Orders,
  type Ref,
} from "./types.js";

/** The calendar of a portfolio of named sources. No source can have this name. */
const CALENDAR = "(calendar)";

/** Which of a blueprint's nodes, and so which streams, have a value for each member. */
export function perMember({ nodes, frames, universe }: Blueprint, catalog: Catalog): (ref: Ref) => boolean {
  const tracks = new Set([universe, ...frames.filter(({ source }) => source === universe).map(({ name }) => name)]);
  const wide = new Set<number>();
  const isWide = (ref: Ref): boolean =>
    typeof ref === "object" &&
    ("node" in ref ? wide.has(ref.node) : "source" in ref && tracks.has(ref.source) && !isEquity(ref));
  // A delay may read a later node.
  for (let known = -1; known < wide.size; ) {
    known = wide.size;
    for (const [index, node] of nodes.entries()) {
      const { across, clocked } = catalog.get(node.type) as NodeDefinition;
      if (across ? across === "each" : node.inputs.slice(clocked ? 1 : 0).some(isWide)) wide.add(index);
    }
  }
  return isWide;
}

/** The members of an instantiated blueprint's universe. Named sources are not among them. */
export function membersOf({ universe, portfolio }: Blueprint): readonly string[] {
  return universe && portfolio ? portfolio.members : [];
}

/** What a member's instance of a watched stream is called. */
export function watchKey(name: string, member: string): string {
  return `${name}[${member}]`;
}

interface InstantiatedScript extends BlueprintScript {
  readonly byMember?: readonly string[];
}

/** The streams that an instantiated script watches once for each member. */
export function watchedByMember({ script }: { readonly script?: InstantiatedScript }): readonly string[] {
  return script?.byMember ?? [];
}

/** `members` are the universe's, in the order of their names. A portfolio of named sources needs none. */
export function withMembers(written: Blueprint, catalog: Catalog, members: readonly string[]): Blueprint {
  return written.universe || written.rebalance ? new Instantiation(written, catalog, members).finish() : written;
}

function isEquity(ref: Ref): boolean {
  return isHolding(ref) && ref.holding === "equity";
}

/** A member's number, or none for a stream that all share. */
type Member = number | undefined;

class Instantiation {
  private readonly nodes: BlueprintNode[] = [];
  private readonly frames = new Map<string, Frame>();
  private readonly numbers = new Map<string, number>();
  private readonly pending: (() => void)[] = [];
  private readonly isWide: (ref: Ref) => boolean;
  private readonly calendar: string;
  private readonly rows: Ref;
  private equity: Ref | undefined;

  constructor(
    private readonly written: Blueprint,
    private readonly catalog: Catalog,
    private readonly members: readonly string[],
  ) {
    const taken = members.find((member) => written.sources.includes(member));
    if (taken) throw new InputError(`${taken} is both a source and a member of ${written.universe}; rename the source`);
    this.isWide = perMember(written, catalog);
    this.calendar = written.universe ?? CALENDAR;
    this.rows = { source: this.calendar, field: "close" };
  }

  finish(): Blueprint {
    const { written, members, calendar } = this;
    const { universe, rebalance, script } = written;
    const periodEnds = rebalance === undefined ? undefined : this.periodEnds(rebalance);
    const trade = Object.entries(written.trade).flatMap(([source, orders]) =>
      source === universe
        ? members.map((name, member) => [name, this.orders(orders, member, periodEnds)])
        : [[source, this.orders(orders, undefined, periodEnds)]],
    );
    const plot = this.streams(written.plot, undefined);
    const watch = Object.entries(script?.watch ?? {}).flatMap(([name, ref]) =>
      this.isWide(ref)
        ? members.map((member, i) => [watchKey(name, member), this.ref(ref, i, this.rows)])
        : [[name, this.ref(ref, undefined, this.rows)]],
    );
    const byMember = Object.entries(script?.watch ?? {}).flatMap(([name, ref]) => (this.isWide(ref) ? name : []));
    for (const fill of this.pending) fill();
    const others = written.sources.filter((source) => source !== universe);
    return {
      ...written,
      sources: [calendar, ...members, ...others],
      portfolio: { calendar, members: universe ? members : others.filter((name) => name in written.trade), periodEnds },
      frames: [...this.frames.values()],
      nodes: this.nodes,
      trade: Object.fromEntries(trade),
      ...(script && { script: { ...script, watch: Object.fromEntries(watch), byMember } as InstantiatedScript }),
      plot,
    };
  }

  private periodEnds(every: string): Ref {
    const name = [this.calendar, every, SOURCE_ZONE].join("@");
    this.frames.set(name, { name, source: this.calendar, every, zone: SOURCE_ZONE });
    return { source: name, field: "close" };
  }

  private orders({ target, ...others }: Orders, member: Member, periodEnds: Ref | undefined): Orders {
    const rest = this.streams(others, member);
    return target === undefined ? rest : { target: this.ref(target, member, periodEnds ?? this.rows), ...rest };
  }

  private streams(refs: Readonly<Record<string, Ref>>, member: Member): Record<string, Ref> {
    return Object.fromEntries(Object.entries(refs).map(([key, ref]) => [key, this.ref(ref, member, this.rows)]));
  }

  /** `clock` says when the stream is read. What looks across the members need be computed only then. */
  private ref(ref: Ref, member: Member, clock: Ref): Ref {
    if (typeof ref !== "object" || "param" in ref) return ref;
    if (!("node" in ref) && isEquity(ref) && ref.source === this.written.universe && member === undefined)
      return this.sharedEquity();
    if (!("node" in ref)) return { ...ref, source: this.track(ref.source, member) };
    const { across } = this.definitionOf(ref.node);
    const node = this.node(ref.node, !across && this.isWide(ref) ? member : undefined, clock);
    return across === "each" ? { node, member: member as number } : { ...ref, node };
  }

  /** Each member gives the one account's equity on its own bars. Their median is that same number, in every row. */
  private sharedEquity(): Ref {
    if (this.equity) return this.equity;
    const inputs = this.members.map((source): Ref => ({ source, holding: "equity" }));
    this.equity = { node: this.nodes.push({ type: "across.median", inputs, args: [], clock: this.rows }) - 1 };
    return this.equity;
  }

  /** For no member, the universe's name means its calendar. */
  private track(name: string, member: Member): string {
    const { frames, universe } = this.written;
    const frame = frames.find((each) => each.name === name);
    if (!frame) return name === universe && member !== undefined ? this.members[member] : name;
    const source = this.track(frame.source, member);
    const own = source + name.slice(frame.source.length);
    this.frames.set(own, { ...frame, name: own, source });
    return own;
  }

  private node(index: number, member: Member, read: Ref): number {
    const { across, clocked } = this.definitionOf(index);
    const clock = this.readsAcross(index) ? read : this.rows;
    const key = `${index} ${member} ${clock === this.rows}`;
    const known = this.numbers.get(key);
    if (known !== undefined) return known;
    const { type, inputs: written, args } = this.written.nodes[index];
    const inputs: Ref[] = [];
    const number = this.nodes.push({ type, inputs, args, ...(across && { clock }) }) - 1;
    this.numbers.set(key, number);
    // Later, so that a long chain or a loop needs no recursion.
    this.pending.push(() => {
      if (across) for (const each of this.members.keys()) inputs.push(this.ref(written[0], each, clock));
      else
        for (const [slot, input] of written.entries())
          inputs.push(this.ref(input, clocked && slot === 0 ? undefined : member, clock));
    });
    return number;
  }

  /** Whether a node looks across the members, or is a function without memory of one that does. */
  private readsAcross(index: number): boolean {
    const upstream = new Set([index]);
    for (const each of upstream) {
      if (this.definitionOf(each).across) return true;
      if (!STATELESS.has(this.written.nodes[each].type)) continue;
      for (const input of this.written.nodes[each].inputs) {
        if (isNode(input)) upstream.add(input.node);
      }
    }
    return false;
  }

  private definitionOf(index: number): NodeDefinition {
    return this.catalog.get(this.written.nodes[index].type) as NodeDefinition;
  }
}
