import { limitsPage } from "./limits.js";
import { metricsPage } from "./metrics.js";
import { nodesPage } from "./nodes.js";
import { optionsPage } from "./options.js";

/** The pages under docs/ that are made from the source. To add one, list its function here. */
const PAGES: Record<string, () => string> = {
  "limits.md": limitsPage,
  "metrics.md": metricsPage,
  "nodes.md": nodesPage,
  "options.md": optionsPage,
};

const NOTICE = "<!-- Written by `npm run docs` from scripts/docs. Edits here are overwritten. -->";

export function generatedPages(): { name: string; file: URL; text: string }[] {
  return Object.entries(PAGES).map(([name, page]) => ({
    name,
    file: new URL(`../../docs/${name}`, import.meta.url),
    text: `${NOTICE}\n\n${page()}`,
  }));
}
