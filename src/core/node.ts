import type { Block } from "./block.js";
import type { Ctx } from "./ctx.js";
import type { ScalarKind } from "./scalar.js";

export interface InputSpec {
  readonly kind: ScalarKind;
  /** How many values `ctx.window` keeps. */
  readonly lookback: number;
  /** The node runs even while this input is cold. */
  readonly optional?: boolean;
  /** Read in `after`, once the cycle's values are settled. Only such an input may close a loop. */
  readonly late?: boolean;
  /** @internal `ctx.freshSlot` lists it, so that a node of many inputs need not ask about each. */
  readonly listed?: boolean;
}

/**
 * `any` runs a node when one of its inputs is fresh; `all` only when all are fresh in the same cycle. `early` is
 * `any` without the wait for every input to have a value. Until a stream has woken it, constants and delays do.
 */
export type Firing = "any" | "all" | "early";

export interface NodeSchema {
  readonly inputs: readonly InputSpec[];
  /** One kind, or a kind for each named output. */
  readonly output: ScalarKind | Readonly<Record<string, ScalarKind>>;
  readonly firing?: Firing;
  /** @internal Only its first input wakes it, and it waits for no other. */
  readonly clocked?: boolean;
  /** @internal Its outputs can be read but wake nothing. */
  readonly quiet?: boolean;
  /** @internal By output, an input without which it never emits, so that blocks can be longer. Needs a late input. */
  readonly emitsWith?: readonly number[];
}

/** The state and the step of one node instance. */
export interface Behaviour {
  /** Runs at most once a cycle, when the firing policy says so and every required input has a value. */
  eval(ctx: Ctx): void;
  /** Runs at the end of a cycle in which `eval` ran or a late input moved. It must not emit. */
  after?(ctx: Ctx): void;
  /** Does the work of `eval` for a block of firings, with the same bits. It shares its state with `eval`. */
  kernel?(block: Block): void;
}

export interface Node extends Behaviour {
  schema(): NodeSchema;
}

export function outputKinds({ output }: Pick<NodeSchema, "output">): ScalarKind[] {
  return typeof output === "string" ? [output] : Object.values(output);
}

/** The names of a node's outputs; none if it has just the one. */
export function outputNames({ output }: Pick<NodeSchema, "output">): string[] {
  return typeof output === "string" ? [] : Object.keys(output);
}
