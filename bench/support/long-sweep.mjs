// Sweeps made-up bars with the built library: node long-sweep.mjs BARS WORKERS PARAMS_JSON
import { sweep, syntheticBars } from "../../dist/index.js";

const [bars, workers, params] = process.argv.slice(2).map((text) => JSON.parse(text));
const data = syntheticBars({ bars, barLength: "1m", volatility: 12 });
const pricesMb = [data.time, ...Object.values(data.columns)].reduce((sum, column) => sum + column.byteLength, 0) / 1e6;

const start = performance.now();
await sweep("sma-cross", { data, params, workers, pip: 0.0001, spread: 1 });
console.log(JSON.stringify({ seconds: (performance.now() - start) / 1000, pricesMb }));
