/**
 * Where the records lie. A tape is followed by its instruments, and an account by its statistics, books and
 * positions. Both are allocated for the job's number of instruments.
 *
 * On some processors every access to memory is range-checked unless its address is a constant. So the selected tape and
 * account are copied to constant addresses: whole for ONE instrument, where every function here folds, and else their headers.
 */
import { Account, Book, Entry, Exposure, OpenTrade, Order, Outcome, Position, Signals } from "./account-records";
import { Curve } from "./curve";
import { Daily } from "./daily";
import { Input, Instrument, Tape } from "./market-records";
import { allocateZeros, Slice, sizeOf } from "./memory";
import { BarField, FROZEN, Key, TRANSFER, TRANSFER_LENGTH } from "./protocol";
import { TradeTotals } from "./trade-totals";

const AFTER_TRANSFER = <usize>(TRANSFER + 8 * TRANSFER_LENGTH);

let instruments = 0;
let inputsAt: usize = 0;
/** The selected tape and account in the arena; 0 for none. */
let tapeAt: usize = 0;
let accountAt: usize = 0;

/** Starts a job in a fresh arena, and returns the address of its table of inputs. */
export function resetLayout(count: i32): usize {
  instruments = count;
  tapeAt = 0;
  accountAt = 0;
  if (ONE) memory.fill(inputs(), 0, inputBytes());
  else inputsAt = allocateZeros(inputBytes() * count);
  return inputs();
}

export function allocateTape(): usize {
  return allocateZeros(tapeBytes());
}

export function allocateAccount(): usize {
  return allocateZeros(accountBytes());
}

export function selectTape(address: usize): void {
  exchange(changetype<usize>(tape()), tapeAt, address, copiedTapeBytes());
  tapeAt = address;
}

export function selectAccount(address: usize): void {
  exchange(changetype<usize>(account()), accountAt, address, ONE ? accountBytes() : headerBytes());
  accountAt = address;
}

function exchange(place: usize, leaving: usize, entering: usize, bytes: usize): void {
  if (leaving === entering) return;
  if (leaving !== 0) copy(leaving, place, bytes);
  copy(place, entering, bytes);
}

/** For a few hundred bytes, this is quicker than the call that `memory.copy` makes. */
function copy(to: usize, from: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) v128.store(to + at, v128.load(from + at));
}

function inVectors(bytes: usize): usize {
  return (bytes + 15) & ~15;
}

function after<T, Before>(before: Before): T {
  return changetype<T>(changetype<usize>(before) + sizeOf<Before>());
}

export function instrumentCount(): i32 {
  return ONE ? 1 : instruments;
}

export function transfer(): Slice<f64> {
  return changetype<Slice<f64>>(<usize>TRANSFER);
}

function inputs(): usize {
  return ONE ? AFTER_TRANSFER : inputsAt;
}

function inputBytes(): usize {
  return inVectors(offsetof<Input>() * <usize>(BarField.Count + Key.Count));
}

export function barInput(index: i32, field: i32): Input {
  return changetype<Input>(inputs() + (ONE ? 0 : inputBytes() * index) + offsetof<Input>() * field);
}

export function keyInput(position: Position, key: i32): Input {
  return barInput(indexOf(position), BarField.Count + key);
}

function tapeHeaderBytes(): usize {
  return inVectors(sizeOf<Tape>());
}

function tapeBytes(): usize {
  return inVectors(tapeHeaderBytes() + sizeOf<Instrument>() * instrumentCount());
}

function copiedTapeBytes(): usize {
  return ONE ? tapeBytes() : tapeHeaderBytes();
}

export function tape(): Tape {
  return changetype<Tape>(AFTER_TRANSFER + inputBytes());
}

export function instrumentAt(index: i32): Instrument {
  return changetype<Instrument>(
    (ONE ? changetype<usize>(tape()) : tapeAt + sizeOf<Instrument>() * index) + tapeHeaderBytes(),
  );
}

export function instrumentOf(position: Position): Instrument {
  return instrumentAt(indexOf(position));
}

export function headerBytes(): usize {
  return inVectors(
    sizeOf<Account>() + sizeOf<TradeTotals>() + sizeOf<Daily>() + 2 * (sizeOf<Book>() + sizeOf<Curve>()),
  );
}

export function positionBytes(): usize {
  const slots = SIMPLE ? orderBytes() + sizeOf<Entry>() : 0;
  const streams = sizeOf<Signals>() + valueBytes() + tradeBytes();
  return sizeOf<Position>() + sizeOf<Outcome>() + 2 * sizeOf<Exposure>() + streams + slots;
}

export function valueBytes(): usize {
  return 8 * (LEAN ? Key.Risk : Key.Count);
}

function tradeBytes(): usize {
  return LEAN ? 0 : sizeOf<OpenTrade>() + 8 * FROZEN;
}

/** An order that a signal placed is followed by its values of `atEntry`. */
export function orderBytes(): usize {
  return sizeOf<Order>() + (LEAN ? 0 : 8 * FROZEN);
}

function accountBytes(): usize {
  return inVectors(headerBytes() + positionBytes() * instrumentCount());
}

export function account(): Account {
  return changetype<Account>(changetype<usize>(tape()) + copiedTapeBytes());
}

export function hasMoney(): bool {
  return LEAN ? FUNDED !== 0 : account().withMoney;
}

export function isScripted(): bool {
  return !SIMPLE && account().scripted;
}

export function isWeighted(): bool {
  return !ONE && account().weighted;
}

export function isPortfolio(): bool {
  return !ONE && account().portfolio;
}

export function fillsAtClose(): bool {
  return !LEAN && account().withCloseFills;
}

export function tradeTotals(): TradeTotals {
  return after<TradeTotals, Account>(account());
}

export function daily(): Daily {
  return after<Daily, TradeTotals>(tradeTotals());
}

export function pips(): Book {
  return after<Book, Daily>(daily());
}

export function money(): Book {
  return after<Book, Curve>(curveOf(pips()));
}

/** The book that ratios are taken from. */
export function mainBook(): Book {
  return hasMoney() ? money() : pips();
}

export function curveOf(book: Book): Curve {
  return after<Curve, Book>(book);
}

export function positionAt(index: i32): Position {
  return changetype<Position>(
    (ONE ? changetype<usize>(account()) : accountAt + positionBytes() * index) + headerBytes(),
  );
}

export function indexOf(position: Position): i32 {
  return ONE ? 0 : position.index;
}

export function outcomeOf(position: Position): Outcome {
  return after<Outcome, Position>(ONE ? positionAt(0) : position);
}

export function exposureOf(position: Position, book: Book): Exposure {
  const inPips = after<Exposure, Outcome>(outcomeOf(position));
  return book === pips() ? inPips : after<Exposure, Exposure>(inPips);
}

export function signalsOf(position: Position): Signals {
  return after<Signals, Exposure>(after<Exposure, Exposure>(after<Exposure, Outcome>(outcomeOf(position))));
}

/** The latest value of each Key. */
export function valuesOf(position: Position): Slice<f64> {
  return after<Slice<f64>, Signals>(signalsOf(position));
}

/** A LEAN build has none. */
export function tradeOf(position: Position): OpenTrade {
  return changetype<OpenTrade>(changetype<usize>(valuesOf(position)) + valueBytes());
}

export function frozenOf(position: Position): Slice<f64> {
  return after<Slice<f64>, OpenTrade>(tradeOf(position));
}

export function frozenIn(order: Order): Slice<f64> {
  return after<Slice<f64>, Order>(order);
}

/** A SIMPLE position has room for its only order and its only entry. */
export function onlyOrder(position: Position): Order {
  return changetype<Order>(changetype<usize>(tradeOf(position)) + tradeBytes());
}

export function onlyEntry(position: Position): Entry {
  return changetype<Entry>(changetype<usize>(onlyOrder(position)) + orderBytes());
}
