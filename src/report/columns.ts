import type { ParamValue } from "../graph/blueprint/types.js";
import type { Column } from "./model.js";

type Cell = ParamValue | null | undefined;

/** Makes the columns of a table of `rows`: of numbers, or of words if any cell is not a number. */
export function columnsOf<Row>(rows: readonly Row[]) {
  return (quantity: Omit<Column, "values" | "words">, cellOf: (row: Row, place: number) => Cell): Column => {
    const cells = rows.map(cellOf);
    if (cells.every((cell) => typeof (cell ?? 0) === "number"))
      return { ...quantity, values: Float64Array.from(cells, (cell) => (cell as number) ?? Number.NaN) };
    const texts = cells.map((cell) => String(cell ?? ""));
    const words = [...new Set(texts)].sort();
    const places = new Map(words.map((word, place) => [word, place]));
    return { ...quantity, words, values: Float64Array.from(texts, (text) => places.get(text) ?? 0) };
  };
}
