import type { Runtime, Session } from "node:inspector";
import { createRequire } from "node:module";
import { runInThisContext } from "node:vm";

const KEY = "aura.closure";

/** A copy of the variables that a function closes over. */
export function variablesOf(fn: unknown): object {
  const scopes = Array.from(internalSlotsOf(fn)["[[Scopes]]"] as { object: object }[], (scope) => scope.object);
  const variables = Object.create(null);
  // They come innermost first, and end with the global object.
  for (const scope of scopes.slice(0, -1).reverse()) {
    for (const name of Object.getOwnPropertyNames(scope)) {
      try {
        variables[name] = Reflect.get(scope, name);
      } catch {
        // It has yet to be initialised. Node 20 gives undefined for that, and Node 24 throws.
        variables[name] = undefined;
      }
    }
  }
  return variables;
}

/** Equal for functions of one file, and undefined for a native one. */
export function fileIdOf(fn: unknown): string | undefined {
  return (internalSlotsOf(fn)["[[FunctionLocation]]"] as { scriptId: string } | undefined)?.scriptId;
}

/** What `bind` made this function from: the function, its `this` and its first arguments. */
export function bindingOf(fn: unknown): [target: unknown, self: unknown, args: unknown[]] {
  const slots = internalSlotsOf(fn);
  return [slots["[[TargetFunction]]"], slots["[[BoundThis]]"], slots["[[BoundArgs]]"] as unknown[]];
}

/** A function's internal slots. Only V8's inspector can see them; a session with its own thread opens no port. */
function internalSlotsOf(fn: unknown): Record<string, unknown> {
  const inspector = createRequire(import.meta.url)("node:inspector") as typeof import("node:inspector");
  const session = new inspector.Session();
  // The inspector evaluates in the main context, which is not this module's under some test runners.
  const global = runInThisContext("globalThis");
  const slots = {};
  global[Symbol.for(KEY)] = { fn, slots };
  session.connect();
  try {
    const exchange = `globalThis[Symbol.for("${KEY}")]`;
    const { objectId } = postSync<Runtime.EvaluateReturnType>(session, "evaluate", {
      expression: `${exchange}.fn`,
    }).result;
    const own = postSync<Runtime.GetPropertiesReturnType>(session, "getProperties", { objectId, ownProperties: true });
    for (const { name, value } of own.internalProperties ?? []) {
      postSync(session, "callFunctionOn", {
        objectId,
        functionDeclaration: `(name, value) => { ${exchange}.slots[name] = value; }`,
        arguments: [{ value: name }, value?.objectId ? { objectId: value.objectId } : { value: value?.value }],
      });
    }
    return slots;
  } finally {
    session.disconnect();
    delete global[Symbol.for(KEY)];
  }
}

/** A session with its own thread calls back before `post` returns. */
function postSync<T>(session: Session, method: string, params: object): T {
  let answer: { error: Error | null; result: unknown } | undefined;
  session.post(`Runtime.${method}`, params, (error, result) => {
    answer = { error, result };
  });
  if (!answer || answer.error) throw answer?.error ?? new Error("the inspector did not answer");
  return answer.result as T;
}
