import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { type Bytes, unpacked } from "./bytes.js";

export function gunzip(bytes: Bytes): Bytes {
  const stream = createGunzip({ chunkSize: 1 << 16 });
  pipeline(bytes.chunks.read(), stream, () => {});
  bytes.onClose(() => stream.destroy());
  return unpacked(bytes, "gzip", stream, () => stream.bytesWritten + (1 << 16));
}
