import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { bytesOf } from "../farm/digest.js";
import { formatTime } from "../time/iso.js";
import { plural } from "./figures.js";
import type { Report } from "./model.js";

/** The part of a report that depends on its kind. */
export type Content = Pick<Report, "subtitle" | "sections">;

/** One file that holds its own code, styles and data. Its policy lets nothing else run or load. */
export function toHtml(report: Report): string {
  const [script, style] = ["js", "css"].map((type) =>
    readFileSync(createRequire(import.meta.url).resolve(`#dist/report-page.${type}`), "utf8"),
  );
  const allow = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  const policy = `default-src 'none'; script-src ${allow(script)}; style-src ${allow(style)}; img-src data:; base-uri 'none'; form-action 'none'`;
  const json = JSON.stringify(report, (_, value) =>
    value instanceof Float64Array ? { float64: Buffer.from(bytesOf(value)).toString("base64") } : value,
  );
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Aura report</title>
<link rel="icon" href="data:,">
<style>${style}</style>
<body>
<noscript>This report needs JavaScript to draw itself. It makes no requests.</noscript>
<script type="application/json" id="report">${json.replaceAll("<", "\\u003c")}</script>
<script>${script}</script>
</body>
</html>
`;
}

export function period(time: BigInt64Array): string {
  return `${plural(time.length, "bar")}, ${dates(formatTime(time[0]), formatTime(time[time.length - 1]))}`;
}

/** Two ISO times as days, unless they are of one day. */
export function dates(first: string, last: string): string {
  const [from, to] = [first, last].map((time) => time.slice(0, 10));
  return from === to ? `${from} ${first.slice(11, 19)} to ${last.slice(11, 19)}` : `${from} to ${to}`;
}
