import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";

export type Random = ReturnType<typeof xoroshiro128plus>;

/** The draws that `--seed` picks. */
export function seededRandom(seed = 1): Random {
  const random = xoroshiro128plus(seed);
  // Close seeds give related first draws.
  random.jump();
  return random;
}
