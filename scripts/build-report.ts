import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { build } from "esbuild";

/** The script and the styles that every report inlines. uPlot's licence travels with its code. */
export async function buildReportPage(): Promise<void> {
  const licence = readFileSync(createRequire(import.meta.url).resolve("uplot/LICENSE"), "utf8");
  await build({
    entryPoints: { "report-page": "src/report/page/main.ts" },
    outdir: "dist",
    bundle: true,
    minify: true,
    target: "es2022",
    // A browser turns CRLF into LF before it checks the script's hash.
    banner: { js: `/*! Includes uPlot, https://github.com/leeoniya/uPlot\n\n${licence.replaceAll("\r", "")}*/` },
  });
}
