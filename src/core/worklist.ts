/** Up to 32 neighbouring members, as bits. An object's field is reached sooner than a typed array's cell. */
class Word {
  bits = 0;

  constructor(
    readonly index: number,
    /** The worklist's. */
    private readonly summary: Int32Array,
  ) {}

  add(bits: number): void {
    if (this.bits === 0) this.summary[this.index >> 5] |= 1 << this.index;
    this.bits |= bits;
  }
}

/** One entry in a linked list of members that are added together. */
export interface Members {
  readonly word: Word;
  bits: number;
  readonly next: Members | undefined;
}

/** Adds each of the members to its worklist. */
export function addAll(members: Members | undefined): void {
  for (let each = members; each !== undefined; each = each.next) each.word.add(each.bits);
}

/**
 * A set of small whole numbers that is emptied in ascending order. It is a bitset with a second one over its words,
 * so that finding the next member passes over 1,024 absent ones at a time.
 */
export class Worklist {
  private readonly words: readonly Word[];
  /** A bit for each word that may have a member. */
  private readonly summary: Int32Array;
  /** The word that is being emptied. */
  private current: Word;

  /** Members are below `size`. */
  constructor(size: number) {
    this.summary = new Int32Array((size >> 10) + 1);
    this.words = Array.from({ length: (size >> 5) + 1 }, (_, index) => new Word(index, this.summary));
    this.current = this.words[0];
  }

  add(member: number): void {
    this.words[member >> 5].add(1 << member);
  }

  /** Extends a list for `addAll`. Members that are joined in order share entries. */
  join(members: Members | undefined, member: number): Members {
    const word = this.words[member >> 5];
    if (members?.word !== word) return { word, bits: 1 << member, next: members };
    members.bits |= 1 << member;
    return members;
  }

  /** Removes and returns the least member, or −1. Until it has returned −1, only greater ones may be added. */
  take(): number {
    if (this.current.bits === 0 && !this.advance()) return -1;
    const { current } = this;
    const lowest = current.bits & -current.bits;
    current.bits ^= lowest;
    return (current.index << 5) | (31 - Math.clz32(lowest));
  }

  private advance(): boolean {
    const { summary, words } = this;
    if (words.length === 1) return false;
    for (let at = this.current.index >> 5; at < summary.length; at++) {
      while (summary[at] !== 0) {
        const lowest = summary[at] & -summary[at];
        summary[at] ^= lowest;
        this.current = words[(at << 5) | (31 - Math.clz32(lowest))];
        if (this.current.bits !== 0) return true;
      }
    }
    this.current = words[0];
    return false;
  }
}
