import { quoted } from "../../options/shell.js";
import type { Flags, PickedSet, RunCommand, Table } from "../model.js";
import { commandView } from "./command.js";
import { el, notesView } from "./dom.js";
import { format } from "./format.js";

/** Shows the set that was picked above it, and the command that runs it alone. */
export function pickedView(run: RunCommand | undefined) {
  const element = el("div", { className: "picked", role: "group", ariaLabel: "The picked set" });

  function show({ title, params, part = 0, runs = [{ label: "", flags: {} }], note }: PickedSet): void {
    const pairs = Object.entries(params ?? {}).map(([name, value]) => `${name}=${value}`);
    const command = (own: Flags): string => {
      const flags = { ...run?.flags, ...run?.parts[part], ...own };
      flags.params = pairs.map((pair) => `-p ${quoted(pair)}`).join(" ");
      return Object.values(flags).filter(Boolean).join(" ");
    };
    const notes = [...(note ? [note] : []), ...((params && run?.notes) ?? [])];
    element.replaceChildren(
      el("p", { className: "set" }, el("b", {}, title), ...pairs.map((pair) => el("span", {}, pair))),
      ...(params ? runs : []).flatMap(({ label, flags }) => [
        ...notesView(label ? [label] : []),
        commandView(command(flags)),
      ]),
      ...notesView(notes),
    );
  }

  return { element, show };
}

export function setOfRow({ picks, params = [], columns }: Table, row: number): PickedSet {
  if (picks) return picks[row];
  const cell = (column: number): string => {
    const { words, values } = columns[column];
    return words?.[values[row]] ?? String(values[row]);
  };
  const rank = columns[0].values[row];
  return {
    title: Number.isNaN(rank) ? "Not ranked" : `Rank ${format(rank, "count")}`,
    params: Object.fromEntries(params.map(({ name, column, value = "" }) => [name, column ? cell(column) : value])),
  };
}
