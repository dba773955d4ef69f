// A misspelt parameter or watched value is undefined in a script, and so false. Checking as it runs would slow every bar.

import type { AnyNode, Property } from "acorn";
import { InputError } from "../core/errors.js";
import { type AnyFunction, declares, isAnyFunction, mentionsIn } from "./operators/mentions.js";
import { calleeName, childrenOf, parseFunction, propertyName } from "./operators/syntax.js";

/** Throws if a script's text plainly reads a parameter that is not declared, or a value that is not watched. */
export function refuseUnknownNames(script: unknown, params: readonly string[], watched: readonly string[]): void {
  const nodes = new Set([parseFunction(Function.prototype.toString.call(script)) ?? []].flat());
  for (const node of nodes) for (const child of childrenOf(node)) nodes.add(child);
  const factory = [...nodes].find(isAnyFunction);
  if (factory) check(namesRead(factory, 1), params, "a parameter");
  const [onBar, other] = [...nodes].flatMap((node) =>
    node.type === "Property" && propertyName(node as Property) === "onBar" ? node.value : [],
  );
  // With several, some may be the user's own, and be given other values.
  if (!onBar || other) return;
  // The compiler wraps an arrow in a call that gives it its name.
  const written = onBar.type === "CallExpression" && calleeName(onBar.callee) === "__name" ? onBar.arguments[0] : onBar;
  if (isAnyFunction(written)) check(namesRead(written, 0), watched, "under watch");
}

function check(read: readonly (string | undefined)[], known: readonly string[], place: string): void {
  const unknown = read.find((name) => name !== undefined && !known.includes(name) && !(name in Object.prototype));
  if (unknown === undefined) return;
  throw new InputError(
    `its script reads ${unknown}, which is not ${place}; choose from ${known.join(", ") || "none"}, or give it a default, as in { ${unknown} = 0 }`,
  );
}

/** The properties that a function reads of one of its arguments, but for those that have a default. */
function namesRead(fn: AnyFunction, place: number): (string | undefined)[] {
  const param: AnyNode | undefined = fn.params[place];
  if (param?.type === "ObjectPattern") {
    const plain = param.properties.filter(
      (each) => each.type === "Property" && each.value.type !== "AssignmentPattern",
    );
    return plain.map((each) => propertyName(each as Property));
  }
  const mentions = (param?.type === "Identifier" && mentionsIn(fn)?.get(param.name)) || [];
  // Another variable of the same name could have any property.
  if (mentions.filter(declares).length > 1) return [];
  return mentions.map(({ parent }) => (parent.type === "MemberExpression" ? propertyName(parent) : undefined));
}
