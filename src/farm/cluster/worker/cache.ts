/** What has not been used for this long makes room when something new is loaded. */
const IDLE_MS = 30_000;

/** Loads each thing once, however many tasks ask at the same time, and keeps it until something newer comes. */
export class Cache<T> {
  /** The least recently used first. */
  private readonly entries = new Map<string, { readonly value: Promise<T>; readonly used: number }>();

  constructor(private readonly most = Infinity) {}

  get(key: string, load: () => Promise<T>): Promise<T> {
    const value = this.entries.get(key)?.value ?? this.start(key, load);
    this.entries.delete(key);
    this.entries.set(key, { value, used: performance.now() });
    return value;
  }

  clear(): void {
    this.entries.clear();
  }

  private start(key: string, load: () => Promise<T>): Promise<T> {
    for (const [old, { used }] of this.entries)
      if (this.entries.size >= this.most || performance.now() - used > IDLE_MS) this.entries.delete(old);
    const value = load();
    value.catch(() => this.entries.delete(key));
    return value;
  }
}
