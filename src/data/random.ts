import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";

export type Random = ReturnType<typeof xoroshiro128plus>;

/** The draws that a seed picks, which are the same on every machine. */
export function seededRandom(seed = 1): Random {
  const random = xoroshiro128plus(seed);
  // Close seeds give related first draws.
  random.jump();
  return random;
}

/** Puts the items in a random order, in place. Every order is as likely. */
export function shuffle<Items extends { length: number; [index: number]: unknown }>(
  items: Items,
  random: Random,
): Items {
  for (let last = items.length - 1; last > 0; last--) {
    const other = uniformInt(random, 0, last);
    const moved = items[other];
    items[other] = items[last];
    items[last] = moved;
  }
  return items;
}
