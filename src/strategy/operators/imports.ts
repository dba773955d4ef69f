// An ES module that imports a name which is not exported does not load. In tsx's CommonJS the name is just undefined.

import { relative } from "node:path";
import { InputError } from "../../core/errors.js";

const LOCAL_IMPORT = /\b(import_\w+)=(?:__toESM\()?require\("(\.[^"]*)"\)/g;

/** Call it once the module has run. What it returns must wait until all have, since imports may form a circle. */
export function importCheckOf(module: NodeJS.Module, path: string, code: string): () => void {
  const imports = Array.from(code.matchAll(LOCAL_IMPORT), ([, variable, request]) => ({
    request,
    exported: Object(module.require(request)),
    names: Array.from(code.matchAll(readsOf(variable)), ([, name]) => name),
  }));
  return () => {
    for (const { request, exported, names } of imports) {
      const missing = names.find((name) => name !== "default" && !(name in exported));
      if (missing === undefined) continue;
      throw new InputError(
        `${relative(".", path)} imports ${missing}, which ${request} does not export; correct the name`,
      );
    }
  };
}

/** It leaves out the getter of a name that is only passed on, since that may be a type's. */
function readsOf(variable: string): RegExp {
  return new RegExp(String.raw`(?<!:\(\)=>)\b${variable}\.([\w$]+)`, "g");
}
