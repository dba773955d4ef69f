import { readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { relative } from "node:path";
import { InputError } from "../core/errors.js";
import { NoValue } from "../graph/streams/handles.js";
import { collectDefinitions } from "../graph/streams/user-nodes.js";
import { type LoadedCode, sha256 } from "./code.js";
import { withHooks } from "./load-hooks.js";
import { type Purpose, rewriteModules } from "./operators/modules.js";
import { userCodeError } from "./user-error.js";

const { cache } = createRequire(import.meta.url);
/** tsx compiles only the modules of this namespace. It keeps each file's output by it, so all loads share one. */
const NAMESPACE = "aura";
const SUFFIX = `?namespace=${NAMESPACE}`;
const NO_AWAIT = "a strategy cannot use await at its top level; write a static import, or read the file synchronously";

/**
 * Loads `.ts` or `.js` modules afresh through tsx. Its CommonJS hook starts in a tenth of the time of its
 * ES module hook, which needs a thread of its own; the price is that top-level await is not available.
 */
export function loadCode(paths: readonly string[], purpose: Purpose = "build"): LoadedCode {
  const modules = paths.map((path) => {
    try {
      return realpathSync(path);
    } catch {
      throw new InputError(`there is no file ${path}; check the path`);
    }
  });
  // A namespace gives scripts a cache of their own, but not JSON files.
  const evict = (): void => {
    for (const path of Object.keys(cache)) if (path.endsWith(".json") || path.endsWith(SUFFIX)) delete cache[path];
  };
  evict();
  const rewriting = rewriteModules(isLocal, purpose);
  try {
    const [exports, nodes] = collectDefinitions(() => modules.map(load));
    rewriting.checkImports();
    const files = hashFiles(modules.map((path) => cache[path + SUFFIX] ?? cache[path]));
    const code = { modules, files, hash: sha256(Object.values(files).join()) };
    return { code, exports, nodes, callsUnrewritten: rewriting.callsUnrewritten() };
  } finally {
    rewriting.stop();
    evict();
  }
}

/** Loads modules for their nodes alone. No `build` will run, so their operators stay as written, and as fast. */
export function loadNodes(paths: readonly string[]): LoadedCode {
  try {
    return loadCode(paths, "nodes");
  } catch (error) {
    // A module may use an operator at its top level, as in `const STOP = 2 * pips(10)`.
    if ((error as Error).cause instanceof NoValue) return loadCode(paths);
    throw error;
  }
}

function load(path: string): unknown {
  return withHooks(path, NAMESPACE, () => requireAfresh(path));
}

function requireAfresh(path: string): unknown {
  try {
    // A module lives as long as the one that required it, so each load has a `require` of its own.
    return createRequire(import.meta.url)(path + SUFFIX);
  } catch (error) {
    // A compile error has its message, with the file and line, on its second line.
    const compile = error instanceof Error && /^Transform failed.*\n(.*)/.exec(error.message);
    if (compile) {
      const cause = compile[1].replace(/\?[^:]*/, "").replace("ERROR: ", "");
      throw new InputError(`cannot compile ${cause.replace(/Top-level await.*/, NO_AWAIT)}`);
    }
    throw userCodeError(`cannot load ${relative(".", path)}`, error);
  }
}

function hashFiles(roots: readonly (NodeJS.Module | undefined)[]): Record<string, string> {
  const files: Record<string, string> = {};
  const pending = new Set(roots);
  for (const module of pending) {
    if (!module) continue;
    const path = module.filename.replace(/\?[^/\\]*$/, "");
    files[path] = sha256(readFileSync(path));
    for (const child of module.children) if (isLocal(child.filename)) pending.add(child);
  }
  return files;
}

function isLocal(path: string): boolean {
  return !/[/\\]node_modules[/\\]/.test(path);
}
