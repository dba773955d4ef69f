import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

function onPath(...names: string[]): string | undefined {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);
}

/** Each browser's program: the one that the environment names, or else one on the path. Undefined if there is none. */
export const BROWSER_PATHS = {
  chromium: process.env.AURA_CHROMIUM ?? onPath("chromium", "chromium-browser", "google-chrome"),
  firefox: process.env.AURA_FIREFOX ?? onPath("firefox-esr", "firefox"),
};
