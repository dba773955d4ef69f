import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { inProject } from "./context.js";

/** The library as users get it. Here "aura-sim" would mean the source as tsx compiles it, which runs differently. */
export const aura: typeof import("aura-sim") = await import(pathToFileURL(inProject("dist/index.js")).href);

/** What the package does not export, bundled as the package is. */
export async function loadInternals(): Promise<typeof import("./internals.js")> {
  // Inside the checkout, where the dependencies and the WebAssembly resolve.
  const outfile = inProject("bench/.build/internals.js");
  const entryPoints = [inProject("bench/support/internals.ts")];
  await build({
    entryPoints,
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    target: "node20",
    packages: "external",
  });
  return import(pathToFileURL(outfile).href);
}
