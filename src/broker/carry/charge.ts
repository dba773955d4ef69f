import type { EventKind } from "../assembly/protocol.js";

/** An event for the broker, with up to two amounts whose meaning assembly/carry.ts gives. */
export type Emit = (kind: EventKind, first: number, second?: number) => void;

/**
 * Says what falls due for one instrument after `from`, up to and including `to`, which is a bar's start or its end.
 * Times only move forward.
 */
export type Charge = (from: number, to: number, emit: Emit, isEnd: boolean) => void;
