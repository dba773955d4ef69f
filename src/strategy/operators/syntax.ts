import { type AnyNode, type MemberExpression, type Program, type Property, parse } from "acorn";

/** Parentheses are kept as nodes, so that nothing but an operator lies between two operands. */
export function parseScript(source: string): Program {
  return parse(source, { ecmaVersion: "latest", allowReturnOutsideFunction: true, preserveParens: true });
}

/** In the order written. */
export function childrenOf(node: AnyNode): AnyNode[] {
  const children: AnyNode[] = [];
  for (const value of Object.values(node)) {
    if (!Array.isArray(value)) {
      if (typeof value?.type === "string") children.push(value);
    } else for (const item of value) if (item) children.push(item);
  }
  return children.sort((a, b) => a.start - b.start);
}

export function unwrap(node: AnyNode): AnyNode {
  return node.type === "ParenthesizedExpression" ? unwrap(node.expression) : node;
}

export function isLiteral(node: AnyNode): boolean {
  return node.type === "Literal" || (node.type === "UnaryExpression" && isLiteral(node.argument));
}

export function isFunction({ type }: AnyNode): boolean {
  return type === "FunctionExpression" || type === "ArrowFunctionExpression";
}

export function propertyName(node: MemberExpression | Property): string | undefined {
  const key = node.type === "Property" ? node.key : node.property;
  return !node.computed && key.type === "Identifier" ? key.name : undefined;
}

/** The `f` of `f`, `module.f` and `(0, module.f)`, which is how a compiler calls an import. */
export function calleeName(wrapped: AnyNode): string | undefined {
  const node = unwrap(wrapped);
  if (node.type === "SequenceExpression") return calleeName(node.expressions[node.expressions.length - 1]);
  if (node.type === "MemberExpression") return propertyName(node);
  return node.type === "Identifier" ? node.name : undefined;
}

/** Undefined for a native function, or one that has no meaning outside its class or module. */
export function parseFunction(source: string): AnyNode | undefined {
  for (const text of [`(${source})`, `({${source}})`]) {
    try {
      return parseScript(text);
    } catch {}
  }
  return undefined;
}

/** Whether an expression is a variable, or joins it to others with `&&` or `||`. */
export function joins(wrapped: AnyNode, variable: string): boolean {
  const node = unwrap(wrapped);
  if (node.type === "LogicalExpression") return joins(node.left, variable) || joins(node.right, variable);
  return node.type === "Identifier" && node.name === variable;
}
