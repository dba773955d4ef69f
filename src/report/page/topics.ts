import type { Subject } from "../model.js";

class Topic<T> {
  private readonly listeners: ((message: T) => void)[] = [];

  on(listener: (message: T) => void): void {
    this.listeners.push(listener);
  }

  send(message: T): void {
    for (const listener of this.listeners) listener(message);
  }
}

/** A row of a table, to be picked out on the timeline. Places count bars. */
export interface Picked {
  readonly subject: Subject;
  readonly row: number;
  readonly from: number;
  readonly to: number;
  /** Where the cursor goes. */
  readonly at: number;
}

/** The events that the parts of the page send to each other. */
export const topics = {
  /** The page is laid out, or its width or theme has changed. */
  draw: new Topic<void>(),
  showBars: new Topic<readonly [from: number, to: number, picked?: Picked]>(),
  showSet: new Topic<number>(),
  /** By its number, which starts at 1. */
  showFold: new Topic<number>(),
};
