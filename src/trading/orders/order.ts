/** An instruction, with the levels that were sampled when it was decided. 0 means none. */
export class Order {
  cycle = 0;
  target = 0;
  /** The account's money when it was decided. */
  equity = 0;
  stop = 0;
  take = 0;
  trail = 0;
  exitAfter = 0;
  limitEntry = 0;
  stopEntry = 0;
  expireAfter = 0;
}

/** Instructions that wait for their bar. Orders are reused, so one that is taken lasts until the next `add`. */
export class OrderQueue {
  length = 0;
  private readonly orders = [new Order()];

  get newest(): Order {
    return this.orders[this.length - 1];
  }

  add(): Order {
    if (this.length === this.orders.length) this.orders.push(new Order());
    return this.orders[this.length++];
  }

  clear(): void {
    this.length = 0;
  }

  keepNewest(): void {
    const { orders, length } = this;
    [orders[0], orders[length - 1]] = [orders[length - 1], orders[0]];
    this.length = 1;
  }

  /** Removes every order decided by the cycle `opened`, and returns the latest of them. */
  takeDue(opened: number): Order | undefined {
    const { orders, length } = this;
    let due = length;
    while (due > 0 && orders[due - 1].cycle > opened) due--;
    if (due === 0) return undefined;
    const latest = orders[due - 1];
    for (let i = due; i < length; i++) {
      const spent = orders[i - due];
      orders[i - due] = orders[i];
      orders[i] = spent;
    }
    this.length = length - due;
    return latest;
  }
}
