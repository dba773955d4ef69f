import { fileURLToPath } from "node:url";
import type { NodeDefinition } from "../../core/definition.js";
import { InputError } from "../../core/errors.js";
import { refuseUnknownKeys } from "../../core/keys.js";
import { define } from "./define.js";

const NAME = /^[A-Za-z_][\w-]{0,63}$/;
const SETTINGS = ["name", "summary", "inputs", "args", "output", "firing", "sparse", "lookback", "warmup", "create"];
/** A node may start from another's definition, which has these too. */
const INHERITED = ["origin", "startsLate", "rare", "readsOrder", "clocked", "across", "lower"];

type Caller = (...args: never[]) => unknown;

let collected: NodeDefinition[] | undefined;

/**
 * Defines a node of your own and returns its builder function. Call it at the top level of a module:
 * worker threads find the node by loading that module again.
 */
export const defineNode: typeof define = (spec) => {
  if (typeof spec?.name !== "string" || !NAME.test(spec.name)) {
    throw new InputError('defineNode needs a name made of letters, digits, "_" and "-"');
  }
  refuseUnknownKeys(spec, [...SETTINGS, ...INHERITED], "node setting", `use ${SETTINGS.join(", ")}`);
  if (!Array.isArray(spec.inputs) || spec.inputs.some((declared) => typeof declared?.name !== "string")) {
    throw new InputError(`node ${spec.name}: inputs must be a list such as [input.f64("price")]`);
  }
  if (spec.args !== undefined && !(Array.isArray(spec.args) && spec.args.every((declared) => declared?.type))) {
    throw new InputError(`node ${spec.name}: args must be a list such as [arg.length("length")]`);
  }
  if (typeof spec.create !== "function") {
    throw new InputError(`node ${spec.name}: create must be a function that returns { eval(ctx) { ... } }`);
  }
  const node = define(
    { ...spec, rare: undefined, lower: undefined, clocked: undefined, across: undefined } as typeof spec,
    callerFile(defineNode),
  );
  collected?.push(node.definition);
  return node;
};

/** @internal A script, in the form that workers find users' code in. `caller` is the function that the user called. */
export function defineScript(strategy: string, script: NodeDefinition["script"], caller: Caller): NodeDefinition {
  const definition = { name: `script of ${strategy}`, inputs: [], args: [], output: {}, script };
  const found = { ...definition, origin: callerFile(caller) };
  collected?.push(found);
  return found;
}

/** Runs `work`, and returns its result with the nodes that were defined meanwhile. */
export function collectDefinitions<T>(work: () => T): [T, NodeDefinition[]] {
  const outer = collected;
  const definitions: NodeDefinition[] = [];
  collected = definitions;
  try {
    return [work(), definitions];
  } finally {
    collected = outer;
  }
}

function callerFile(caller: Caller): string {
  const { prepareStackTrace } = Error;
  const holder: { stack?: NodeJS.CallSite[] } = {};
  Error.prepareStackTrace = (_, sites) => sites;
  Error.captureStackTrace(holder, caller);
  const file = holder.stack?.[0]?.getFileName() ?? "";
  Error.prepareStackTrace = prepareStackTrace;
  return file.startsWith("file:") ? fileURLToPath(file) : file.replace(/\?[^/\\]*$/, "");
}
