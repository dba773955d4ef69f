import type { AnyNode, Identifier } from "acorn";
import { calleeName, childrenOf, isFunction } from "./syntax.js";

export type AnyFunction = Extract<AnyNode, { params: unknown }>;

/** An identifier that declares, reads or assigns a variable. */
export interface Mention {
  readonly node: Identifier;
  readonly parent: AnyNode;
  /** The nearest function around it, if that is inside what was searched. */
  readonly owner: AnyNode | undefined;
}

export function isAnyFunction(node: AnyNode): node is AnyFunction {
  return isFunction(node) || node.type === "FunctionDeclaration";
}

/** By name, with no regard to scope. Undefined if `eval` or `with` could name a variable unseen. */
export function mentionsIn(root: AnyNode): Map<string, Mention[]> | undefined {
  const mentions = new Map<string, Mention[]>();
  const visit = (parent: AnyNode, owner: AnyNode | undefined): boolean => {
    if (parent.type === "WithStatement") return false;
    if (parent.type === "CallExpression" && parent.callee.type !== "MemberExpression") {
      if (calleeName(parent.callee) === "eval") return false;
    }
    return variablesIn(parent).every((node) => {
      // A class's fields are set later, as if by a function.
      if (node.type !== "Identifier")
        return visit(node, isAnyFunction(node) || node.type === "ClassBody" ? node : owner);
      if (!mentions.has(node.name)) mentions.set(node.name, []);
      mentions.get(node.name)?.push({ node, parent, owner });
      return true;
    });
  };
  return visit(root, undefined) ? mentions : undefined;
}

/** The children, less the names of properties. What a pattern binds counts as a child of the pattern. */
function variablesIn(node: AnyNode): AnyNode[] {
  if (node.type === "MemberExpression" && !node.computed) return [node.object];
  if (node.type === "Property" && !node.computed) return [node.value];
  return node.type === "ObjectPattern" ? node.properties.flatMap(variablesIn) : childrenOf(node);
}

export function declares({ node, parent }: Mention): boolean {
  if (parent.type === "VariableDeclarator") return parent.id === node;
  if (parent.type === "AssignmentPattern") return parent.left === node;
  if (isAnyFunction(parent)) return parent.body !== node;
  return ["ObjectPattern", "ArrayPattern", "RestElement", "CatchClause"].includes(parent.type);
}
