import { chmodSync, rmSync } from "node:fs";
import { main as asc } from "assemblyscript/asc";
import { build } from "esbuild";

rmSync("dist", { recursive: true, force: true });

// One bundle per entry point, sharing chunks: Node loads a few large files far faster than many small ones.
await build({
  entryPoints: { index: "src/index.ts", aura: "src/cli/main.ts", worker: "workers/farm.ts" },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  packages: "external",
});
chmodSync("dist/aura.js", 0o755);

const flags = "--outFile dist/kernels.wasm -O3 --enable simd --importMemory --noExportMemory --runtime stub";
const { error, stderr } = await asc(["src/nodes/simd/assembly/kernels.ts", ...flags.split(" ")]);
if (error) throw new Error(`The SIMD kernels did not compile:\n${stderr}`);
