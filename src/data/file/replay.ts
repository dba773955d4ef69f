/** A stream that can be looked into before it is read, as a pipe cannot be opened twice. */
export class Replay<T> {
  private readonly held: T[] = [];

  constructor(private readonly source: AsyncIterator<T>) {}

  /** From the start, keeping what it yields. */
  async *preview(): AsyncGenerator<T> {
    for (let index = 0; ; index++) {
      if (index === this.held.length) {
        const next = await this.source.next();
        if (next.done) return;
        this.held.push(next.value);
      }
      yield this.held[index];
    }
  }

  /** From the start, for the last time. */
  async *read(): AsyncGenerator<T> {
    while (this.held.length > 0) yield this.held.shift() as T;
    for (let next = await this.source.next(); !next.done; next = await this.source.next()) yield next.value;
  }
}
