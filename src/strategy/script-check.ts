// A script runs on threads where `build` never has. There a variable that `build` assigns is empty, and anywhere a
// stream counts as true. Neither would throw, so both are looked for beforehand.

import { InputError } from "../core/errors.js";
import { describe, Group, isHandle } from "../graph/streams/handles.js";
import { fileIdOf, variablesOf } from "./operators/closures.js";
import { declares, mentionsIn } from "./operators/mentions.js";
import { sourceBeforeRewriting } from "./operators/modules.js";
import { runtime } from "./operators/runtime.js";
import { parseFunction, propertyName } from "./operators/syntax.js";

/** How many values are looked through, so that a large table costs little. */
const MOST_VALUES = 10_000;

/**
 * Throws if a script, or a function that it names, can reach a stream, a parameter's handle or one of `builders`.
 * Only the user's code is followed, since Node's own leads to every module that is loaded.
 */
export function refuseStreams(script: unknown, builders: readonly unknown[]): void {
  const file = fileIdOf(script);
  // Asking the inspector is slow, and a table's rows share their class.
  const known = new Map<unknown, boolean>();
  const isUsers = (fn: unknown): boolean => {
    if (typeof fn !== "function") return false;
    if (!known.has(fn)) known.set(fn, sourceBeforeRewriting(fn) !== undefined || fileIdOf(fn) === file);
    return known.get(fn) as boolean;
  };
  const reachedFrom = (value: unknown, name: string): (readonly [value: unknown, name: string])[] => {
    if (typeof value === "function") return isUsers(value) ? readBy(value) : [];
    return membersOf(value, isUsers).map((member) => [member, name]);
  };
  const names = new Map<unknown, string>([[script, "script"]]);
  for (const [value, name] of names) {
    if (isHandle(value)) {
      throw new InputError(
        `its script reads ${name}, which holds ${describe(value)}; a script sees only plain values, so return it from build under watch, and take it from onBar's argument`,
      );
    }
    if (typeof value === "function" && ("definition" in value || builders.includes(value)) && !isClass(value)) {
      throw new InputError(
        `its script uses ${name}, which works only in build; return its stream from build under watch, and take the value from onBar's argument`,
      );
    }
    for (const [each, path] of reachedFrom(value, name)) {
      if (Object(each) === each && !names.has(each) && names.size < MOST_VALUES) names.set(each, path);
    }
  }
}

function isClass(fn: unknown): boolean {
  return /^class\b/.test(Function.prototype.toString.call(fn));
}

function membersOf(value: unknown, isUsers: (fn: unknown) => boolean): unknown[] {
  if (value instanceof Map || value instanceof Set || Array.isArray(value)) return [...value.values()];
  const maker = Object.getPrototypeOf(value)?.constructor;
  if (maker && maker.name !== "Object" && !(value instanceof Group) && !isUsers(maker)) return [];
  return Object.values(Object.getOwnPropertyDescriptors(value)).map((property) => property.value);
}

/** What a function reads from outside itself, each with its name. Of `a.b` that is only `b`, unless it is a method. */
function readBy(fn: unknown): (readonly [value: unknown, name: string])[] {
  const tree = parseFunction(Function.prototype.toString.call(fn));
  const outer = [...((tree && mentionsIn(tree)) ?? [])].filter(([, mentions]) => !mentions.some(declares));
  if (outer.length === 0) return [];
  const variables = variablesOf(fn) as Record<string, unknown>;
  return outer
    .filter(([name]) => variables[name] !== runtime)
    .flatMap(([name, mentions]) =>
      mentions.map(({ parent }) => {
        const value = variables[name];
        const key = parent.type === "MemberExpression" ? propertyName(parent) : undefined;
        if (key === undefined || Object(value) !== value || !Object.hasOwn(value as object, key)) return [value, name];
        // A compiler turns an imported name into a member of its module.
        return [Reflect.get(value as object, key), name.startsWith("import_") ? key : `${name}.${key}`];
      }),
    );
}
