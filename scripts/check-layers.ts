import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";

/** The folders of src, lowest first. Each may import only those before it. docs/architecture.md explains them. */
const LAYERS = [
  "core",
  "options",
  "system",
  "time",
  "data",
  "graph",
  "engine",
  "nodes",
  "strategy",
  "broker",
  "metrics",
  "grid",
  "backtest",
  "live",
  "search",
  "farm",
  "research",
  "report",
  "registry",
  "api",
  "testing",
  "cli",
  // The package's entry points.
  "index.ts",
  "testing.ts",
];

const IMPORT = /(?:(?<!")\bfrom|\bimport)\s*\(?\s*"([^"]+)"/g;
/** Biome refuses circles of imports, but does not follow these. */
const INLINE_TYPE_IMPORT = /typeof import\("\.|\bimport\("\.[^"]*"\)\.[A-Z]/;

const layerOf = (file: string): string => relative("src", file).split(sep)[0].replace(/\.js$/, ".ts");

function* problemsIn(file: string): Generator<string> {
  const layer = layerOf(file);
  if (!LAYERS.includes(layer)) return yield `${layer} is not a layer; add it to scripts/check-layers.ts`;
  const source = readFileSync(file, "utf8");
  if (INLINE_TYPE_IMPORT.test(source))
    yield "write import type, since the linter sees no circle through a type's import()";
  for (const [, specifier] of source.matchAll(IMPORT)) {
    if (specifier.startsWith(".")) {
      const target = layerOf(join(dirname(file), specifier));
      if (!LAYERS.includes(target)) yield `${specifier} is in no layer`;
      if (LAYERS.indexOf(target) > LAYERS.indexOf(layer))
        yield `${layer} may not import ${target}, which lies above it`;
    } else if (layer === "core") yield `core imports no package, but has ${specifier}`;
  }
}

const files = readdirSync("src", { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".ts"))
  .map((name) => join("src", name));
const problems = files.flatMap((file) => Array.from(problemsIn(file), (problem) => `${file}: ${problem}`));
console.log(problems.join("\n") || `The imports of ${files.length} files follow the layers.`);
process.exitCode = problems.length > 0 ? 1 : 0;
