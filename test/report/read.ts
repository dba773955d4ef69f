import { execFileSync } from "node:child_process";
import { BIN } from "../support/cli.js";

/** The data that a report's page draws. */
export function dataOf(html) {
  const [, json] = /<script type="application\/json" id="report">(.*?)<\/script>/s.exec(html);
  return JSON.parse(json, (_, value) =>
    value?.float64 === undefined
      ? value
      : new Float64Array(Uint8Array.from(Buffer.from(value.float64, "base64")).buffer),
  );
}

export const sectionOf = (report, type) => report.sections.find(({ body }) => body?.type === type);

export const columnOf = ({ body }, label) => body.columns.find((column) => column.label === label).values;

/** Does work of any kind with a report: `{ result, html, report }`. */
export async function reported(work, strategy, options) {
  let html = "";
  const onReport = (text) => {
    html = text;
  };
  const result = await work(strategy, { ...options, onReport });
  return { result, html, report: dataOf(html) };
}

/** The result of a report's command, as a shell runs it. */
export function inShell(command, cwd) {
  const env = { ...process.env, NODE: process.execPath, BIN };
  const script = `aura() { "$NODE" "$BIN" "$@"; }; ${command} --json`;
  return JSON.parse(execFileSync("sh", ["-c", script], { cwd, env, encoding: "utf8", stdio: "pipe" }));
}
