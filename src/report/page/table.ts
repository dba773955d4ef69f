import type { Column, RunCommand, Table } from "../model.js";
import { button, el, scroller } from "./dom.js";
import type { Filter } from "./filter.js";
import { format, writerFor } from "./format.js";
import { pickedView, setOfRow } from "./picked.js";
import { filterControls } from "./table-filters.js";
import { topics } from "./topics.js";

const PAGE_ROWS = 15;

function textOf({ values, words, format: as }: Column): (row: number) => string {
  const write = words ? (place: number) => words[place] : writerFor(values, as);
  return (row) => write(values[row]);
}

/** Puts a row's cells in the order to show them in. A phone has room for few, so there the result comes second. */
function arranger(columns: readonly Column[]): (cells: HTMLElement[]) => HTMLElement[] {
  const result = matchMedia("(max-width: 640px)").matches ? columns.findIndex(({ isResult }) => isResult) : -1;
  return (cells) => (result > 0 ? [...new Set([cells[0], cells[result], ...cells])] : cells);
}

/** Sorts by any column, and shows a page at a time. The rows come in the order of the first. */
export function tableView(table: Table, name: string, run?: RunCommand): HTMLElement {
  const { columns, spans, sets, outOf } = table;
  const order = Array.from(columns[0].values.keys());
  const arranged = arranger(columns);
  const texts = columns.map(textOf);
  const classes = columns.map(({ words, format: as }) => (words || as === "time" ? "text" : ""));
  const [body, status, caveat] = [el("tbody"), el("output"), el("output", { className: "caveat" })];
  const panel = (table.picks ?? table.params) && order.length > 0 ? pickedView(run) : undefined;
  const [previous, next] = [pager("←", -PAGE_ROWS, "Previous rows"), pager("→", PAGE_ROWS, "Next rows")];
  const headers = columns.map(({ label, hint = "" }, i) =>
    el(
      "th",
      { scope: "col", className: classes[i] },
      el("button", { type: "button", ariaLabel: label, title: hint, onclick: () => sort(i) }, label),
    ),
  );
  let [first, picked] = [0, 0];
  let filter: Filter | undefined;

  /** A button that was truly disabled would drop the focus. */
  function pager(text: string, rows: number, label: string): HTMLElement {
    const element = button(text, () => element.ariaDisabled === "true" || show(first + rows), label);
    return element;
  }

  function link(row: number, text: string): Node | string {
    if (spans) {
      const { subject, at = spans.from } = spans;
      const [from, to] = [spans.from[row], spans.to[row]];
      const onclick = () => topics.showBars.send([from, to, subject && { subject, row, from, to, at: at[row] }]);
      return button(text, onclick, `Show ${subject ? `${subject} ${text}` : text} on the chart`);
    }
    if (!sets || Number.isNaN(sets[row])) return text;
    return button(text, () => topics.showSet.send(sets[row]), `Show the curve of ${text}`);
  }

  function rowView(row: number): HTMLElement {
    const cells = texts.map((text, i) =>
      el("td", { className: classes[i] }, i === 0 ? link(row, text(row)) : text(row)),
    );
    if (!panel) return el("tr", {}, ...arranged(cells));
    const ariaLabel = `Pick ${setOfRow(table, row).title}`;
    const radio = el("input", { type: "radio", name, ariaLabel, checked: row === picked });
    cells[0].prepend(radio);
    // The arrow keys click a radio button too, with a `detail` of 0.
    const onclick = ({ detail, target }: MouseEvent): void => {
      radio.checked = true;
      picked = row;
      panel.show(setOfRow(table, row));
      if (table.listsFolds) topics.showFold.send(row + 1);
      if (detail > 0 && !(target instanceof HTMLButtonElement)) panel.element.scrollIntoView({ block: "nearest" });
    };
    return el("tr", { onclick }, ...arranged(cells));
  }

  function show(start: number): void {
    first = start;
    const met = filter ? order.filter(filter) : order;
    const rows = met.slice(first, first + PAGE_ROWS);
    body.replaceChildren(...rows.map(rowView));
    const [from, to, all, kept] = [first + 1, first + rows.length, met.length, order.length].map((count) =>
      format(count, "count"),
    );
    status.textContent = `${rows.length > 0 ? `${from} to ${to} of ${all}` : "No rows"}${filter ? `, out of ${kept}` : ""}`;
    const done = [headers[0].ariaSort !== "ascending" && "sort", filter && "filter"].filter(Boolean);
    caveat.textContent =
      outOf && done.length > 0
        ? `This ${done.join(" and ")} cover${done.length > 1 ? "" : "s"} only the ${kept} rows kept of ${format(outOf, "count")}.`
        : "";
    previous.ariaDisabled = `${first === 0}`;
    next.ariaDisabled = `${first + PAGE_ROWS >= met.length}`;
  }

  /** Rows with no value go last either way. */
  function sort(by: number): void {
    const { values } = columns[by];
    const sign = headers[by].ariaSort === "descending" ? 1 : -1;
    for (const header of headers) header.ariaSort = null;
    headers[by].ariaSort = sign > 0 ? "ascending" : "descending";
    const lacks = (row: number): number => Number(Number.isNaN(values[row]));
    order.sort((a, b) => lacks(a) - lacks(b) || sign * (values[a] - values[b]) || a - b);
    show(0);
  }

  headers[0].ariaSort = "ascending";
  show(0);
  panel?.show(setOfRow(table, picked));
  const controls = filterControls(table, (chosen) => {
    filter = chosen;
    show(0);
  });
  return el(
    "div",
    {},
    (controls.length > 0 || outOf !== undefined) && el("div", { className: "controls" }, ...controls, caveat),
    scroller(name, el("table", { className: "rows" }, el("thead", {}, el("tr", {}, ...arranged(headers))), body)),
    (order.length > PAGE_ROWS || controls.length > 0) &&
      el("div", { className: "controls pages" }, el("span", { className: "end" }, status, previous, next)),
    panel?.element,
  );
}
