import { extname, resolve } from "node:path";
import { InputError } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { readSmallJson } from "../data/small-json.js";
import type { Blueprint } from "../graph/blueprint/types.js";
import { smaCross } from "./built-in/sma-cross.js";
import { fromBlueprint } from "./from-blueprint.js";
import { loadCode } from "./load-code.js";
import { isStrategy, type Strategy, unaudited } from "./strategy.js";

/** A strategy, a blueprint, a built-in name, or the path of a module or a blueprint file. */
export type StrategyInput = Strategy | Blueprint | string;

const BUILT_IN = new Map([smaCross].map((each) => [each.name, each]));
const MODULE_EXTENSIONS = [".ts", ".mts", ".cts", ".js", ".mjs", ".cjs"];

/** `nodes` names the modules that define a blueprint's own nodes. A blueprint loads no other code. */
export function loadStrategy(input: StrategyInput, nodes: readonly string[] = []): Strategy {
  if (isStrategy(input)) return input;
  if (typeof input !== "string") return blueprintStrategy(input, nodes);
  const builtIn = BUILT_IN.get(input);
  if (builtIn) return { ...unaudited(builtIn), origin: input };
  const extension = extname(input).toLowerCase();
  if (extension === ".json") return { ...blueprintStrategy(readBlueprint(input), nodes), origin: resolve(input) };
  if (MODULE_EXTENSIONS.includes(extension)) return { ...moduleStrategy(input), origin: resolve(input) };
  throw new InputError(
    `there is no strategy ${input}; give a built-in (${[...BUILT_IN.keys()].join(", ")}), a .ts or .js module, or a blueprint .json`,
  );
}

function moduleStrategy(path: string): Strategy {
  const { code, exports, callsUnrewritten } = loadCode([path]);
  const exported = (exports[0] as { default?: unknown } | undefined)?.default ?? exports[0];
  if (!isStrategy(exported))
    throw new InputError(`${path} exports no strategy; write export default strategy({ ... })`);
  return { ...(callsUnrewritten ? exported : unaudited(exported)), code };
}

function blueprintStrategy(blueprint: unknown, modules: readonly string[]): Strategy {
  const loaded = modules.length > 0 ? loadCode(modules) : undefined;
  return { ...fromBlueprint(blueprint, loaded?.nodes ?? []), code: loaded?.code };
}

function readBlueprint(path: string): unknown {
  const remedy = "write it again with aura blueprint";
  return readSmallJson(path, { holding: "a blueprint", mostBytes: LIMITS.blueprintBytes, remedy });
}
