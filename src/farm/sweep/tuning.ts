import { InputError } from "../../core/errors.js";
import type { Tuning } from "./coordinator.js";

export function checkTuning({ batchSize, blockSize }: Tuning): void {
  for (const [name, size] of Object.entries({ batchSize, blockSize })) {
    if (size === undefined || (Number.isInteger(size) && size >= 1 && size <= 65_536)) continue;
    throw new InputError(`${name} must be a whole number from 1 to 65,536, not ${size}`);
  }
}
