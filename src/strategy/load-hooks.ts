// What Node's CommonJS loader is taught while a user's modules load.

import { existsSync, readFileSync, realpathSync } from "node:fs";
import Module, { createRequire } from "node:module";
import { dirname, join } from "node:path";
import * as api from "./api.js";

const PACKAGE = "aura-sim";
const require = createRequire(import.meta.url);

const loader = Module as unknown as {
  _load(request: string, ...rest: unknown[]): unknown;
  _resolveFilename(request: string, parent: NodeJS.Module | undefined, ...rest: unknown[]): string;
};

/** Runs `work` with the hooks that the module at `path` needs. They touch only what is required in `namespace`. */
export function withHooks<T>(path: string, namespace: string, work: () => T): T {
  const { _load, _resolveFilename } = loader;
  // "aura-sim" means the running copy, so that a strategy loads from a folder where none is installed.
  loader._load = (request, ...rest) => (request === PACKAGE ? api : _load.call(loader, request, ...rest));
  loader._resolveFilename = (request, parent, ...rest) => {
    try {
      return _resolveFilename.call(loader, request, parent, ...rest);
    } catch (error) {
      const hidden = /^ERR_PACKAGE_(PATH_NOT_EXPORTED|IMPORT_NOT_DEFINED)$/.test(
        `${(error as { code?: string }).code}`,
      );
      const file = hidden && parent ? resolveAsImport(request, parent.paths) : undefined;
      if (file === undefined) throw error;
      return file;
    }
  };
  let unregister: (() => void) | undefined;
  try {
    unregister = registerTsx(path, namespace);
    return work();
  } finally {
    unregister?.();
    Object.assign(loader, { _load, _resolveFilename });
  }
}

/** Uses the tsconfig.json nearest to `path`. One that cannot be read, as if it extends what is not installed, counts as none. */
function registerTsx(path: string, namespace: string): () => void {
  const { register } = require("tsx/cjs/api") as typeof import("tsx/cjs/api");
  const { env } = process;
  const registerWith = (tsconfig: string): (() => void) => {
    // tsx takes the path only from this variable. Threads share the real ones, and may be loading other projects.
    process.env = { ...env, TSX_TSCONFIG_PATH: tsconfig };
    return register({ namespace });
  };
  // Given no file, tsx would use the working folder's. This one has no `compilerOptions`.
  const none = require.resolve("aura-sim/package.json");
  try {
    return registerWith(env.TSX_TSCONFIG_PATH || (nearest("tsconfig.json", path) ?? none));
  } catch {
    return registerWith(none);
  } finally {
    process.env = env;
  }
}

function nearest(name: string, below: string): string | undefined {
  const folder = dirname(below);
  if (folder === below) return undefined;
  return existsSync(join(folder, name)) ? join(folder, name) : nearest(name, folder);
}

/** The file that `import` would find, for a package that offers none to `require`. `folders` are those of packages. */
function resolveAsImport(request: string, folders: readonly string[]): string | undefined {
  const { resolve } = require("resolve.exports") as typeof import("resolve.exports");
  const name = request.split("/", request.startsWith("@") ? 2 : 1).join("/");
  const own = folders[0] && nearest("package.json", folders[0]);
  for (const path of [own, ...folders.map((folder) => join(folder, name, "package.json"))]) {
    if (!path || !existsSync(path)) continue;
    const manifest = JSON.parse(readFileSync(path, "utf8"));
    if (path === own && !name.startsWith("#") && manifest.name !== name) continue;
    // A package may be installed under another name than its own.
    const [target] = resolve({ ...manifest, name }, request) ?? [];
    const file = target && join(dirname(path), target);
    return file && existsSync(file) ? realpathSync(file) : undefined;
  }
  return undefined;
}
