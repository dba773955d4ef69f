import { InputError, messageOf } from "../../core/errors.js";
import { definitionOf } from "../../graph/streams/define.js";
import { describe, isHandle } from "../../graph/streams/handles.js";
import { bindingOf, variablesOf } from "./closures.js";
import { sourceBeforeRewriting } from "./modules.js";
import { rewrite } from "./rewrite.js";
import { isIdentityTest, PRESENCE, predicate, type Runtime, runtime } from "./runtime.js";

type Callable = (...args: unknown[]) => unknown;

const RUNTIME = "$audit";
const BASE = "_auditedBase";
/** Tests of truth or identity. Unlike arithmetic, they call no method in which a stream could throw. */
const TRUTHINESS_TESTS = /&&|\|\||[!?]|==|\b(if|while|for|switch|Boolean|every|some|filter|find\w*|is[A-Z]\w+)\b/;
const REMEDY =
  "operators work only in a strategy file that Aura loads, and in its local imports. " +
  "Pass the file's path in place of the object, or write and, or, not, select and eq";

/**
 * Calls `build`, and throws if code that Aura did not rewrite treats a stream as true. JavaScript gives no sign of
 * that, so a copy of `build` is run too, whose operators check for streams. So is a copy of each function it calls,
 * except for those in `own`, which are Aura's.
 */
export function callAudited<T>(
  build: (...args: never[]) => T,
  self: unknown,
  args: unknown[],
  own: readonly unknown[],
): T {
  // The copy runs first: a memoised helper would otherwise return its cached result without running its operators.
  let audit = new Audit(build, self, args, own);
  const result = Reflect.apply(build, self, args);
  // Copies do not share outer variables, so one may have missed what another set. The original has set them by now.
  if (audit.failure && !audit.finding) audit = new Audit(build, self, args, own);
  const finding = audit.finding ?? audit.failure;
  if (finding) throw new InputError(`${finding}; ${REMEDY}`);
  return result;
}

class Audit {
  /** Kept here as well as thrown, since the audited code may catch. */
  finding: string | undefined;
  /** Why the copy did not finish, if any of its code could have lost a condition. */
  failure: string | undefined;
  private mayDropCondition = false;
  private readonly copies = new Map<unknown, Callable>();
  private readonly own: Set<unknown>;

  constructor(build: unknown, self: unknown, args: unknown[], own: readonly unknown[]) {
    this.own = new Set(own);
    try {
      this.wrap(build, self)(...args);
    } catch (error) {
      if (this.mayDropCondition) this.failure = `its operators cannot be checked (${messageOf(error)})`;
    }
  }

  /** Calls the copy of `fn`. Built-ins such as `map` and `call` cannot be copied, so they are handed copies. */
  private wrap(fn: unknown, self?: unknown): Callable {
    return (...args) => {
      const copy = this.copyOf(fn) as Callable;
      if (copy !== fn || !(isNative(fn) || this.own.has(fn))) return copy.apply(self, args);
      return copy.apply(
        this.copyOf(self),
        args.map((arg) => this.copyOf(arg)),
      );
    };
  }

  /** Returns `self`, having audited the getter that reading `key` is about to run. */
  private owner(self: unknown, key: string): unknown {
    for (let holder = Object(self); holder; holder = Object.getPrototypeOf(holder)) {
      const get = Object.getOwnPropertyDescriptor(holder, key)?.get;
      // Compilers make a getter of each export, which only returns a variable.
      const body = get && String(get).slice(String(get).indexOf(")"));
      if (body && (TRUTHINESS_TESTS.test(body) || body.includes("("))) this.wrap(get, self)();
    }
    return self;
  }

  private copyOf(fn: unknown): unknown {
    if (typeof fn !== "function" || this.own.has(fn) || definitionOf(fn)) return fn;
    if (isNative(fn)) {
      if (!fn.name.startsWith("bound ")) return fn;
      const [target, self, first] = bindingOf(fn);
      return (...args: unknown[]) => this.wrap(target, self)(...first, ...args);
    }
    const text = Function.prototype.toString.call(fn);
    if (text.includes(RUNTIME)) return fn;
    if (!this.copies.has(fn)) this.copies.set(fn, this.compile(fn as Callable, text));
    return this.copies.get(fn);
  }

  private compile(fn: Callable, text: string): Callable {
    const before = sourceBeforeRewriting(fn);
    const source = before ?? text;
    const name = fn.name || "a function";
    const mayDropCondition = before === undefined && TRUTHINESS_TESTS.test(source);
    const hooks = {
      ...runtime,
      predicate: this.predicate.bind(this),
      ...(before === undefined && this.refusingRuntime(name)),
      copyOf: (made: unknown) => this.copyOf(made),
      owner: (self: unknown, key: string) => this.owner(self, key),
      callee: (callee: unknown) => callee && this.wrap(callee),
      method: (self: Record<string, unknown> | undefined, key: string) => self?.[key] && this.wrap(self[key], self),
    };
    // A method's or a getter's source, `build(a) { ... }`, parses only inside an object.
    // A class need not close over the one that it extends.
    const alone = source.replace(/^(class(?: \w+)? extends )[\w$.]+(?=\s*\{)/, `$1${BASE}`);
    for (const script of [`return (${alone})`, `return {${source}}`]) {
      try {
        if (/\bsuper\b/.test(source) && !/^class\b/.test(source)) break;
        const { code } = rewrite(script, { runtime: RUNTIME, calls: true });
        const make = new Function(RUNTIME, `with (arguments[1]) return function () { "use strict"; ${code} }()`);
        this.mayDropCondition ||= mayDropCondition;
        return Object.assign(
          functionIn(make(hooks, Object.assign(variablesOf(fn), { [BASE]: Object.getPrototypeOf(fn) }))),
          fn,
        );
      } catch (error) {
        if (!(error instanceof SyntaxError)) throw error;
      }
    }
    return mayDropCondition ? this.guardUncopyable(fn, name) : fn;
  }

  /** A function that cannot be copied, as with private fields, may run only while no stream passes through it. */
  private guardUncopyable(fn: Callable, name: string): Callable {
    const audit = this;
    return function (this: unknown, ...args) {
      const result = fn.apply(this, args);
      if ([...args, result].some(isHandle)) audit.finding ??= `the operators in ${name} cannot be checked`;
      return result;
    };
  }

  /** How operators behave in a function that was not rewritten. */
  private refusingRuntime(name: string): Partial<Runtime> {
    const refuse = (operator: string, value: unknown): InputError => {
      const written = operator === "?" || operator === PRESENCE ? "?:" : operator;
      this.finding ??= `${name} uses ${written} on ${describe(value)}, which would lose a condition`;
      return new InputError(this.finding);
    };
    return {
      apply(operator, ...operands) {
        if (isIdentityTest(operator, operands) || operator === "Array" || !operands.some(isHandle))
          return runtime.apply(operator, ...operands);
        throw refuse(operator, operands.find(isHandle));
      },
      predicate: (method, callback) => this.predicate(method, callback, refuse),
    };
  }

  private predicate(...[method, callback, refuse]: Parameters<typeof predicate>): unknown {
    const checked = predicate(method, this.copyOf(callback), refuse);
    this.own.add(checked);
    return checked;
  }
}

function isNative(fn: unknown): boolean {
  return typeof fn === "function" && /\[native code\]\s*\}$/.test(Function.prototype.toString.call(fn));
}

/** The function itself, or the one member of an object. A getter is taken without being run. */
function functionIn(made: Callable | object): Callable {
  if (typeof made === "function") return made as Callable;
  const { get, set, value } = Object.getOwnPropertyDescriptor(made, Reflect.ownKeys(made)[0]) as PropertyDescriptor;
  return get ?? set ?? value;
}
