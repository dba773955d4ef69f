import type { Matrix, RunCommand } from "../model.js";
import { extent } from "../thin.js";
import { el, onKeys, scroller, shade } from "./dom.js";
import { writerFor } from "./format.js";
import { pickedView } from "./picked.js";

export function matrixView(
  { columns, rows, sets, better, format: as }: Matrix,
  name: string,
  run?: RunCommand,
): HTMLElement {
  const [low, high] = extent(...rows.map(({ values }) => values.filter(Number.isFinite)));
  const write = writerFor(
    rows.flatMap(({ values }) => [...values]),
    as,
  );
  const scale = (better === "higher" ? 1 : -1) * Math.max(-low, high);
  const cell = (value: number): HTMLElement =>
    shade(el("td", {}, Number.isNaN(value) ? "" : write(value)), Math.max(-1, Math.min(1, value / scale)));
  const header = el("tr", {}, el("td"), ...columns.map((text) => el("th", { scope: "col" }, text)));
  const cells = rows.map(({ values }) => Array.from(values, cell));
  const body = rows.map(({ label }, row) => el("tr", {}, el("th", { scope: "row" }, label), ...cells[row]));
  const panel = pickedView(run);
  let picked: HTMLElement | undefined;

  /** Only the picked cell is a stop for the Tab key. */
  function pick(row: number, column: number): HTMLElement | undefined {
    if (rows[row]?.part === undefined || !cells[row][column]) return undefined;
    if (picked) Object.assign(picked, { ariaCurrent: null, tabIndex: -1 });
    picked = Object.assign(cells[row][column], { ariaCurrent: "true", tabIndex: 0 });
    panel.show({ title: `Rank ${column + 1} on ${rows[row].label}`, params: sets[column], part: rows[row].part });
    return picked;
  }

  for (const [row, { part }] of rows.entries())
    for (const [column, each] of part === undefined ? [] : cells[row].entries()) {
      const step = (down: number, right: number) => () => pick(row + down, column + right)?.focus();
      Object.assign(each, { tabIndex: -1, onclick: step(0, 0) });
      onKeys(each, { ArrowLeft: step(0, -1), ArrowRight: step(0, 1), ArrowUp: step(-1, 0), ArrowDown: step(1, 0) });
    }
  pick(
    rows.findIndex(({ part }) => part !== undefined),
    0,
  );
  const table = el("table", { className: "matrix" }, el("thead", {}, header), el("tbody", {}, ...body));
  return el("div", {}, panel.element, scroller(name, table));
}
