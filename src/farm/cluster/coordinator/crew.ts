import { basename } from "node:path";
import type { Code } from "../../../strategy/code.js";
import type { Link } from "../wire/link.js";
import { WorkerQueue } from "../wire/queue.js";
import { ENGINE, filesOf, type Member, modulesFor, readRoster } from "../wire/roster.js";

/** A worker that this coordinator can use. */
export interface Hand extends Member {
  readonly queue: WorkerQueue;
  /** How many of this coordinator's tickets it has. */
  load: number;
}

/** Who is at work, as of the last look at the roster. */
export class Crew {
  private readonly hands = new Map<string, Hand>();
  private readonly refused = new Map<string, Member>();

  constructor(
    private readonly redis: Link,
    private readonly onNote: (note: string) => void,
  ) {}

  get threads(): number {
    return [...this.hands.values()].reduce((sum, hand) => sum + hand.threads, 0);
  }

  /** Reads the roster again, and returns those who have gone. */
  async refresh(): Promise<Hand[]> {
    const roster = await readRoster(this.redis);
    for (const member of roster) {
      const known = this.hands.get(member.id);
      if (known) known.modules = member.modules;
      if (known || this.refused.has(member.id)) continue;
      if (member.engine === ENGINE) {
        this.hands.set(member.id, { ...member, queue: new WorkerQueue(this.redis, member.id), load: 0 });
      } else {
        this.refused.set(member.id, member);
        this.onNote(`worker ${member.name} is refused: it runs ${member.engine}, and this is ${ENGINE}`);
      }
    }
    const alive = new Set(roster.map((member) => member.id));
    const gone = [...this.hands.values()].filter((hand) => !alive.has(hand.id));
    for (const hand of gone) this.hands.delete(hand.id);
    await Promise.all(gone.map((hand) => hand.queue.close()));
    return gone;
  }

  /** Those who have this code, the least busy first. */
  able(code: Code | undefined, except?: string): Hand[] {
    const files = filesOf(code);
    return [...this.hands.values()]
      .filter((hand) => hand.name !== except && modulesFor(files, hand.modules))
      .sort((a, b) => a.load / a.threads - b.load / b.threads);
  }

  /** Why nobody is able, and what to do about it. */
  lack(code: Code | undefined): string {
    const where = `on Redis at ${this.redis.address}`;
    const nodes = (code?.modules ?? []).map((path) => ` --nodes ${basename(path)}`).join("");
    const start = `run aura worker --redis URL${nodes} on each machine`;
    if (this.hands.size > 0)
      return `no worker ${where} has your nodes, byte for byte with the files they import; copy them over, and ${start}`;
    if (this.refused.size > 0) return `no worker ${where} runs ${ENGINE}; install the same aura-sim everywhere`;
    return `there is no worker ${where}; ${start}`;
  }
}
