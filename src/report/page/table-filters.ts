// The controls that narrow a table to some of its rows.

import type { Table } from "../model.js";
import { chooser, el } from "./dom.js";
import { type Filter, parseFilter } from "./filter.js";
import { topics } from "./topics.js";

/** `narrow` is given nothing for all the rows. */
export function filterControls({ columns, params, folds }: Table, narrow: (filter?: Filter) => void): HTMLElement[] {
  if (folds) return [foldChooser(folds, narrow)];
  if (!params || columns[0].values.length < 2) return [];
  const problem = el("output", { className: "loss" });
  const input = el("input", {
    type: "search",
    placeholder: "trades>=30 sharpe>0",
    spellcheck: false,
    autocapitalize: "off",
  });
  input.oninput = () => {
    const filter = parseFilter(input.value, columns);
    const isWrong = typeof filter === "string";
    problem.textContent = isWrong ? filter : "";
    input.ariaInvalid = String(isWrong);
    narrow(isWrong || input.value.trim() === "" ? undefined : filter);
  };
  return [el("label", { className: "filter" }, "Filter", input), problem];
}

function foldChooser(folds: Float64Array, narrow: (filter?: Filter) => void): HTMLElement {
  const numbers: number[] = [...new Set(folds)];
  const { select, label } = chooser("Fold", ["All", ...numbers.map(String)], 0, choose);

  function choose(): void {
    const fold = Number(select.value);
    narrow(fold ? (row) => folds[row] === fold : undefined);
  }

  topics.showFold.on((fold) => {
    // A fold with no trades is listed once it is asked for.
    if (!numbers.includes(fold)) {
      select.add(el("option", {}, String(fold)), 1 + numbers.filter((each) => each < fold).length);
      numbers.push(fold);
    }
    select.value = String(fold);
    choose();
  });
  return label;
}
