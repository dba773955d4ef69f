import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";

/** What each folder of src may import besides itself. docs/architecture.md explains them. */
const LAYERS: Record<string, readonly string[]> = {
  core: [],
  time: ["core"],
  engine: ["core", "time"],
  stream: ["core", "time", "engine"],
  nodes: ["core", "time", "stream"],
  strategy: ["core", "engine", "stream", "nodes"],
  trading: ["core", "time", "engine", "nodes"],
  data: ["core", "time"],
  farm: ["core", "time", "engine", "nodes", "strategy", "trading", "data"],
  research: ["core", "time", "engine", "nodes", "strategy", "trading", "farm"],
  report: ["core", "time", "engine", "trading", "farm", "research"],
  store: ["core", "farm"],
  api: ["core", "time", "engine", "strategy", "trading", "data", "farm", "research", "report", "store"],
};
/** These sit on top and may import anything. */
const TOP = ["cli", "index.ts", "testing", "testing.ts"];

const IMPORT = /(?:(?<!")\bfrom|\bimport)\s*\(?\s*"([^"]+)"/g;

const layerOf = (file: string): string => relative("src", file).split(sep)[0];

function problemsIn(file: string): string[] {
  const layer = layerOf(file);
  if (TOP.includes(layer)) return [];
  if (!(layer in LAYERS)) return [`${file}: ${layer} is not a layer; add it to scripts/check-layers.ts`];
  return Array.from(readFileSync(file, "utf8").matchAll(IMPORT)).flatMap(([statement, specifier]) => {
    if (!specifier.startsWith("."))
      return layer === "core" ? `${file}: core imports nothing, but has ${statement}` : [];
    const target = layerOf(join(dirname(file), specifier));
    return target === layer || LAYERS[layer].includes(target) ? [] : `${file}: ${layer} may not import ${target}`;
  });
}

const files = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".ts"));
const problems = files.flatMap((name) => problemsIn(join("src", name)));
console.log(problems.join("\n") || `The imports of ${files.length} files follow the layers.`);
process.exitCode = problems.length > 0 ? 1 : 0;
