import type { Table } from "../file/table.js";
import type { LabelHints } from "../labels.js";
import { type TimedRoles, wordsOf } from "./names.js";
import { cellsOf } from "./sample.js";

const TRADESTATION = /^date,time,open,high,low,close,(up,down|vol,oi|up ?volume,down ?volume|total ?volume)(,|$)/;
const END_WORD = /^(close|closing|closetime|end|ending|ended|endtime)$/;
const NINJATRADER_OR_HISTDATA = /^\d{8} \d{6}$/;

/** What a table's layout says of the part of its bar that a time marks. */
export function labelHintsOf(table: Table, { time, clock, open }: TimedRoles): LabelHints {
  const names = table.header?.map(wordsOf);
  const [first = ""] = cellsOf(table, time);
  const hasClock = clock !== undefined || /\d:\d|\d{8}[ T]?\d/.test(first);
  if (!names) {
    const isShared = open !== undefined && NINJATRADER_OR_HISTDATA.test(first.trim());
    return {
      hasClock,
      sharedLayout: isShared ? "the layout of NinjaTrader (ends) and of HistData (starts)" : undefined,
    };
  }
  const isEnd =
    TRADESTATION.test(names.map((words) => words.join(" ")).join()) ||
    names[clock ?? time]?.some((word) => END_WORD.test(word));
  return { hasClock, labels: isEnd ? "end" : undefined };
}
