// What every container says of a file that is broken or too large.

import { InputError, messageOf } from "../../core/errors.js";
import { formatCount, LIMITS } from "../../core/limits.js";

/** Up to here any ratio is harmless. */
const SMALL_BYTES = 8 << 20;

export function checkUnpacked(name: string, packed: number, size: number): void {
  const limit =
    size > LIMITS.unpackedBytes
      ? `${formatCount(LIMITS.unpackedBytes)} bytes`
      : size > SMALL_BYTES && size > packed * LIMITS.packingRatio && `${LIMITS.packingRatio} times its size`;
  if (limit) throw new InputError(`${name} unpacks to more than the limit of ${limit}; unpack it first`);
}

export function checkWidth(name: string, width: number): void {
  if (width > LIMITS.fileColumns)
    throw new InputError(`${name} has more than the limit of ${formatCount(LIMITS.fileColumns)} columns; export fewer`);
}

/** A library's error as one that names the file. Ours pass unchanged. */
export function damaged(name: string, error: unknown): InputError {
  if (error instanceof InputError) return error;
  const [cause] = messageOf(error).split(/\.(?: |$)/);
  return new InputError(`${name} is cut short or damaged (${cause}); download or export it again`);
}
