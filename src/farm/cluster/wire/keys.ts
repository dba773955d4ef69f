/** Both sides renew their keys, and look at the other's, this often. */
export const BEAT_MS = 1000;

/** Every key that Aura writes, and for how many milliseconds it outlives its last renewal. */
export const KEYS = {
  roster: { name: "aura:workers", life: 60_000 },
  worker: { name: (worker: string) => `aura:worker:${worker}`, life: 6000 },
  queue: { prefix: "aura:queue", life: 60_000 },
  /** Which worker each of a coordinator's tickets is with. A worker drops a task that is not listed as its own. */
  leases: { name: (session: string) => `aura:${session}:leases`, life: 15_000 },
  inbox: { name: (session: string) => `aura:${session}:inbox`, life: 60_000 },
  chunk: { name: (session: string, hash: string) => `aura:${session}:chunk:${hash}`, life: 300_000 },
} as const;
