import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { bytesOf } from "../core/bytes.js";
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
