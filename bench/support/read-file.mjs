// Reads a CSV file in a new process, with Aura or with the CSV library alone, and prints the CPU time that took.
import { readFileSync } from "node:fs";
import { inferSchema, initParser } from "udsv";
import { loadPrices } from "../../dist/index.js";

const [reader, path] = process.argv.slice(2);

function library() {
  const text = readFileSync(path, "utf8");
  return initParser(inferSchema(text)).typedCols(text)[0].length;
}

const start = process.cpuUsage();
const rows = reader === "aura" ? (await loadPrices(path)).time.length : library();
const { user, system } = process.cpuUsage(start);
console.log(JSON.stringify({ rows, seconds: (user + system) / 1e6 }));
