import { createHash } from "node:crypto";
import { bytesOf } from "../core/bytes.js";

/** The SHA-256 of texts and of arrays' bytes, one after another, in hex. */
export function digestOf(...parts: (string | ArrayBufferView)[]): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(typeof part === "string" ? part : bytesOf(part));
  return hash.digest("hex");
}
