import { argProblem, type Catalog, slotsOf } from "../../core/definition.js";
import { InputError } from "../../core/errors.js";
import { outputNames } from "../../core/node.js";
import { optionText } from "../../options/spelling.js";
import { Buckets } from "../../time/buckets.js";
import { checkFormula } from "./formula.js";
import { perMember } from "./members.js";
import { checkShape } from "./shape.js";
import {
  type Blueprint,
  type BlueprintNode,
  columnsOf,
  isFrozen,
  type Orders,
  type Ref,
  RULES,
  refsOf,
} from "./types.js";

const RESERVED_KEYS = ["__proto__", "constructor", "prototype"];

/** The names that streams may use. A track is a source or a resample. */
interface Names {
  readonly sources: ReadonlySet<string>;
  readonly tracks: ReadonlySet<string>;
}

/**
 * Checks a blueprint, whether `build` made it or a file held it. Kinds and cycles are checked with the
 * rest of the wiring, when it is planned.
 */
export function validateBlueprint(value: unknown, catalog: Catalog): Blueprint {
  const blueprint = checkShape(value);
  const sources = new Set(blueprint.sources);
  const names: Names = { sources, tracks: new Set([...sources, ...blueprint.frames.map((frame) => frame.name)]) };
  checkNames(blueprint, names);
  for (const node of blueprint.nodes) checkNode(node, catalog);
  for (const stream of refsOf(blueprint)) checkRef(stream, blueprint, names, catalog);
  for (const { args } of blueprint.nodes) {
    for (const arg of args) if (typeof arg === "object") checkRef(arg, blueprint, names, catalog);
  }
  checkPortfolio(blueprint, catalog);
  checkSlots(blueprint);
  const traded = Object.entries(blueprint.trade);
  if (traded.length === 0)
    throw new InputError("the strategy trades nothing; return a target, or rules such as enterLong");
  for (const [source, orders] of traded) {
    checkSource(source, sources);
    if (blueprint.script) checkScripted(source, orders);
    else checkOrders(source, orders);
  }
  if (blueprint.script && !catalog.get(blueprint.script.type)?.script) {
    throw new InputError(
      `the blueprint has a script; name the module that defines it with ${optionText("nodes", "FILE")}`,
    );
  }
  return blueprint;
}

function checkNames(blueprint: Blueprint, known: Names): void {
  const { params, derived, where, sources, frames } = blueprint;
  const columns = columnsOf(blueprint);
  // The schema passes over these keys without checking what they hold.
  const reserved = Object.keys({ ...blueprint.trade, ...blueprint.plot, ...blueprint.script?.watch }).find((key) =>
    RESERVED_KEYS.includes(key),
  );
  if (reserved) throw new InputError(`the name ${reserved} is reserved; give that source or plot another`);
  for (const names of [columns, [...sources, ...frames.map((frame) => frame.name)]]) {
    const seen = new Set<string>();
    const twice = names.find((each) => seen.size === seen.add(each).size);
    if (twice !== undefined) throw new InputError(`blueprint: the name ${twice} is used twice`);
  }
  for (const [i, { formula }] of derived.entries()) {
    if (formula !== undefined) checkFormula(formula, columns.slice(0, params.length + i));
  }
  if (where !== undefined) checkFormula(where, columns);
  for (const frame of frames) {
    checkSource(frame.source, known.sources);
    new Buckets(frame);
  }
}

function checkSource(source: string, known: ReadonlySet<string>): void {
  if (!known.has(source))
    throw new InputError(`there is no source ${source}; the sources are ${[...known].join(", ")}`);
}

function checkNode({ type, inputs, args }: BlueprintNode, catalog: Catalog): void {
  const definition = catalog.get(type);
  if (!definition || definition.script) {
    const remedy = type.includes(":")
      ? `name the module that defines it with ${optionText("nodes", "FILE")}`
      : "see docs/nodes.md for the standard ones";
    throw new InputError(`the blueprint uses the unknown node ${type}; ${remedy}`);
  }
  const slots = slotsOf(definition).length;
  if (inputs.length !== slots || args.length !== definition.args.length) {
    throw new InputError(
      `${type} takes ${slots} inputs and ${definition.args.length} arguments, not ${inputs.length} and ${args.length}`,
    );
  }
  for (const [i, arg] of definition.args.entries()) {
    const problem = typeof args[i] === "object" && arg.type !== "text" ? undefined : argProblem(arg, args[i]);
    if (problem) throw new InputError(`${type}: ${problem}`);
  }
}

function checkRef(stream: Ref, blueprint: Blueprint, names: Names, catalog: Catalog): void {
  if (typeof stream !== "object") return;
  if ("param" in stream) {
    const numeric = [...blueprint.params.filter((param) => param.type !== "choice"), ...blueprint.derived];
    if (!numeric.some((param) => param.name === stream.param)) {
      throw new InputError(`blueprint: there is no numeric parameter ${stream.param}`);
    }
  } else if ("node" in stream) {
    const definition = catalog.get(blueprint.nodes[stream.node]?.type);
    if (!definition) throw new InputError(`blueprint: there is no node ${stream.node}`);
    if (stream.output !== undefined && !outputNames(definition).includes(stream.output)) {
      throw new InputError(`blueprint: ${definition.name} has no output ${stream.output}`);
    }
  } else if ("field" in stream) {
    checkSource(stream.source, names.tracks);
  } else if ("pips" in stream) {
    checkSource(stream.source, names.sources);
    checkRef(stream.pips, blueprint, names, catalog);
  } else if (!Object.hasOwn(blueprint.trade, stream.source)) {
    const what = isFrozen(stream.holding) ? "atEntry" : stream.holding;
    throw new InputError(`the strategy reads the ${what} of ${stream.source}, which it does not trade`);
  } else if (isFrozen(stream.holding) && blueprint.trade[stream.source][stream.holding] === undefined) {
    throw new InputError(`blueprint: trade.${stream.source} has no ${stream.holding}, which a stream reads`);
  }
}

function checkPortfolio(blueprint: Blueprint, catalog: Catalog): void {
  const { universe, rebalance, nodes, trade, plot } = blueprint;
  if (rebalance !== undefined) new Buckets({ every: rebalance });
  if (rebalance !== undefined && Object.values(trade).some(({ risk }) => risk !== undefined))
    throw new InputError("weights and risk both size a position; use one of them");
  const crossing = nodes.find(({ type }) => catalog.get(type)?.across);
  if (universe === undefined && crossing) {
    throw new InputError(`${crossing.type} looks across a universe's members; declare one, as in universe: "stocks"`);
  }
  if (universe === undefined) return;
  checkSource(universe, new Set(blueprint.sources));
  const isWide = perMember(blueprint, catalog);
  const single = [
    ...Object.entries(plot).map(([key, stream]) => [`plot.${key}`, stream] as const),
    ...Object.entries(trade).flatMap(([source, orders]) =>
      source === universe
        ? []
        : Object.entries(orders).map(([key, stream]) => [`the ${key} of ${source}`, stream] as const),
    ),
  ];
  const wide = single.find(([, stream]) => isWide(stream));
  if (wide) {
    throw new InputError(`${wide[0]} has a value for each member of ${universe}; make it one, as across.mean does`);
  }
}

function checkSlots({ trade, universe, rebalance, script }: Blueprint): void {
  const all = Object.values(trade);
  const limit = all.find(({ maxPositions }) => maxPositions !== undefined)?.maxPositions;
  if (limit === undefined) {
    if (all.every(({ priority }) => priority === undefined)) return;
    throw new InputError("priority chooses among entries when there are too many; add maxPositions, or drop it");
  }
  if (script) throw new InputError("maxPositions is for targets and rules; a script counts its own positions");
  if (rebalance !== undefined)
    throw new InputError("maxPositions is for targets and rules; with weights, choose the members with top");
  if (universe === undefined && all.length === 1)
    throw new InputError("maxPositions needs a universe or several traded sources; drop it");
  if (typeof limit !== "number" && !(typeof limit === "object" && "param" in limit))
    throw new InputError("maxPositions must be a number or a parameter, not a stream");
  if (all.some(({ maxPositions }) => JSON.stringify(maxPositions) !== JSON.stringify(limit)))
    throw new InputError("blueprint: every traded source must have the same maxPositions");
}

function checkScripted(source: string, orders: Orders): void {
  const [key] = Object.keys(orders);
  if (key)
    throw new InputError(`${source} has both ${key} and a script; give it in the script's orders, or drop the script`);
}

function checkOrders(source: string, orders: Orders): void {
  const rules = RULES.filter((rule) => orders[rule] !== undefined);
  if (orders.target !== undefined && rules.length > 0) {
    throw new InputError(`${source} has both a target and ${rules[0]}; use either a target or rules`);
  }
  if (orders.target === undefined && orders.enterLong === undefined && orders.enterShort === undefined) {
    throw new InputError(`nothing says when to trade ${source}; return a target, or enterLong or enterShort`);
  }
  if (orders.risk !== undefined && !orders.stop && !orders.stopAt && !orders.trail) {
    throw new InputError(`the risk of ${source} needs a stop; add stop, stopAt or trail`);
  }
  for (const key of ["stop", "take"] as const) {
    const price = orders[`${key}At`];
    if (typeof price === "object" && "pips" in price) {
      throw new InputError(`${key}At is a price, not a distance; give pips as ${key}`);
    }
  }
}
