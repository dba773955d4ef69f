import { digestOf } from "../backtest/digest.js";
import { formatCount } from "../core/limits.js";
import { paramTexts } from "../grid/axis.js";
import type { RecordedData } from "./recorded-data.js";
import type { Request } from "./request.js";

/** One way in which two records differ, or a record and the present. Null stands for "not there". */
export interface Change {
  readonly what: string;
  readonly before: string | number | boolean | null;
  readonly after: string | number | boolean | null;
}

/** An update of prices changes every member, and the universe's own change says so. */
const MEMBERS_NAMED = 5;

type Facts = Readonly<Record<string, Change["before"] | undefined>>;

export function changesBetween(before: Facts, after: Facts): Change[] {
  return Object.keys({ ...before, ...after })
    .map((what) => ({ what, before: before[what] ?? null, after: after[what] ?? null }))
    .filter((change) => change.before !== change.after);
}

export function describeChange({ what, before, after }: Change): string {
  return `${what} was ${before ?? "absent"} and is now ${after ?? "absent"}`;
}

/** The differences in data, code and arithmetic: what may change a result when the same thing is asked for. */
export function inputChanges(before: Request, after: Request): Change[] {
  const facts = ({ versions }: Request): Facts => ({ "the engine's arithmetic": `version ${versions.arithmetic}` });
  return [...dataAndCodeChanges(before, after), ...changesBetween(facts(before), facts(after))];
}

export function dataAndCodeChanges(before: Request, after: Request): Change[] {
  const facts = ({ data, benchmark, rates }: Request): Facts => ({
    ...Object.fromEntries(Object.entries(data).map(([name, each]) => [`the data of ${name}`, describeData(each)])),
    "the hash of the rates": rates?.slice(0, 12),
    "the benchmark": benchmark && describeData(benchmark),
  });
  return [
    ...changesBetween(facts(before), facts(after)),
    ...memberChanges(before, after),
    ...strategyChanges(before, after),
  ];
}

function memberChanges(before: Request, after: Request): Change[] {
  const facts = ({ data }: Request): Facts =>
    Object.fromEntries(
      Object.values(data).flatMap(({ members = {} }) =>
        Object.entries(members).map(([name, hash]) => [`the member ${name}`, hash]),
      ),
    );
  return changesBetween(facts(before), facts(after)).slice(0, MEMBERS_NAMED);
}

/** The differences in what was asked for, and of which versions. */
export function requestChanges(before: Request, after: Request): Change[] {
  const facts = ({ strategy, params, list, options, versions }: Request): Facts => ({
    strategy: strategy.name,
    ...Object.fromEntries(Object.entries(paramTexts(params)).map(([name, text]) => [`parameter ${name}`, text])),
    ...Object.fromEntries(Object.entries(options).map(([name, value]) => [`option ${name}`, describeOption(value)])),
    "the list of sets": list && short(digestOf(JSON.stringify(list.columns))),
    "Aura's version": versions.aura,
    "Node's version": versions.node,
  });
  return changesBetween(facts(before), facts(after));
}

function strategyChanges({ strategy: before }: Request, { strategy: after }: Request): Change[] {
  const files = ({ code }: typeof before): Facts =>
    Object.fromEntries(Object.entries(code?.files ?? {}).map(([path, hash]) => [`the code in ${path}`, short(hash)]));
  // A standalone blueprint is the whole strategy, so it matches the module that it came from.
  const ignoresCode = before.standalone && after.standalone && !(before.code && after.code);
  const code = ignoresCode || before.code?.hash === after.code?.hash ? [] : changesBetween(files(before), files(after));
  const built = ({ blueprints, setsHash }: typeof before): Facts => ({
    "the blueprint": short(digestOf(JSON.stringify(blueprints))),
    "what where and derive give": setsHash && short(setsHash),
  });
  return [...code, ...changesBetween(built(before), built(after))];
}

function describeData({ rows, first, last, hash }: RecordedData): string {
  return `${formatCount(rows)} rows from ${first} to ${last} (${short(hash)})`;
}

/** A value that every source shares reads the same however it was given. */
function describeOption(value: unknown): string {
  if (typeof value !== "object" || value === null) return String(value);
  const entries = Object.entries(value);
  return entries.length === 1 ? String(entries[0][1]) : entries.map((entry) => entry.join("=")).join(" ");
}

function short(hash: string): string {
  return hash.slice(0, 16);
}
