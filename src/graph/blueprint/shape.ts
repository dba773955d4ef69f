// Whether some JSON has a blueprint's form and size. validate.ts checks what it says.

import * as v from "valibot";
import { type ExtraField, FIELDS, isExtraField } from "../../core/definition.js";
import { InputError } from "../../core/errors.js";
import { formatCount, LIMITS } from "../../core/limits.js";
import { BLUEPRINT_FORMAT, BLUEPRINT_VERSION, type Blueprint, HOLDINGS, ORDER_KEYS } from "./types.js";

const name = v.pipe(
  v.string(),
  v.regex(/^(?!__proto__$)[\p{L}_$][\p{L}\p{N}_$.-]{0,63}$/u, "must be a name of letters, digits, _, . and -"),
);
const text = v.pipe(v.string(), v.nonEmpty("must not be empty"), v.maxLength(256, "must be at most 256 characters"));
const finite = v.pipe(v.number(), v.finite("must be a finite number"));
const amount = v.union([finite, v.strictObject({ param: name })], "must be a finite number or a parameter");
const ref = v.union(
  [
    ...amount.options,
    v.boolean(),
    v.strictObject({ pips: amount, source: name }),
    v.strictObject({ source: text, field: v.union([v.picklist(FIELDS), v.custom<ExtraField>(isExtraField)]) }),
    v.strictObject({ source: name, holding: v.picklist(HOLDINGS) }),
    v.strictObject({ node: v.pipe(v.number(), v.integer()), output: v.optional(text) }),
  ],
  "must be a stream, a finite number or a parameter",
);
const range = v.optional(v.strictObject({ min: finite, max: finite, step: v.optional(finite) }));

const shape = v.strictObject({
  format: v.literal(BLUEPRINT_FORMAT),
  version: v.literal(BLUEPRINT_VERSION),
  name: text,
  params: v.array(
    v.variant("type", [
      v.strictObject({
        name,
        type: v.literal("int"),
        default: v.pipe(v.number(), v.safeInteger("must be a whole number")),
        range,
      }),
      v.strictObject({ name, type: v.literal("real"), default: finite, range }),
      v.strictObject({ name, type: v.literal("choice"), default: v.union([v.string(), finite, v.boolean()]) }),
    ]),
  ),
  derived: v.array(v.strictObject({ name, default: v.optional(finite), formula: v.optional(v.unknown()) })),
  where: v.optional(v.unknown()),
  defaultsOnly: v.optional(v.literal(true)),
  sources: v.pipe(v.array(name), v.nonEmpty("must name a source")),
  universe: v.optional(name),
  rebalance: v.optional(text),
  frames: v.array(
    v.strictObject({ name: text, source: name, every: text, zone: v.optional(text), offset: v.optional(text) }),
  ),
  nodes: v.array(
    v.strictObject({ type: text, inputs: v.array(ref), args: v.array(v.union([...amount.options, v.string()])) }),
  ),
  trade: v.record(name, v.strictObject(Object.fromEntries(ORDER_KEYS.map((key) => [key, v.optional(ref)])))),
  script: v.optional(v.strictObject({ type: text, watch: v.record(text, ref) })),
  plot: v.record(text, ref),
});

export function checkShape(value: unknown): Blueprint {
  checkEnvelope(value);
  const parsed = v.safeParse(shape, value, { abortEarly: true });
  if (!parsed.success) {
    const [issue] = parsed.issues;
    throw new InputError(`blueprint: ${v.getDotPath(issue) ?? "its top level"}: ${issue.message}`);
  }
  return value as Blueprint;
}

/** What must hold before the rest is worth reading. */
function checkEnvelope(value: unknown): void {
  const { format, version, nodes } = (value ?? {}) as Partial<Blueprint>;
  if (format !== BLUEPRINT_FORMAT) {
    throw new InputError(
      `this is not a blueprint: it lacks "format": "${BLUEPRINT_FORMAT}"; make one with aura blueprint`,
    );
  }
  if (typeof version === "number" && version > BLUEPRINT_VERSION) {
    throw new InputError(
      `the blueprint is of version ${version}, and this Aura reads up to ${BLUEPRINT_VERSION}; upgrade aura-sim`,
    );
  }
  if (Array.isArray(nodes)) checkGraphSize(nodes.length);
  let level: unknown[] = [value];
  for (let depth = 0; level.length > 0; depth++) {
    if (depth > LIMITS.blueprintNesting) {
      throw new InputError(`the blueprint is nested more than ${LIMITS.blueprintNesting} deep, which is the limit`);
    }
    level = level.flatMap((item) => (typeof item === "object" && item !== null ? Object.values(item) : []));
  }
}

export function checkGraphSize(nodes: number): void {
  if (nodes > LIMITS.graphNodes) {
    throw new InputError(
      `the strategy has ${formatCount(nodes)} nodes; the limit is ${formatCount(LIMITS.graphNodes)}`,
    );
  }
}
