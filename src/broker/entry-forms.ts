// A level is sampled while its entry is only an order, when the holdings are still those of the trade before.

import { STATELESS } from "../graph/blueprint/stateless.js";
import {
  type Blueprint,
  type BlueprintNode,
  FROZEN,
  type Holding,
  isFrozen,
  isHolding,
  isNode,
  LEVELS,
  type Orders,
  type Ref,
  refsOf,
} from "../graph/blueprint/types.js";

const WHILE_FLAT: Partial<Record<Holding, number>> = {
  position: 0,
  entryPrice: Number.NaN,
  averagePrice: Number.NaN,
  barsInTrade: 0,
};

/** The broker's key for the stream that each price follows once its trade is open. */
export const MOVING = { stopAt: "movingStop", takeAt: "movingTake" } as const;

/**
 * Gives each level the form in which it is sampled: `atEntry(x)` is x, and a `stopAt` or `takeAt` is read as if flat.
 * Those two stay as written under their MOVING keys, unless they cannot move.
 */
export function withEntryForms(blueprint: Blueprint): Blueprint {
  const nodes = [...blueprint.nodes];
  const trade = Object.entries(blueprint.trade).map(([source, orders]) => {
    const frozen = (holding: Holding): Ref | undefined => (isFrozen(holding) ? orders[holding] : undefined);
    const forms: Record<string, Ref> = {};
    for (const level of LEVELS) {
      const ref = orders[level];
      if (ref === undefined) continue;
      if (level === "stopAt" || level === "takeAt") {
        forms[level] = substitute(ref, source, nodes, (holding) => frozen(holding) ?? WHILE_FLAT[holding]);
        if (canMove(ref, source, nodes)) forms[MOVING[level]] = ref;
      } else {
        forms[level] = substitute(ref, source, nodes, frozen);
      }
    }
    return [source, { ...orders, ...forms }];
  });
  return withoutUnreadSlots({ ...blueprint, nodes, trade: Object.fromEntries(trade) });
}

/** Adds the nodes of a stream with other values for a source's holdings. */
function substitute(root: Ref, source: string, nodes: BlueprintNode[], standIn: (of: Holding) => Ref | undefined): Ref {
  const given = (ref: Ref) => (isHolding(ref) && ref.source === source ? standIn(ref.holding) : undefined);
  const add = (type: string, ...inputs: Ref[]): Ref => ({ node: nodes.push({ type, inputs, args: [] }) - 1 });
  const affected = readersOf(root, nodes, (ref) => given(ref) !== undefined);
  const copies = new Map<number, Ref>();

  const visit = (ref: Ref, isCondition = false): Ref => {
    if (!isNode(ref) || !affected.has(ref.node)) return given(ref) ?? ref;
    const node = nodes[ref.node];
    if (!STATELESS.has(node.type)) {
      // What a node remembers of another trade says nothing of this one.
      const isFlat = add("eq", { source, holding: "position" }, 0);
      return isCondition ? add("and", isFlat, ref) : add("select", isFlat, ref, Number.NaN);
    }
    if (!copies.has(ref.node)) {
      // Set first, so that a cycle is left for the lowering to refuse.
      copies.set(ref.node, ref);
      const inputs = node.inputs.map((input, slot) => visit(input, takesCondition(node.type, slot)));
      copies.set(ref.node, { node: nodes.push({ ...node, inputs }) - 1 });
    }
    return copies.get(ref.node) as Ref;
  };
  return visit(root);
}

function takesCondition(type: string, slot: number): boolean {
  return type === "select" ? slot === 0 : ["and", "or", "not"].includes(type);
}

function nodesUnder(root: Ref, nodes: readonly BlueprintNode[]): Set<number> {
  const found = new Set(isNode(root) ? [root.node] : []);
  for (const index of found) for (const input of nodes[index].inputs) if (isNode(input)) found.add(input.node);
  return found;
}

/** The nodes under a stream that are made from any that passes a test. */
function readersOf(root: Ref, nodes: readonly BlueprintNode[], test: (ref: Ref) => boolean): Set<number> {
  const under = [...nodesUnder(root, nodes)];
  const readers = new Map(under.map((index): [number, number[]] => [index, []]));
  for (const index of under)
    for (const input of nodes[index].inputs) if (isNode(input)) readers.get(input.node)?.push(index);
  const found = new Set(under.filter((index) => nodes[index].inputs.some(test)));
  for (const index of found) for (const reader of readers.get(index) ?? []) found.add(reader);
  return found;
}

/** A level that is computed from numbers and `atEntry` alone stays where it was sampled. */
function canMove(root: Ref, source: string, nodes: readonly BlueprintNode[]): boolean {
  const under = Array.from(nodesUnder(root, nodes), (index) => nodes[index]);
  const varies = (ref: Ref): boolean =>
    isHolding(ref) ? ref.source !== source || !isFrozen(ref.holding) : typeof ref === "object" && "field" in ref;
  return varies(root) || under.some(({ type, inputs }) => !STATELESS.has(type) || inputs.some(varies));
}

function withoutUnreadSlots(blueprint: Blueprint): Blueprint {
  const read = new Set(refsOf(blueprint).flatMap((ref) => (isHolding(ref) ? `${ref.holding} ${ref.source}` : [])));
  const trade = Object.entries(blueprint.trade).map(([source, orders]): [string, Orders] => {
    const unread: string[] = FROZEN.filter((slot) => !read.has(`${slot} ${source}`));
    return [source, Object.fromEntries(Object.entries(orders).filter(([key]) => !unread.includes(key)))];
  });
  return { ...blueprint, trade: Object.fromEntries(trade) };
}
