import { spawnSync } from "node:child_process";
import { BROWSER_PATHS } from "./browser-paths.js";
import { canMount } from "./disks.js";
import { hasReference } from "./reference-data.js";

const isInstalled = (program) => !spawnSync(program, ["--version"]).error;

/** Whether this machine has each thing that a test may need. These are the only reasons for a skip. */
const PRESENT = {
  "reference-data": hasReference,
  chromium: BROWSER_PATHS.chromium !== undefined,
  firefox: BROWSER_PATHS.firefox !== undefined,
  redis: isInstalled("redis-server"),
  openssl: isInstalled("openssl"),
  linux: process.platform === "linux",
  mount: canMount(),
  posix: process.platform !== "win32",
};

/** A test or a suite declares what it needs as in `{ tags: ["redis"] }`, and is skipped without it. */
export const NEEDS = Object.entries(PRESENT).map(([name, present]) => (present ? { name } : { name, skip: true }));
