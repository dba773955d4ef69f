// What the cells of a heat map hold. Nothing here touches the page.

import type { HeatMap, MappedSets, PickedSet, Table } from "../model.js";
import { format } from "./format.js";
import { setOfRow } from "./picked.js";

/** `x` and `y` are axes, which are the same for a chart of bars. */
export interface View {
  readonly x: number;
  readonly y: number;
  readonly metric: number;
  readonly isMedian: boolean;
  /** For each axis, the bin that it is held at, or −1. */
  readonly held: readonly number[];
}

export interface Cell {
  readonly value: number;
  readonly isRuined: boolean;
  /** What the value was taken from. */
  readonly remark: string;
  set(): PickedSet;
}

const NO_SET: PickedSet = { title: "No set", note: "The sweep has none in this cell." };

/** Row after row. */
export function cellsOf(heat: HeatMap, table: Table, view: View): Cell[] {
  const { x, y } = view;
  const [columns, rows] = [heat.axes[x].bins.length, x === y ? 1 : heat.axes[y].bins.length];
  if (heat.sets) return groupsOf(heat.sets, view, columns, rows).map(summariser(heat, heat.sets, table, view));
  return Array.from({ length: columns * rows }, (_, cell) =>
    storedCell(heat, table, view, x <= y ? cell : (cell % columns) * rows + Math.floor(cell / columns)),
  );
}

/** The table's rows in each cell, in the order of their rank. */
function groupsOf({ bins }: MappedSets, { x, y, held }: View, columns: number, rows: number): number[][] {
  const groups = Array.from({ length: columns * rows }, (): number[] => []);
  for (const row of bins[x].keys())
    if (held.every((bin, axis) => bin < 0 || bins[axis][row] === bin))
      groups[(x === y ? 0 : bins[y][row]) * columns + bins[x][row]].push(row);
  return groups;
}

function summariser({ metrics }: HeatMap, { counts }: MappedSets, table: Table, { metric, isMedian }: View) {
  const { label, better, format: as } = metrics[metric];
  // A parameter may have a metric's name, and comes before it.
  const [values, ruin] = [label, "ruined"].map((name) => table.columns.findLast((each) => each.label === name)?.values);
  const isRuined = (row: number): boolean => metrics.some((each) => each.label === "ruined") && ruin?.[row] === 1;
  // A ruined account's ratios can look good. It counts as the worst, since leaving it out would flatter a median.
  const valueAt = (row: number): number =>
    isRuined(row) && as === "ratio" ? Number.NaN : (values?.[row] ?? Number.NaN);
  const key = (row: number): number =>
    Number.isNaN(valueAt(row)) ? -Infinity : valueAt(row) * (better === "higher" ? 1 : -1);

  return (group: readonly number[]): Cell => {
    const counted = group.filter((row) => counts[row] === 1);
    const order = counted.filter((row) => isRuined(row) || !Number.isNaN(valueAt(row)));
    order.sort((a, b) => key(b) - key(a) || a - b);
    const [first, second] = isMedian
      ? [order[(order.length - 1) >> 1], order[order.length >> 1]]
      : [order[0], order[0]];
    const value = first === second ? valueAt(first) : (valueAt(first) + valueAt(second)) / 2;
    const ruined = counted.filter(isRuined).length;
    const among = `${isMedian ? "median" : "best"} of ${format(order.length, "count")}`;
    const remark = [
      order.length > 1 && among,
      ruined > 0 && (order.length > 1 ? `${format(ruined, "count")} ruined` : "ruined"),
    ];
    return {
      value,
      isRuined: ruined > 0 && (isMedian ? 2 * ruined >= order.length : ruined === counted.length),
      remark: remark.filter(Boolean).join(", "),
      set() {
        if (group.length === 0) return NO_SET;
        if (Number.isNaN(value)) return setOfRow(table, isMedian ? (second ?? group[0]) : group[0]);
        const note = first === second ? undefined : "The median lies halfway between this set and the next worse one.";
        return { ...setOfRow(table, first), note };
      },
    };
  };
}

function storedCell({ maps, leaders, metrics, varied, rank }: HeatMap, table: Table, view: View, cell: number): Cell {
  const [j, i] = [Math.max(view.x, view.y), Math.min(view.x, view.y)];
  const best = (metric: number): number => maps[j][i][cell * metrics.length + metric];
  const ruin = metrics.findIndex(({ label }) => label === "ruined");
  const isRuined = ruin >= 0 && best(ruin) === 1;
  return {
    value: best(view.metric),
    isRuined,
    remark: isRuined ? "ruined" : "",
    set() {
      const leader = leaders[j][i].subarray(cell * varied.length, (cell + 1) * varied.length);
      if (Number.isNaN(leader[0])) return NO_SET;
      const own = varied.map(({ name, choices }, k) => [name, choices?.[leader[k]] ?? leader[k]]);
      return {
        title: "The best-ranked set there",
        params: { ...setOfRow(table, 0).params, ...Object.fromEntries(own) },
        note: view.metric === rank ? undefined : `The cell's ${metrics[view.metric].label} may be another set's.`,
      };
    },
  };
}
