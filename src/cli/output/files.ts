import * as fs from "node:fs";
import { basename, resolve } from "node:path";
import { isatty } from "node:tty";
import { InputError, RunError } from "../../core/errors.js";
import { writeFully } from "../../farm/pool/write-fully.js";
import { isStoreFile } from "../../registry/store/location.js";
import { descriptorAt } from "./descriptors.js";
import { Draft } from "./draft.js";
import { type Format, formatOf } from "./formats.js";
import { printable, printToStandardError } from "./terminal.js";

const CAUSES: Record<string, string> = {
  ENOENT: "its folder does not exist",
  ENOTDIR: "its folder does not exist",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  EROFS: "the file system is read-only",
  EBADF: "it is not open for writing",
  ENOSPC: "the disk is full",
};

function causeOf(error: unknown): string {
  const { code = "", message } = error as NodeJS.ErrnoException;
  return CAUSES[code] ?? message;
}

/** The name of standard output. */
export const STANDARD_OUTPUT = "-";

/**
 * A file that appears whole or not at all: it is written as a `Draft`.
 * A pipe, a device, or a file that the shell has opened is written to as the work goes, and never replaced.
 */
export class OutputFile {
  readonly target: string;
  /** Writes whatever must come last. */
  beforeCommit: (() => void) | undefined;
  private readonly draft: Draft | undefined;
  /** A descriptor that this process was started with. */
  private readonly inherited: number | undefined;
  private descriptor: number | undefined;

  /** Fails now if the path cannot be written, so that no work is wasted. */
  constructor(
    readonly path: string,
    readonly format: Format,
  ) {
    try {
      const existing = path === STANDARD_OUTPUT ? undefined : fs.statSync(path, { throwIfNoEntry: false });
      if (existing?.isDirectory()) throw new Error("it is a folder");
      this.inherited = path === STANDARD_OUTPUT ? 1 : existing && descriptorAt(path);
      if (this.inherited !== undefined) {
        this.target = `/dev/fd/${this.inherited}`;
        return;
      }
      if (existing) fs.accessSync(path, fs.constants.W_OK);
      this.target = existing?.isFile() ? fs.realpathSync(path) : resolve(path);
      if (isStoreFile(basename(this.target))) throw new Error("that name belongs to a store");
      if (existing && !existing.isFile()) return;
      this.draft = new Draft(this.target, existing?.mode);
    } catch (error) {
      throw new InputError(`cannot write ${path}: ${causeOf(error)}; choose another path`);
    }
  }

  write(content: string | Uint8Array): void {
    this.attempt(() => {
      this.descriptor ??= this.inherited ?? this.draft?.open() ?? fs.openSync(this.target, "a");
      if (isatty(this.descriptor)) content = Buffer.from(content).toString().split("\n").map(printable).join("\n");
      writeFully(this.descriptor, typeof content === "string" ? Buffer.from(content) : content);
    });
  }

  /** Puts what was written into place. */
  commit(): void {
    const { descriptor, draft } = this;
    if (descriptor !== undefined) this.attempt(() => draft?.publish(descriptor));
  }

  /** Drops whatever was not committed. */
  close(): void {
    if (this.descriptor !== undefined && this.inherited === undefined) fs.closeSync(this.descriptor);
  }

  private attempt(action: () => void): void {
    try {
      action();
    } catch (error) {
      // A reader that stops early, as `head` does, is no failure.
      if ((error as NodeJS.ErrnoException).code === "EPIPE") return;
      const outcome = this.draft ? "nothing there was changed" : "what it has received is incomplete";
      throw new RunError(`cannot write ${this.path}: ${causeOf(error)}; ${outcome}`);
    }
  }
}

export type Outputs<K extends string> = { readonly [P in K]?: OutputFile };

/** Opens the output files that were asked for, and puts them in place only if `work` succeeds. `page` is the flag of the report. */
export async function withOutputs<K extends string, T>(
  paths: { readonly [P in K]: string | undefined },
  work: (files: Outputs<K>) => Promise<T>,
  page = "report",
): Promise<T> {
  const files: [string, OutputFile][] = [];
  for (const [flag, path] of Object.entries<string | undefined>(paths)) {
    if (path === undefined) continue;
    const file = new OutputFile(path, formatOf(flag, path, flag === page ? "page" : "table"));
    if (path === STANDARD_OUTPUT) printToStandardError();
    const twin = files.find(([, other]) => other.target === file.target);
    if (twin) throw new InputError(`--${twin[0]} and --${flag} both name ${path}; give each its own file`);
    files.push([flag, file]);
  }
  try {
    const result = await work(Object.fromEntries(files) as Outputs<K>);
    for (const [, file] of files) file.beforeCommit?.();
    for (const [, file] of files) file.commit();
    return result;
  } finally {
    for (const [, file] of files) file.close();
  }
}
