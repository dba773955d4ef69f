// The broker's entry points. Most act on the tape and the account that were selected last.

import { Book } from "./account-records";
import { resetAgenda } from "./agenda";
import { clearDue, resetDue } from "./cycle";
import { setUnlisted } from "./delisting";
import { openInstrument } from "./instrument";
import {
  account,
  allocateAccount,
  allocateTape,
  curveOf,
  daily,
  instrumentAt,
  instrumentCount,
  money,
  pips,
  positionAt,
  resetLayout,
  selectAccount,
  selectTape,
  signalsOf,
  tape,
  tradeTotals,
  valuesOf,
} from "./layout";
import { allocateZeros, Slice } from "./memory";
import { Key, LEVEL_KEYS, MOVING_KEYS } from "./protocol";
import { forgetSnapshot } from "./script/snapshot";

export { controlBlock } from "./controlled";
export { concludeCycle } from "./cycle";
export { scheduleEvent, startWindow } from "./events";
export { addGivenMark, addGivenTrade } from "./history";
export * from "./script/requests";
export { finishBlock, skipThroughBlock, startBlock } from "./skipping";
export { writeStanding } from "./standing";
export { conclude, settle, takeBar, takeSignal, writeHoldings } from "./stepping";
export { logOpenTrades, writePositionSummary, writeSummary } from "./summary";
export { loadBlock } from "./tape";
export { inherit, rewindTape } from "./windows";

/** Starts a job in a fresh arena, and returns the address of its table of inputs. */
export function startJob(instruments: i32): usize {
  const inputs = resetLayout(instruments);
  resetDue();
  resetAgenda();
  forgetSnapshot();
  return inputs;
}

export function selectBoth(tapeAt: usize, accountAt: usize): void {
  // An error may have cut the last account's cycle short.
  clearDue();
  selectTape(tapeAt);
  selectAccount(accountAt);
}

/** Makes a tape, selects it and returns its address. */
export function createTape(): usize {
  const address = allocateTape();
  selectTape(address);
  return address;
}

export function setTerms(
  index: i32,
  quotes: bool,
  commission: f64,
  fee: f64,
  size: f64,
  sizeIsShare: bool,
  lot: f64,
  isInverse: bool,
): void {
  const instrument = instrumentAt(index);
  openInstrument(instrument, quotes);
  instrument.commission = commission;
  instrument.fee = fee;
  instrument.size = size;
  instrument.sizeIsShare = sizeIsShare;
  instrument.lot = lot;
  instrument.isInverse = isInverse;
}

/** A universe's members must be the first instruments. */
export function setListing(index: i32, isMember: bool, nameRank: i32): void {
  if (isMember) tape().members = index + 1;
  instrumentAt(index).nameRank = nameRank;
}

/** The host's answer to `chooseTicks`. */
export function setTicks(index: i32, scale: f64, ticksPerPip: f64, costPerUnit: f64, moneyPerTick: f64): void {
  const instrument = instrumentAt(index);
  if (tape().ticksPerPip === 0) tape().ticksPerPip = ticksPerPip;
  instrument.scale = scale;
  instrument.ticksPerPip = ticksPerPip;
  instrument.costPerUnit = costPerUnit;
  instrument.moneyPerTick = moneyPerTick;
  instrument.pipsPerTick = tape().ticksPerPip / ticksPerPip;
}

/** Makes an account on a tape, selects both and returns the account's address. A `cash` of 0 means no money book. */
export function createAccount(tapeAt: usize, cash: f64, fillAtClose: bool, barredSide: i32): usize {
  const address = allocateAccount();
  selectBoth(tapeAt, address);
  account().withMoney = cash > 0;
  account().withCloseFills = fillAtClose;
  account().barredSide = barredSide;
  if (!ONE) account().heldBits = changetype<Slice<u64>>(allocateZeros(8 * ((instrumentCount() >> 6) + 1)));
  openBook(money(), cash, true);
  openBook(pips(), 0, false);
  daily().opening = cash;
  daily().relative = cash > 0;
  tradeTotals().best = -Infinity;
  tradeTotals().worst = Infinity;
  return address;
}

function openBook(book: Book, start: f64, relative: bool): void {
  const curve = curveOf(book);
  book.settled = curve.last = curve.peak = start;
  curve.relative = relative;
}

/** Each argument after `index` has a bit for each Key: see Signals. */
export function openPosition(index: i32, streams: i32, constants: i32, doubted: i32): void {
  const position = positionAt(index);
  const signals = signalsOf(position);
  position.index = index;
  position.bar = -1;
  position.rate = 1;
  position.exit = instrumentAt(index).bid;
  if (!ONE) setUnlisted(position, index < tape().members);
  signals.streams = streams;
  signals.constants = constants;
  signals.doubted = doubted;
  signals.cold = streams & LEVEL_KEYS & ~MOVING_KEYS & ~(1 << Key.Priority);
  if (!ONE && streams & (1 << Key.Priority)) valuesOf(position)[Key.Priority] = NaN;
  signals.hasLevels = signals.cold !== 0;
}

/** Sets a level that is the same for the whole run. */
export function fixLevel(index: i32, key: i32, value: f64): void {
  valuesOf(positionAt(index))[key] = value;
  if (value !== 0) signalsOf(positionAt(index)).hasLevels = true;
}

export function startLog(days: bool, marksAndFills: bool): void {
  daily().logged = days;
  account().logsMarks = marksAndFills;
  account().logged = marksAndFills || account().scripted;
}

export function usePortfolio(weighted: bool): void {
  account().portfolio = true;
  account().weighted = weighted;
}

export function limitBorrowing(leverage: f64, maintenance: f64): void {
  account().leverage = leverage;
  account().maintenance = maintenance;
}
