import { createHash, randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";

const CHUNK_BYTES = 1 << 20;
/** A process ID means something only on its own host, and a folder may be shared. */
const PREFIX = `.aura-draft-${createHash("sha256").update(hostname()).digest("hex").slice(0, 8)}-`;

/**
 * What will replace a file. While it is written it has no name, so the system frees it however the process ends.
 * It has one only on its way into place. One that a killed process leaves then goes with the folder's next draft.
 */
export class Draft {
  private readonly path: string;

  /** Throws if the folder takes no new file. */
  constructor(
    private readonly target: string,
    private readonly mode: number | undefined,
  ) {
    const folder = dirname(target);
    this.path = join(folder, `${PREFIX}${process.pid}-${randomUUID().slice(0, 8)}`);
    removeAbandoned(folder);
    fs.closeSync(this.open());
  }

  /** A descriptor to write to, which the caller closes. */
  open(): number {
    const descriptor = fs.openSync(this.path, "wx+", 0o600);
    fs.rmSync(this.path);
    return descriptor;
  }

  /** Replaces the target with what was written to `descriptor`, whole or not at all. */
  publish(descriptor: number): void {
    const path = `${this.path}.tmp`;
    const named = fs.openSync(path, "wx", this.mode);
    try {
      try {
        move(descriptor, named);
        fs.fsyncSync(named);
      } finally {
        fs.closeSync(named);
      }
      fs.renameSync(path, this.target);
    } finally {
      fs.rmSync(path, { force: true });
    }
  }
}

/** Node cannot name an open file again. This copies from the end and cuts off what is copied, to need no more room. */
function move(from: number, to: number): void {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  for (let end = fs.fstatSync(from).size; end > 0; ) {
    const start = CHUNK_BYTES * Math.floor((end - 1) / CHUNK_BYTES);
    const length = end - start;
    if (fs.readSync(from, chunk, 0, length, start) < length) throw new Error("its draft could not be read back");
    fs.ftruncateSync(from, start);
    for (let done = 0; done < length; ) done += fs.writeSync(to, chunk, done, length - done, start + done);
    end = start;
  }
}

function removeAbandoned(folder: string): void {
  try {
    for (const name of fs.readdirSync(folder)) {
      if (name.startsWith(PREFIX) && hasEnded(Number.parseInt(name.slice(PREFIX.length), 10)))
        fs.rmSync(join(folder, name), { force: true });
    }
  } catch {
    // A folder may take files and yet not be listed, and another user's draft is theirs to remove.
  }
}

function hasEnded(pid: number): boolean {
  try {
    // Signal 0 is not sent: it only asks.
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}
