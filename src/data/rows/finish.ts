import { addDecimal } from "../../core/decimal.js";
import { InputError } from "../../core/errors.js";
import { optionText } from "../../options/spelling.js";
import { formatTime } from "../../time/iso.js";
import { PRICE_ROLES } from "../layout/names.js";
import { isSentinel, MissingPrices } from "../missing.js";
import type { ReadOptions } from "../options.js";
import type { Oddities } from "./oddities.js";
import type { RowStore, StoredColumns } from "./store.js";

/** Fills the gaps in ordered rows, and counts their oddities. */
export function finishColumns(store: RowStore, oddities: Oddities, options: ReadOptions): StoredColumns {
  fillPrices(store, oddities, options);
  const { volume, downvolume, ...columns } = store.named();
  for (let row = 0; volume && downvolume && row < store.rows; row++)
    volume[row] = addDecimal(volume[row], downvolume[row]);
  const { open, high, low, close, bid, ask } = columns;
  const { time } = store;
  const at = (row: number) => (): string => formatTime(time[row]);
  const [lowest, highest] = [low ?? bid ?? close, high ?? ask ?? close] as Float64Array[];
  const [first, last] = [open ?? lowest, close ?? highest];
  for (let row = 0; row < lowest.length; row++) {
    if (lowest[row] > first[row] || lowest[row] > last[row] || highest[row] < first[row] || highest[row] < last[row])
      oddities.add(bid ? "crossed" : "range", at(row));
    if (lowest[row] === 0) oddities.add("zero", at(row));
  }
  return volume && fillVolume(volume, oddities, options) ? { ...columns, volume } : columns;
}

function fillPrices(store: RowStore, oddities: Oddities, options: ReadOptions): void {
  const { time } = store;
  const columns = store.named();
  const { dividend, split } = columns;
  for (let row = 0; (dividend || split) && row < store.rows; row++) {
    if (dividend) dividend[row] ||= 0;
    if (split) split[row] ||= 1;
  }
  const missing = new MissingPrices(options, "file");
  const prices = PRICE_ROLES.flatMap((role) => columns[role] ?? []);
  const kept = missing.repairColumns(prices, (repair, row) => {
    oddities.add(repair, () => formatTime(time[row]));
    if (repair === "filled" || row + 1 === store.rows) return;
    // What happened on a day without prices shows in the next price.
    if (dividend) dividend[row + 1] += dividend[row];
    if (split) split[row + 1] *= split[row];
  });
  const { name } = store.files[0];
  missing.checkZeros(name, columns.close);
  if (kept?.length === 0)
    throw new InputError(
      columns.bid
        ? `${name} holds no prices for one of bid and ask; read the other with ${optionText("columns", "close=NAME")}`
        : `${name} holds no prices: no row has a close; check the export`,
    );
  oddities.add("blanked", undefined, missing.zeros);
  if (kept) store.keep(kept);
}

/** Whether any volume is known. Some feeds write -1 for none. */
function fillVolume(volume: Float64Array, oddities: Oddities, { edition }: ReadOptions): boolean {
  let missing = 0;
  for (let row = 0; row < volume.length; row++) {
    const value = volume[row];
    if (value !== -1 && !Number.isNaN(value) && (edition === 1 || !isSentinel(value))) continue;
    volume[row] = 0;
    missing++;
  }
  if (missing < volume.length) oddities.add("volume", undefined, missing);
  return missing < volume.length;
}
