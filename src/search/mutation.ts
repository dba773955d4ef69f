import type { Random } from "../data/random.js";
import type { Axis } from "../grid/axis.js";

/** One in so many children has two parents. */
const CROSSOVER_ODDS = 3;

/** An axis in the order of its values. A list may be given in any order, and choices have none. */
interface Scale {
  readonly axis: number;
  readonly length: number;
  /** The digit at each place in that order, and each digit's place. */
  readonly order?: { readonly digits: Int32Array; readonly places: Int32Array };
}

/** Makes points near good ones. It uses no logarithms or powers, so that every machine makes the same. */
export class Mutation {
  private readonly scales: readonly Scale[];

  constructor(axes: readonly Axis[]) {
    this.scales = axes.flatMap(({ values, choices }, axis) =>
      values.length > 1 ? { axis, length: values.length, order: choices ? undefined : orderOf(values) } : [],
    );
  }

  /** Writes a child of `parents`, which are digits with the best first. */
  breed(parents: readonly Int32Array[], child: Int32Array, random: Random): void {
    const { scales } = this;
    // Exactly even odds would cost a quarter of the time that choosing sets takes.
    const below = (count: number): number => Math.floor(((random.next() >>> 0) / 0x1_0000_0000) * count);
    const pick = (): Int32Array => parents[Math.min(below(parents.length), below(parents.length))];
    child.set(pick());
    if (below(CROSSOVER_ODDS) === 0) {
      const other = pick();
      for (const { axis } of scales) if (below(2) === 0) child[axis] = other[axis];
    }
    // One parameter always moves, and on average one more does.
    const certain = below(scales.length);
    for (const [i, scale] of scales.entries())
      if (i === certain || below(scales.length) === 0) child[scale.axis] = move(scale, child[scale.axis], below);
  }
}

/** The longest step is itself drawn, from the powers of 2 up to the axis, so that no step size needs tuning. */
function move({ length, order }: Scale, digit: number, below: (count: number) => number): number {
  if (!order) return (digit + 1 + below(length - 1)) % length;
  const reach = 1 << below(32 - Math.clz32(length - 1));
  const step = (1 + below(reach)) * (below(2) === 0 ? 1 : -1);
  return order.digits[Math.max(0, Math.min(length - 1, order.places[digit] + step))];
}

function orderOf(values: Float64Array): Scale["order"] {
  const digits = Int32Array.from(values.keys());
  if (values.some((value, i) => value < values[i - 1])) digits.sort((a, b) => values[a] - values[b]);
  const places = new Int32Array(digits.length);
  for (let place = 0; place < digits.length; place++) places[digits[place]] = place;
  return { digits, places };
}
