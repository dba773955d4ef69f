import type { NodeDefinition } from "../core/definition.js";

/** The same builder function, which first lets `check` refuse a call that the definition's kinds and bounds allow. */
export function withCheck<F extends ((...given: never[]) => unknown) & { readonly definition: NodeDefinition }>(
  node: F,
  check: (...given: Parameters<F>) => unknown,
): F {
  const call = (...given: Parameters<F>): unknown => {
    const streams = node(...given);
    check(...given);
    return streams;
  };
  return Object.assign(call, { definition: node.definition }) as unknown as F;
}
