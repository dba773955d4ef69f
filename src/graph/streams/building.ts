import { InputError } from "../../core/errors.js";

/** What promises, JSON and `console.log` ask of any object. */
const PROBED = new Set(["then", "toJSON", "href"]);

let building = false;

export function isBuilding(): boolean {
  return building;
}

/** Runs a strategy's `build`. */
export function whileBuilding<T>(work: () => T): T {
  const outer = { building, depth: Error.stackTraceLimit };
  building = true;
  // An error's stack must reach past Aura's own frames, to the user's line.
  Error.stackTraceLimit = 50;
  try {
    return work();
  } finally {
    building = outer.building;
    Error.stackTraceLimit = outer.depth;
  }
}

/** In `build`, makes it an error to read what a class's instances lack, since `undefined > 0` is just false. */
export function refuseUnknownMembers<T>(
  { prototype }: { readonly prototype: T },
  problem: (key: string, instance: T) => string,
): void {
  const get = (target: object, key: string | symbol, instance: T): unknown => {
    if (!building || typeof key === "symbol" || key in target || PROBED.has(key))
      return Reflect.get(target, key, instance);
    throw new InputError(problem(key, instance));
  };
  Object.setPrototypeOf(prototype, new Proxy({}, { get }));
}
