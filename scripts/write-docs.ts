import { writeFileSync } from "node:fs";
import { generatedPages } from "./docs/pages.js";

for (const { file, text } of generatedPages()) writeFileSync(file, text);
