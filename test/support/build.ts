import { execSync } from "node:child_process";

// Vitest does not transform worker code, so threads and the command line run from dist/.
export function setup() {
  execSync("npm run --silent build", { stdio: "inherit" });
}
