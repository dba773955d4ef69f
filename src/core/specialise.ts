let copies = 0;

/**
 * A copy of `loop` with type feedback of its own. V8 inlines a callee only where a call site sees just
 * that one, so a loop shared by many node types would make a slow, boxing call per value. `loop` must
 * use nothing but its arguments.
 */
export function specialise<F extends (...args: never[]) => unknown>(loop: F): F {
  // The number defeats V8's cache of compiled source, which would share the feedback again.
  return new Function(`"use strict"; return ${loop}; // ${copies++}`)();
}
