import { metricsPage } from "./metrics.js";

/** The pages under docs/ that are made from the source. To add one, list its function here. */
const PAGES: Record<string, () => string> = {
  "metrics.md": metricsPage,
};

const NOTICE = "<!-- Written by `npm run docs` from scripts/docs. Edits here are overwritten. -->";

export function generatedPages(): { name: string; file: URL; text: string }[] {
  return Object.entries(PAGES).map(([name, page]) => ({
    name,
    file: new URL(`../../docs/${name}`, import.meta.url),
    text: `${NOTICE}\n\n${page()}`,
  }));
}
