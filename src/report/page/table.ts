import type { Column, Table } from "../model.js";
import { button, el, scroller, topics } from "./dom.js";
import { format, writerFor } from "./format.js";

const PAGE_ROWS = 15;

function textOf({ values, words, format: as }: Column): (row: number) => string {
  const write = words ? (place: number) => words[place] : writerFor(values, as);
  return (row) => write(values[row]);
}

/** Sorts by any column, and shows a page at a time. The rows come in the order of the first. */
export function tableView({ columns, spans, sets }: Table, name: string): HTMLElement {
  const order = Array.from(columns[0].values.keys());
  const texts = columns.map(textOf);
  const classes = columns.map(({ words, format: as }) => (words || as === "time" ? "text" : ""));
  const [body, status] = [el("tbody"), el("output")];
  const [previous, next] = [
    button("←", () => show(first - PAGE_ROWS), "Previous rows"),
    button("→", () => show(first + PAGE_ROWS), "Next rows"),
  ];
  const headers = columns.map(({ label, hint = "" }, i) =>
    el(
      "th",
      { scope: "col", className: classes[i] },
      el("button", { type: "button", ariaLabel: label, title: hint, onclick: () => sort(i) }, label),
    ),
  );
  let first = 0;

  function link(row: number, text: string): Node | string {
    if (spans)
      return button(text, () => topics.showBars.send([spans.from[row], spans.to[row]]), `Show ${text} on the chart`);
    if (!sets || Number.isNaN(sets[row])) return text;
    return button(text, () => topics.showSet.send(sets[row]), `Show the curve of ${text}`);
  }

  function show(start: number): void {
    first = start;
    const rows = order.slice(first, first + PAGE_ROWS);
    const cells = (row: number) =>
      texts.map((text, i) => el("td", { className: classes[i] }, i === 0 ? link(row, text(row)) : text(row)));
    body.replaceChildren(...rows.map((row) => el("tr", {}, ...cells(row))));
    const [from, to, all] = [first + 1, first + rows.length, order.length].map((count) => format(count, "count"));
    status.textContent = `${from} to ${to} of ${all}`;
    previous.disabled = first === 0;
    next.disabled = first + PAGE_ROWS >= order.length;
  }

  /** Rows with no value go last either way. */
  function sort(by: number): void {
    const { values } = columns[by];
    const sign = headers[by].ariaSort === "descending" ? 1 : -1;
    for (const header of headers) header.ariaSort = null;
    headers[by].ariaSort = sign > 0 ? "ascending" : "descending";
    const key = (row: number): number => (Number.isNaN(values[row]) ? Infinity : sign * values[row]);
    order.sort((a, b) => key(a) - key(b) || a - b);
    show(0);
  }

  headers[0].ariaSort = "ascending";
  show(0);
  return el(
    "div",
    {},
    scroller(name, el("table", { className: "rows" }, el("thead", {}, el("tr", {}, ...headers)), body)),
    order.length > PAGE_ROWS &&
      el("div", { className: "controls pages" }, el("span", { className: "end" }, status, previous, next)),
  );
}
