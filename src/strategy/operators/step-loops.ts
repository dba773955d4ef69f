// V8 keeps a local variable in a register, but loads, checks and unboxes a closure's at every use. So beside the
// `eval` that a `create` returns, this writes a `StepLoop`: the same body in a loop, with the variables that no other
// function can see copied into locals before it and back after it.

import type { AnyNode, ObjectExpression, Property } from "acorn";
import { type StepLoop, setStepLoop } from "../../core/step-loops.js";
import { type AnyFunction, isAnyFunction, type Mention, mentionsIn } from "./mentions.js";
import { type Insertion, type Output, withInsertions } from "./output.js";
import { childrenOf, parseScript, propertyName, unwrap } from "./syntax.js";

/** Starts each name that is added. */
const OWN = "$aura";
const RUNTIME = `${OWN}Loops`;

/** What the added code calls. */
export const loopRuntime = {
  attach<T extends { eval: (argument: unknown) => void }>(instance: T, loop: StepLoop<unknown>): T {
    setStepLoop(instance.eval, loop);
    return instance;
  },
  same: (value: unknown): unknown => value,
};

/** `runtime` is an expression for `loopRuntime` at the top of the module. Throws a SyntaxError if it is no script. */
export function addStepLoops(source: string, runtime: string): Output {
  const program = parseScript(source);
  const insertions = source.includes(OWN) ? [] : insertionsIn(program, source);
  const start = program.body.find((statement) => !("directive" in statement))?.start ?? 0;
  return withInsertions(source, insertions.length > 0 ? [[start, `;const ${RUNTIME}=${runtime};`], ...insertions] : []);
}

function insertionsIn(node: AnyNode, source: string): Insertion[] {
  const nested = childrenOf(node).flatMap((child) => insertionsIn(child, source));
  const maker = node.type === "Property" && propertyName(node as Property) === "create" && plainFunction(node.value);
  const instance = maker && returnedObject(maker);
  const step = instance && methodOf(instance, "eval");
  const loop = step && canRepeat(step) && loopSource(maker, step, source);
  if (!loop) return nested;
  return [[instance.start, ` ${RUNTIME}.attach(`], ...nested, [instance.end, `,${loop})`]];
}

/** Sees through the call with which a compiler names a function, `__name(f, "f")`. */
function plainFunction(wrapped: AnyNode): AnyFunction | undefined {
  const node = unwrap(wrapped);
  if (node.type === "CallExpression" && node.callee.type === "Identifier" && node.callee.name === "__name") {
    return plainFunction(node.arguments[0]);
  }
  return isAnyFunction(node) && !node.async && !node.generator ? node : undefined;
}

/** The literal that a function ends by returning. No variable holds it, so its step cannot be called from within. */
function returnedObject({ body }: AnyFunction): ObjectExpression | undefined {
  const last = body.type === "BlockStatement" ? body.body.at(-1) : body;
  const value = last?.type === "ReturnStatement" ? last.argument : last;
  const node = value && unwrap(value);
  return node?.type === "ObjectExpression" ? node : undefined;
}

function methodOf({ properties }: ObjectExpression, name: string): AnyFunction | undefined {
  // What is spread or computed might replace it.
  const named = properties.flatMap((property) =>
    property.type === "Property" && !property.computed ? [property] : [],
  );
  if (named.length < properties.length || named.some(({ key }) => key.type !== "Identifier")) return undefined;
  const method = named.findLast((property) => propertyName(property) === name);
  return method?.kind === "init" ? plainFunction(method.value) : undefined;
}

/** Whether the body means the same in a loop as in a call of its own. */
function canRepeat(step: AnyFunction): boolean {
  const repeats = (node: AnyNode): boolean =>
    !["ThisExpression", "Super", "MetaProperty", "FunctionDeclaration"].includes(node.type) &&
    !(node.type === "Identifier" && node.name === "arguments") &&
    !(node.type === "VariableDeclaration" && node.kind === "var") &&
    !("directive" in node) &&
    childrenOf(node).every(repeats);
  return !step.id && step.params.length === 1 && step.params.every(repeats) && repeats(step.body);
}

function loopSource(maker: AnyFunction, step: AnyFunction, source: string): string | undefined {
  const mentions = mentionsIn(maker);
  if (!mentions || step.params[0].type === "RestElement" || step.params[0].type === "AssignmentPattern")
    return undefined;
  const within = ({ owner }: Mention): boolean => owner === step;
  const locals = declarationsOf(maker).filter(({ name, constant }) => {
    const uses = mentions.get(name) ?? [];
    return uses.some(within) && (constant || uses.every((use) => within(use) || use.owner === undefined));
  });
  const each = (write: (name: string, constant: boolean) => string): string =>
    locals.map(({ name, constant }) => write(name, constant)).join("");
  // V8 drops the branch that has never run, and so learns which locals are numbers.
  const typed = (name: string): string => `typeof ${name}==="number"?${name}*1:${RUNTIME}.same(${name})`;
  const parameter = source.slice(step.params[0].start, step.params[0].end);
  return [
    `(${OWN}Argument,${OWN}Next)=>{`,
    each((name) => `let ${OWN}_${name}=${typed(name)};`),
    `{${each((name, constant) => `${constant ? "const" : "let"} ${name}=${OWN}_${name};`)}`,
    `while(${OWN}Next()){let ${parameter}=${OWN}Argument;${OWN}Step:{${bodySource(step.body, source)}}}`,
    `${each((name, constant) => (constant ? "" : `${OWN}_${name}=${name};`))}}`,
    each((name, constant) => (constant ? "" : `${name}=${OWN}_${name};`)),
    "}",
  ].join("");
}

/** A function's parameters, and the `let` and `const` at the top of its body, less what they destructure. */
function declarationsOf({ params, body }: AnyFunction): { name: string; constant: boolean }[] {
  const named = (id: AnyNode, constant: boolean) => (id.type === "Identifier" ? [{ name: id.name, constant }] : []);
  const declared = (body.type === "BlockStatement" ? body.body : []).flatMap((statement) =>
    statement.type === "VariableDeclaration" && statement.kind !== "var"
      ? statement.declarations.flatMap(({ id }) => named(id, statement.kind !== "let"))
      : [],
  );
  return [...params.flatMap((param) => named(param, false)), ...declared];
}

/** The step's body, in which a `return` ends one turn of the loop. */
function bodySource(body: AnyNode, source: string): string {
  if (body.type !== "BlockStatement") return `(${source.slice(body.start, body.end)})`;
  let text = "";
  let copied = body.start;
  const visit = (node: AnyNode): void => {
    if (node.type === "ReturnStatement") {
      const value = node.argument ? `(${source.slice(node.argument.start, node.argument.end)});` : "";
      text += `${source.slice(copied, node.start)}{${value}break ${OWN}Step}`;
      copied = node.end;
    } else if (!isAnyFunction(node)) childrenOf(node).forEach(visit);
  };
  visit(body);
  return text + source.slice(copied, body.end);
}
