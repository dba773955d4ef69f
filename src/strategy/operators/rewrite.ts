import type {
  AnyNode,
  AssignmentExpression,
  CallExpression,
  ConditionalExpression,
  Function as FunctionNode,
  LogicalExpression,
  MemberExpression,
  NewExpression,
  Program,
} from "acorn";
import { Emitter, type Part } from "./emitter.js";
import type { Output } from "./output.js";
import { COUNTING, PRESENCE } from "./runtime.js";
import { calleeName, childrenOf, isFunction, isLiteral, joins, parseScript, propertyName, unwrap } from "./syntax.js";
import { Temporaries } from "./temporaries.js";

/** The others, such as `<<` and `++`, turn their operands into numbers, which a stream refuses by itself. */
const BINARY = new Set(["+", "-", "*", "/", "%", "**", "<", "<=", ">", ">=", "==", "===", "!=", "!=="]);
const UNARY: Record<string, string> = { "-": "neg", "+": "plus", "!": "!" };
const KEYWORDS = {
  IfStatement: "if",
  WhileStatement: "while",
  DoWhileStatement: "while",
  ForStatement: "for",
  SwitchStatement: "switch",
  SwitchCase: "switch",
};
const BUILT_IN = /^(Math\.\w+|Number\.is\w+|Number|Boolean|isNaN|Object\.is)$/;
const SEARCHES = new Set(["every", "some", "filter", "find", "findIndex", "findLast", "findLastIndex"]);
const LOOKUPS = new Set(["includes", "indexOf", "lastIndexOf", "has", "get"]);
/** The callback in each declaration that sees only plain values, bar after bar. */
const PLAIN_CALLBACKS = new Map([
  ["defineNode", "create"],
  ["strategy", "script"],
]);

/** In place of a count of temporaries: a parameter's default cannot see those of the body. */
const IN_PARAMETERS = -1;

export interface RewriteOptions {
  /** The variable through which the code reaches its `Runtime`. */
  readonly runtime: string;
  /** An expression to declare that variable with, unless it is in scope already. */
  readonly from?: string;
  /** Also passes each callee through the runtime, so that an audit can follow calls. */
  readonly calls?: boolean;
}

/**
 * Makes a script's operators check for streams and parameters:
 * `a + b` becomes `isHandle(a) || isHandle(b) ? apply("+", a, b) : a + b`.
 * The plain operator stays at its own site, so V8 still specialises it. Throws a SyntaxError if it is no script.
 */
export function rewrite(source: string, options: RewriteOptions): Output {
  const rewriter = new Rewriter(source, options);
  rewriter.program(parseScript(source));
  return rewriter.emit.out;
}

class Rewriter {
  readonly emit: Emitter;
  private readonly runtime: string;
  /** Those of the function being written. */
  private temps: Temporaries;
  private readonly untouched = new Set<AnyNode>();
  /** What only has its length read. */
  private readonly counted = new Set<AnyNode>();

  constructor(
    private readonly source: string,
    private readonly options: RewriteOptions,
  ) {
    this.emit = new Emitter(source, (node) => this.visit(node));
    this.runtime = options.runtime;
    this.temps = new Temporaries(this.runtime);
  }

  program({ body }: Program): void {
    const statements = body.filter((statement) => !("directive" in statement));
    const start = statements[0]?.start ?? this.source.length;
    this.emit.out.copy(0, start);
    if (this.options.from) this.emit.out.insert(`\n;const ${this.runtime}=${this.options.from};`, start);
    this.emit.copyAround(start, this.source.length, statements);
    this.emit.out.insert(`\n${this.temps.declaration()}`, start);
  }

  private visit(node: AnyNode): void {
    const { live } = this.temps;
    if (this.untouched.has(node)) this.emit.out.copy(node.start, node.end);
    else if (live === IN_PARAMETERS && node.type.endsWith("Expression") && !isFunction(node)) this.inOwnFunction(node);
    else this.dispatch(node);
    this.temps.live = live;
  }

  private dispatch(node: AnyNode): unknown {
    switch (node.type) {
      case "FunctionDeclaration":
      case "FunctionExpression":
      case "ArrowFunctionExpression":
        return this.emit.out.noteFunction(node.start, node.end, () => this.function(node));
      case "Property":
      case "MethodDefinition": {
        // A method's source starts at its key, which a shorthand property shares with its value.
        if (node.type === "Property" && node.shorthand) return this.visit(node.value);
        if (node.type === "Property" && !node.method) break;
        const start = node.type === "MethodDefinition" && node.static ? node.key.start : node.start;
        this.emit.out.copy(node.start, start);
        return this.emit.out.noteFunction(start, node.end, () =>
          this.emit.copyAround(start, node.end, childrenOf(node)),
        );
      }
      case "PropertyDefinition":
        return this.emit.copy(node, (child) => (child === node.value ? this.inOwnFunction(child) : this.visit(child)));
      case "StaticBlock":
        return this.block(node);
      case "ExpressionStatement":
        // The 0 keeps a leading parenthesis from continuing a line that has no semicolon.
        return "directive" in node
          ? this.emit.copy(node)
          : this.emit.write(node, " 0,", this.discarded(node.expression), ";");
      case "IfStatement":
      case "WhileStatement":
      case "DoWhileStatement":
      case "ForStatement":
      case "SwitchCase":
      case "SwitchStatement": {
        const test = node.type === "SwitchStatement" ? node.discriminant : node.test;
        return this.emit.copy(node, (child) =>
          child === test ? this.test(child, KEYWORDS[node.type]) : this.visit(child),
        );
      }
      case "UnaryExpression": {
        if (!(node.operator in UNARY) || isLiteral(node.argument)) break;
        const a = this.temp();
        const result = this.guarded(UNARY[node.operator], [a], `${node.operator}${a}`);
        return this.emit.write(node, `(${a}=`, node.argument, `,${result})`);
      }
      case "BinaryExpression":
        if (!BINARY.has(node.operator) || (isLiteral(node.left) && isLiteral(node.right))) break;
        return this.binary(node, node.operator, node.left, node.right);
      case "LogicalExpression":
        if (node.operator === "??") break;
        return this.logical(node, node.operator, node.left, node.right);
      case "ConditionalExpression":
        // `a ? a && b : b` can only mean to ask whether there is an `a`.
        if (node.test.type !== "Identifier" || !joins(node.consequent, node.test.name)) return this.conditional(node);
        return this.emit.copy(node, (child) => (child === node.test ? this.test(child, PRESENCE) : this.visit(child)));
      case "AssignmentExpression":
        return this.assignment(node);
      case "CallExpression":
        return this.call(node);
      case "MemberExpression": {
        const key = propertyName(node);
        if (key === "length") this.counted.add(unwrap(node.object));
        if (!this.options.calls || !key || node.object.type === "Super" || this.emit.text(node).includes("?.")) break;
        return this.emit.write(node, ` ${this.runtime}.owner(`, node.object, `,"${key}").${key}`);
      }
      case "NewExpression":
        return this.isSizedArray(node) ? this.builtIn(node, "Array") : this.making(node, node.callee);
      case "ClassDeclaration":
      case "ClassExpression":
        return this.emit.out.noteFunction(node.start, node.end, () => this.making(node, node.superClass));
    }
    return this.emit.copy(node);
  }

  /** A node that runs the constructor `made`, which an audit must follow. */
  private making(node: AnyNode, made: AnyNode | null | undefined): void {
    this.emit.copy(node, (child) =>
      child === made && this.options.calls
        ? this.emit.write(child, `(${this.runtime}.copyOf(`, child, "))")
        : this.visit(child),
    );
  }

  private isSizedArray({ callee, arguments: args }: CallExpression | NewExpression): boolean {
    return this.emit.text(callee) === "Array" && args.length === 1 && args[0].type !== "SpreadElement";
  }

  private binary(node: AnyNode, operator: string, left: Part, right: AnyNode): void {
    const [a, b] = [this.temp(), this.temp()];
    const unknown = [left, right].flatMap((part, i) => (typeof part === "object" && isLiteral(part) ? [] : [a, b][i]));
    const result = this.guarded(operator, [a, b], `${a}${operator}${b}`, unknown);
    this.emit.write(node, `(${a}=`, left, `,${b}=`, right, `,${result})`);
  }

  /** `store` is the start of an assignment, which happens only if the right side is evaluated. */
  private logical(node: AnyNode, operator: string, left: Part, right: AnyNode, store = ""): void {
    const [a, b, handle] = [this.temp(), this.temp(), this.temp()];
    const evaluatesRight = `${handle}||${operator === "&&" ? a : `!${a}`}`;
    const result = `${handle}?${this.runtime}.apply("${operator}",${a},${b}):${b}`;
    const test = `,${handle}=${this.isHandle(a)},${evaluatesRight}?${store}(${b}=`;
    this.emit.write(node, `(${a}=`, left, test, right, `,${result}):${a})`);
  }

  /** A handle evaluates both branches, and a plain value only its own. */
  private conditional(node: ConditionalExpression): void {
    const [test, yes, no, handle] = [this.temp(), this.temp(), this.temp(), this.temp()];
    this.emit.write(
      node,
      ...[`(${test}=`, node.test, `,${handle}=${this.isHandle(test)},`],
      ...[`(${handle}||${test})&&(${yes}=`, node.consequent, `,!${handle})?${yes}:`],
      ...[`(${no}=`, node.alternate, `,${handle}?${this.runtime}.apply("?",${test},${yes},${no}):${no}))`],
    );
  }

  private assignment(node: AssignmentExpression): void {
    const operator = node.operator.slice(0, -1);
    const isLogical = operator === "&&" || operator === "||";
    const left = unwrap(node.left);
    if (!(isLogical || BINARY.has(operator)) || left.type === "CallExpression") {
      this.emit.copy(node);
      return;
    }
    // The object and the key are evaluated once, though the place is both read and written.
    const setup: Part[] = [];
    const inTemp = (part: AnyNode): string => {
      if (part.type === "Super") return "super";
      const temp = this.temp();
      setup.push(`${temp}=(`, part, "),");
      return temp;
    };
    const place =
      left.type === "MemberExpression"
        ? inTemp(left.object) + (left.computed ? `[${inTemp(left.property)}]` : `.${this.emit.text(left.property)}`)
        : this.emit.text(left);
    this.emit.write(node, "(", ...setup);
    if (isLogical) this.logical(node, operator, place, node.right, `${place}=`);
    else this.emit.write(node, `${place}=`, () => this.binary(node, operator, place, node.right));
    this.emit.write(node, ")");
  }

  private call(node: CallExpression): void {
    const { callee, arguments: args } = node;
    this.notePlainCallback(node);
    const name = this.emit.text(callee);
    if ((BUILT_IN.test(name) || this.isSizedArray(node)) && !node.optional && args.length > 0) {
      this.builtIn(node, name);
      return;
    }
    const method = callee.type === "MemberExpression" ? propertyName(callee) : undefined;
    const isPlainCall = !node.optional && !/\?\.|^super\b/.test(name);
    if (LOOKUPS.has(method as string) && isPlainCall && args.length === 1 && args[0].type !== "SpreadElement") {
      this.lookup(node, (callee as MemberExpression).object, method as string);
      return;
    }
    const search = this.counted.has(node) ? COUNTING : method;
    this.emit.copy(node, (child) => {
      if (child === callee && this.options.calls) this.callee(node);
      else if (child === args[0] && SEARCHES.has(method as string) && child.type !== "SpreadElement") {
        this.emit.write(child, `${this.runtime}.predicate("${search}",`, child, ")");
      } else this.visit(child);
    });
  }

  /** A stream is never found among numbers, which would be a plain false. */
  private lookup(node: CallExpression, collection: AnyNode, method: string): void {
    const [owner, key] = [this.temp(), this.temp()];
    const callee = this.options.calls ? `${this.runtime}.method(${owner},"${method}")` : `${owner}.${method}`;
    const check = `${this.isHandle(key)}&&${this.runtime}.checkLookup("${method}",${owner},${key})`;
    this.emit.write(node, `(${owner}=`, collection, `,${key}=`, node.arguments[0], `,${check},${callee}(${key}))`);
  }

  private builtIn(node: CallExpression | NewExpression, name: string): void {
    const args = node.arguments;
    if (args.some((arg) => arg.type === "SpreadElement")) {
      const all = this.temp();
      const result = `${all}.some(${this.runtime}.isHandle)?${this.runtime}.apply("${name}",...${all}):${name}(...${all})`;
      this.emit.write(node, `(${all}=[`, ...args.flatMap((arg) => [arg, ","]), `],${result})`);
      return;
    }
    const temps = args.map(() => this.temp());
    const result = this.guarded(name, temps, `${name}(${temps})`);
    this.emit.write(node, "(", ...args.flatMap((arg, i) => [`${temps[i]}=`, arg, ","]), `${result})`);
  }

  private callee(call: CallExpression): void {
    const node = unwrap(call.callee);
    const member = node.type === "MemberExpression" ? node : undefined;
    // These stay within their class, which is rewritten as a whole.
    if ((member?.object ?? node).type === "Super" || member?.property.type === "PrivateIdentifier") {
      this.visit(call.callee);
      return;
    }
    // Taking an optional chain apart ends its short circuit, so the call resumes it.
    const end = !call.optional && this.emit.text(node).includes("?.") ? "))?." : "))";
    if (!member) this.emit.write(node, ` ${this.runtime}.callee((`, node, end);
    else {
      const key = member.computed ? member.property : `"${propertyName(member)}"`;
      this.emit.write(node, ` ${this.runtime}.method(`, member.object, ",(", key, end);
    }
  }

  private notePlainCallback({ callee, arguments: [spec] }: CallExpression): void {
    const key = PLAIN_CALLBACKS.get(calleeName(callee) as string);
    if (key === undefined || spec?.type !== "ObjectExpression") return;
    for (const property of spec.properties) {
      if (property.type === "Property" && propertyName(property) === key) this.untouched.add(property);
    }
  }

  /** An expression whose value is thrown away. `a && b();` is an `if`, and a stream cannot decide it. */
  private discarded(wrapped: AnyNode): Part {
    const node = unwrap(wrapped);
    const isBranch =
      node.type === "ConditionalExpression" || (node.type === "LogicalExpression" && node.operator !== "??");
    if (!isBranch) return wrapped;
    const test = (node as ConditionalExpression).test ?? (node as LogicalExpression).left;
    const each = (child: AnyNode): void =>
      child === test ? this.test(child, "if") : this.emit.write(child, this.discarded(child));
    return () => this.emit.write(node, "(", () => this.emit.copy(node, each), ")");
  }

  private test(node: AnyNode, keyword: string): void {
    const value = this.temp();
    this.emit.write(node, `(${value}=(`, node, `),${this.guarded(keyword, [value], value)})`);
    this.temps.live--;
  }

  private function(node: FunctionNode & AnyNode): void {
    const outer = this.temps;
    this.temps = new Temporaries(this.runtime);
    this.temps.live = IN_PARAMETERS;
    this.emit.copy(node, (child) => {
      if (child !== node.body) this.visit(child);
      else if (child.type === "BlockStatement") this.block(child);
      else this.returning(child);
    });
    this.temps = outer;
  }

  /** Temporaries are declared last, with `var`, when their number is known. */
  private block(node: AnyNode): void {
    this.scoped(() => {
      this.emit.copyAround(node.start, node.end - 1, childrenOf(node));
      this.emit.write(node, `${this.temps.declaration()}}`);
    });
  }

  /** An expression outside any function body, in a function of its own that holds its temporaries. */
  private inOwnFunction(node: AnyNode): void {
    if (isLiteral(node) || isFunction(node)) this.visit(node);
    else this.emit.write(node, "(()=>", () => this.returning(node), ")()");
  }

  private returning(node: AnyNode): void {
    this.scoped(() => {
      this.emit.write(node, "{return(", node);
      this.emit.write(node, `)${this.temps.declaration()}}`);
    });
  }

  private scoped(work: () => void): void {
    const outer = this.temps;
    this.temps = new Temporaries(this.runtime);
    work();
    this.temps = outer;
  }

  private temp(): string {
    return this.temps.allocate();
  }

  /** V8 folds the `typeof` away where it knows that the value is a number. */
  private isHandle(temp: string): string {
    return `typeof ${temp}=="object"&&${this.runtime}.isHandle(${temp})`;
  }

  private guarded(operator: string, operands: string[], plain: string, unknown = operands): string {
    const test = unknown.map((temp) => this.isHandle(temp)).join("||");
    return `${test}?${this.runtime}.apply("${operator}",${operands}):${plain}`;
  }
}
