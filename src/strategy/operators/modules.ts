import Module, { SourceMap } from "node:module";
import { boxVariables } from "./boxes.js";
import { importCheckOf } from "./imports.js";
import type { Output } from "./output.js";
import { rewrite } from "./rewrite.js";
import { runtime } from "./runtime.js";
import { addStepLoops, loopRuntime } from "./step-loops.js";

const SOURCE_MAP = /\n\/\/# sourceMappingURL=data:application\/json;base64,(\S+)\s*$/;
const FROM_ES_MODULE = /^__filename=.*\n.*\b__toCommonJS=/;
/** It shares the first line with tsx's own code, so no place in the user's code moves. */
const STRICT = '"use strict";';
const RUNTIME = "$aura";
const LOOPS = "$auraLoops";

interface Rewritten {
  readonly output: Output;
  /** From tsx's output, which is what gets rewritten, to the user's file. In base64. */
  readonly map: string | undefined;
}

export interface Rewriting {
  /** Whether a module so far could call code that was not rewritten. */
  callsUnrewritten(): boolean;
  /** Throws if a module so far imports a name that its local import lacks. */
  checkImports(): void;
  stop(): void;
}

/** Any `require` but of Aura or at the start of a relative path, and code that is global or made from text. */
const UNREWRITTEN_CODE = /\brequire\b(?!\(["'](aura-sim["']|\.))|createRequire|\b(eval|Function)\(|\bglobal(This)?\./;
const RELATIVE_REQUIRE = /\brequire\(["']\.[^)]*/g;

/** What a module is loaded for: its `build`, which needs operators on streams, or its nodes, which need speed. */
export type Purpose = "build" | "nodes";

const REWRITES: Record<Purpose, (source: string) => Output> = {
  build: (source) => rewrite(source, { runtime: RUNTIME, from: `arguments[2].${RUNTIME}` }),
  nodes: (source) => boxVariables(addStepLoops(source, `arguments[2].${LOOPS}`)),
};

/** Every version of each file, the latest last: a strategy that was loaded earlier may still be in use. */
const rewritten = new Map<string, Map<string, Rewritten>>();

/** Rewrites the modules that `wanted` picks, as Node compiles them. */
export function rewriteModules(wanted: (path: string) => boolean, purpose: Purpose): Rewriting {
  const prototype = Module.prototype as unknown as {
    _compile(code: string, path: string, ...rest: unknown[]): unknown;
  };
  const compile = prototype._compile;
  let callsUnrewritten = false;
  const importChecks: (() => void)[] = [];
  prototype._compile = function (code, path, ...rest) {
    if (!wanted(path)) return compile.call(this, code, path, ...rest);
    Object.defineProperty(this, RUNTIME, { value: runtime });
    Object.defineProperty(this, LOOPS, { value: loopRuntime });
    const result = rewriteModule(code, path, purpose);
    // An ES module is strict, and tsx's CommonJS is not: setting what a frozen object lacks would do nothing.
    const value = compile.call(this, FROM_ES_MODULE.test(code) ? STRICT + result : result, path, ...rest);
    const module = this as unknown as Module;
    importChecks.push(importCheckOf(module, path, code));
    // A module that is required only later, as from inside `build`, is not rewritten.
    const requiresLater = new Set(code.match(RELATIVE_REQUIRE)).size > module.children.length;
    const requiresOthers = module.children.some(({ filename }) => !wanted(filename));
    callsUnrewritten ||= result === code || requiresLater || requiresOthers || UNREWRITTEN_CODE.test(result);
    return value;
  };
  return {
    callsUnrewritten: () => callsUnrewritten,
    checkImports() {
      for (const check of importChecks) check();
    },
    stop() {
      prototype._compile = compile;
    },
  };
}

function rewriteModule(code: string, path: string, purpose: Purpose): string {
  const versions = rewritten.get(path) ?? new Map<string, Rewritten>();
  const map = SOURCE_MAP.exec(code);
  try {
    const source = code.slice(0, map?.index);
    const version = `${purpose} ${source}`;
    const output = versions.get(version)?.output ?? REWRITES[purpose](source);
    versions.delete(version);
    rewritten.set(path, versions.set(version, { output, map: map?.[1] }));
    return output.code;
  } catch (error) {
    // Node has the better message for it.
    if (error instanceof SyntaxError) return code;
    throw error;
  }
}

/** A function's text before its operators were rewritten; undefined if it is not from a rewritten module. */
export function sourceBeforeRewriting(fn: unknown): string | undefined {
  const text = Function.prototype.toString.call(fn);
  for (const versions of rewritten.values()) {
    for (const { output } of versions.values()) {
      const source = output.functionSource(text);
      if (source !== undefined) return source;
    }
  }
  return undefined;
}

/** The line of the user's file for a frame of a stack trace. */
export function lineInFile(path: string, line: number, column: number): number {
  const latest = [...(rewritten.get(path)?.values() ?? [])].at(-1);
  if (!latest) return line;
  const place = latest.output.origin(line - 1, column - 1);
  if (latest.map === undefined) return place[0] + 1;
  const entry = new SourceMap(JSON.parse(Buffer.from(latest.map, "base64").toString())).findEntry(...place);
  return "originalLine" in entry ? entry.originalLine + 1 : line;
}
