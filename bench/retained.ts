import { execute } from "./support/command.js";
import { type Context, inProject } from "./support/context.js";

export default async function retained({ scale }: Context): Promise<void> {
  const runs = scale(100, 5);
  const script = inProject("bench/support/measure-retained.mjs");
  const { jsonBytes, grown } = JSON.parse(execute(process.execPath, ["--expose-gc", script, `${runs}`]));
  const work = `${runs} runs of a strategy's path, with a JSON import of ${Math.round(jsonBytes / 1000)} KB`;
  console.log(`\nThe heap grew by ${(grown / 1e6).toFixed(1)} MB over ${work}.`);
}
