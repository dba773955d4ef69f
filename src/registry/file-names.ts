import { basename } from "node:path";
import { STANDARD_INPUT } from "../data/files.js";
import type { Request } from "./request.js";

/** By source, the name of its file or folder, if it has one. */
export function fileNames({ data }: Request): Map<string, string> {
  return new Map(
    Object.entries(data).flatMap(([source, { file }]) =>
      file && file.path !== STANDARD_INPUT ? [[source, basename(file.path)]] : [],
    ),
  );
}
