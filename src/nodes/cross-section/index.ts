import type { NodeDefinition } from "../../core/definition.js";
import { arg, input } from "../../graph/streams/declare.js";
import { define, type NodeFunction, type NodeSpec } from "../../graph/streams/define.js";
import { kindOf } from "../../graph/streams/handles.js";
import type { Operand, Stream } from "../../graph/streams/types.js";
import { eq } from "../math/conditions.js";
import { select } from "../math/logic.js";
import { across as acrossMembers, type Gives } from "./define.js";
import { best, mean, median, type RowOperation, ranks, scores, shares, total } from "./operations.js";

const definitions: NodeDefinition[] = [];
export const CROSS_SECTION_NODES: readonly NodeDefinition[] = definitions;

type Inputs = NodeDefinition["inputs"];

function crossSection<
  const I extends Inputs,
  const A extends NodeDefinition["args"] = [],
  const O extends "f64" | "bool" = "f64",
>(
  spec: Pick<NodeSpec<I, A, O>, "name" | "summary" | "inputs" | "args" | "output">,
  gives: Gives,
  operation: RowOperation,
): NodeFunction<I, A, O> {
  const node = define({ ...spec, ...acrossMembers(gives, operation) } as unknown as NodeSpec<I, A, O>);
  definitions.push(node.definition);
  return node;
}

const numbers = { inputs: [input.f64("source")] } as const;
const conditions = { inputs: [input.bool("condition")] } as const;
const chooses = { ...numbers, args: [arg.length("count")], output: "bool" } as const;

export const top = crossSection(
  { name: "top", summary: "True for the `count` members with the highest values.", ...chooses },
  "each",
  best(1),
);

export const bottom = crossSection(
  { name: "bottom", summary: "True for the `count` members with the lowest values.", ...chooses },
  "each",
  best(-1),
);

export const rank = crossSection(
  { name: "rank", summary: "1 for the member with the highest value, 2 for the next, and so on.", ...numbers },
  "each",
  ranks,
);

export const equalWeight = crossSection(
  {
    name: "equalWeight",
    summary: "Equal weights that add up to 1 where the condition holds, and 0 elsewhere.",
    ...conditions,
  },
  "weights",
  shares,
);

export const proportional = crossSection(
  { name: "proportional", summary: "Each value over the sum of their sizes. A negative one is a short.", ...numbers },
  "weights",
  shares,
);

/** Whether a type of node gives every member a weight, with 0 for those that have no bar. */
export function givesWeights(type: string): boolean {
  return [equalWeight, proportional].some((node) => node.definition.name === type);
}

const meanOf = crossSection({ name: "across.mean", summary: "The members' mean.", ...numbers }, "one", mean);
const medianOf = crossSection({ name: "across.median", summary: "The members' median.", ...numbers }, "one", median);
const sumOf = crossSection({ name: "across.sum", summary: "The members' sum.", ...numbers }, "one", total);
const countOf = crossSection(
  { name: "across.count", summary: "For how many members a condition holds, or a stream has a value.", ...conditions },
  "one",
  total,
);
const zscoreOf = crossSection(
  {
    name: "across.zscore",
    summary: "Each value's distance from the members' mean, in their standard deviations.",
    ...numbers,
  },
  "each",
  scores,
);

type Either = Operand | Operand<"bool">;

const asNumber = (x: Either): Operand => (kindOf(x) === "bool" ? select(x as boolean, 1, 0) : (x as number));

/** Statistics of a universe's members. A condition counts as 1 or 0. */
export const across = Object.freeze({
  mean: (source: Either): Stream => meanOf(asNumber(source)),
  median: (source: Operand): Stream => medianOf(source),
  sum: (source: Either): Stream => sumOf(asNumber(source)),
  count: (source: Either): Stream =>
    countOf(kindOf(source) === "f64" ? eq(source as number, source as number) : (source as boolean)),
  zscore: (source: Operand): Stream => zscoreOf(source),
});
