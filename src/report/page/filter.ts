import type { Column } from "../model.js";

export type Filter = (row: number) => boolean;

const CONDITION = /[\s,&]*([^\s<>=!]+)\s*(<=|>=|!=|==?|<|>)\s*(?:"([^"]*)"|([^\s,&"<>=]+))/gy;
const TESTS: Record<string, (a: number, b: number) => boolean> = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "=": (a, b) => a === b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
};

/** Reads conditions such as `trades>=30 kind=ema`, all of which a row must meet. A string says what is wrong. */
export function parseFilter(text: string, columns: readonly Column[]): Filter | string {
  if (!/^[\s,&]*$/.test(text.replace(CONDITION, "")))
    return "Write conditions such as trades>=30, with spaces between.";
  const filters: Filter[] = [];
  for (const [, name, operator, inQuotes, given = inQuotes] of text.matchAll(CONDITION)) {
    const column =
      columns.findLast(({ label }) => label === name) ??
      columns.find(({ label }) => label.toLowerCase() === name.toLowerCase());
    if (!column) return `There is no column ${name}.`;
    const { words, values } = column;
    if (words && /[<>]/.test(operator)) return `${name} holds words, so use = or !=.`;
    if (words && !words.includes(given))
      return `No row has ${name} ${given}. Put a value with a space or comma in "quotes".`;
    const wanted = words?.indexOf(given) ?? Number(given.replace("−", "-").replace("∞", "Infinity").replace(/%$/, ""));
    if (Number.isNaN(wanted)) return `${name} holds numbers, and ${given} is not one.`;
    filters.push((row) => TESTS[operator](values[row], wanted));
  }
  return (row) => filters.every((meets) => meets(row));
}
