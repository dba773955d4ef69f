// A universe with a file, or a partition such as `symbol=A`, for each member.

import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import type { Piscina } from "piscina";
import { InputError } from "../../core/errors.js";
import { roomForThreads } from "../../system/address-space.js";
import { isAside, stemOf } from "../files.js";
import type { LoadOptions, ReadOptions } from "../options.js";
import { readFiles } from "../read.js";
import { symbolOfPartition } from "../rows/symbols.js";
import {
  asProblem,
  checkExcluded,
  checkMemberCount,
  excludedBy,
  type Member,
  type Members,
  memberOf,
} from "./member.js";

/** A thread with less than this to read costs more to start and warm up than it saves. */
const BYTES_PER_THREAD = 12 << 20;
/** So that a thread has its next member at hand while this one is busy reading. */
const TASKS_PER_THREAD = 3;

interface MemberTask {
  readonly paths: readonly string[];
  readonly options: ReadOptions & LoadOptions;
}

export async function readFolder(
  origin: string,
  paths: readonly string[],
  options: ReadOptions & LoadOptions,
): Promise<Members> {
  const waiting = [...filesByMember(origin, paths, options)];
  const related = waiting.flatMap(([, files]) => files);
  const members: Members = new Map();
  const pool = await poolFor(related);
  const { signal, ...plain } = options;

  async function readAll(thread?: Piscina): Promise<void> {
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      const [name, paths] = next;
      // What fails on a thread is read again here, where the other files can settle its dates and errors are worded.
      const read: Member | undefined = await thread?.run({ paths, options: plain }).catch(() => undefined);
      members.set(name, read ?? (await readMember({ paths, options }, related).catch(asProblem)));
    }
  }

  try {
    const lanes = Array.from({ length: TASKS_PER_THREAD * (pool?.maxThreads ?? 0) }, () => readAll(pool));
    await Promise.all([readAll(), ...lanes]);
    return members;
  } finally {
    waiting.length = 0;
    await pool?.destroy();
  }
}

export async function readMember({ paths, options }: MemberTask, related = paths): Promise<Member> {
  return memberOf(await readFiles(paths[0], paths, options, related));
}

function filesByMember(origin: string, paths: readonly string[], options: ReadOptions): Map<string, string[]> {
  const files = new Map<string, string[]>();
  for (const path of paths.filter((each) => !isAside(each))) {
    const name = symbolOfPartition(path) ?? stemOf(path);
    files.set(name, [...(files.get(name) ?? []), path]);
  }
  checkExcluded(origin, options, [...files.keys()]);
  for (const name of excludedBy(options)) files.delete(name);
  checkMemberCount(origin, files.size);
  for (const [name, own] of files) {
    if (own.length === 1 || own.every((path) => symbolOfPartition(path) !== undefined)) continue;
    throw new InputError(`${own[0]} and ${own[1]} would both be the member ${name}; rename or remove one`);
  }
  return files;
}

/** Threads beside this one, if there is enough to read. */
async function poolFor(paths: readonly string[]): Promise<Piscina | undefined> {
  const bytes = paths.reduce((sum, path) => sum + (statSync(path, { throwIfNoEntry: false })?.size ?? 0), 0);
  const threads =
    Math.min(availableParallelism(), paths.length, Math.floor(bytes / BYTES_PER_THREAD), 1 + roomForThreads()) - 1;
  if (threads < 1) return undefined;
  const { Piscina } = await import("piscina");
  const pool = new Piscina({
    filename: createRequire(import.meta.url).resolve("#loader"),
    minThreads: threads,
    maxThreads: threads,
    concurrentTasksPerWorker: TASKS_PER_THREAD,
    atomics: "disabled",
    execArgv: [],
    recordTiming: false,
  });
  // The members of a thread that dies are read by this one.
  return pool.on("error", () => {});
}
