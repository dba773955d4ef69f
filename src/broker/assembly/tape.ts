// Writing the tape: a cycle at a time for the Sim, or a block at a time for all the accounts of a batch.

import { findLapses } from "./delisting";
import { addBar, clearBars, indexBars } from "./instrument";
import { barInput, instrumentAt, instrumentCount, tape } from "./layout";
import { capacityFor, Slice } from "./memory";
import { BarField, NEVER } from "./protocol";

/** Empties the tape, and makes room for a block of `cycles` cycles and `bars` bars. */
export function clearTape(start: i32, cycles: i32, bars: i32): void {
  const t = tape();
  t.start = start;
  t.rows = 0;
  if (cycles > t.cycleCapacity) {
    t.cycleCapacity = capacityFor(cycles);
    t.cycles = Slice.allocate<i32>(t.cycleCapacity);
    t.rowsThrough = Slice.allocate<i32>(t.cycleCapacity);
    t.nextDay = Slice.allocate<i32>(t.cycleCapacity + 1);
    t.firstArrival = Slice.allocate<i32>(t.cycleCapacity + 1);
    if (!ONE) {
      t.equity = Slice.allocate<f64>(t.cycleCapacity + 1);
      t.gross = Slice.allocate<f64>(t.cycleCapacity + 1);
      t.closes = Slice.allocate<f64>(t.cycleCapacity + 1);
    }
  }
  if (bars > t.arrivalCapacity) {
    t.arrivalCapacity = capacityFor(bars);
    t.arrivalInstrument = Slice.allocate<i32>(t.arrivalCapacity);
    t.arrivalBar = Slice.allocate<i32>(t.arrivalCapacity);
  }
  t.firstArrival[0] = 0;
}

/** Adds a row, whose bars are the arrivals up to `arrivals`. `day` is the latest among them. */
export function addRow(cycle: i32, day: i32, arrivals: i32): void {
  const t = tape();
  const row = t.rows++;
  // A long bar's label may lie before a short one's that is known earlier, so days only move forward.
  const startsDay = t.days === 0 || day > t.lastDay;
  if (startsDay) {
    if (t.days++ === 0) t.firstDay = day;
    t.lastDay = day;
  }
  t.cycles[row] = cycle;
  t.firstArrival[row + 1] = arrivals;
  t.nextDay[row] = startsDay ? row : NEVER;
  t.nextDay[row + 1] = NEVER;
}

/** Reads a block's bars from the inputs. */
export function loadBlock(start: i32, end: i32): void {
  const t = tape();
  let bars = 0;
  for (let index = 0; index < instrumentCount(); index++) {
    const days = barInput(index, BarField.Day);
    clearBars(instrumentAt(index), days.to - days.from);
    bars += days.to - days.from;
  }
  clearTape(start, end - start, bars);
  t.eventCount = 0;
  sortArrivals(end - start);
  for (let cycle = start, arrival = 0; cycle < end; cycle++) {
    const last = t.rowsThrough[cycle - start];
    let day = -NEVER;
    for (; arrival < last; arrival++) day = max(day, loadBar(arrival, cycle));
    if (day !== -NEVER) addRow(cycle, day, last);
    t.rowsThrough[cycle - start] = t.rows;
  }
  t.dense = t.rows === end - start;
  for (let row = t.rows - 1; row >= 0; row--) t.nextDay[row] = min(t.nextDay[row], t.nextDay[row + 1]);
  for (let index = 0; index < instrumentCount(); index++) indexBars(instrumentAt(index));
  if (!ONE) findLapses();
}

/** A counting sort by cycle. It borrows `rowsThrough`, and leaves there where each cycle's arrivals end. */
function sortArrivals(cycles: i32): void {
  const t = tape();
  const places = t.rowsThrough;
  memory.fill(changetype<usize>(places), 0, 4 * cycles);
  for (let index = 0; index < instrumentCount(); index++) {
    const days = barInput(index, BarField.Day);
    for (let at = days.from; at < days.to; at++) places[days.cycles[at] - t.start] += 1;
  }
  for (let i = 0, total = 0; i < cycles; i++) {
    const count = places[i];
    places[i] = total;
    total += count;
  }
  for (let index = 0; index < instrumentCount(); index++) {
    const days = barInput(index, BarField.Day);
    for (let at = days.from; at < days.to; at++) {
      const arrival = places[days.cycles[at] - t.start];
      places[days.cycles[at] - t.start] = arrival + 1;
      t.arrivalInstrument[arrival] = index;
      t.arrivalBar[arrival] = at - days.from;
    }
  }
}

/** Returns the bar's day. */
function loadBar(arrival: i32, cycle: i32): i32 {
  const index = tape().arrivalInstrument[arrival];
  const days = barInput(index, BarField.Day);
  const opened = barInput(index, BarField.Opened);
  const at = days.from + tape().arrivalBar[arrival];
  addBar(
    index,
    cycle,
    barInput(index, BarField.Open).values[at],
    barInput(index, BarField.High).values[at],
    barInput(index, BarField.Low).values[at],
    barInput(index, BarField.Close).values[at],
    opened.to > 0 ? <i32>opened.values[at] : NEVER,
  );
  return <i32>days.values[at];
}
