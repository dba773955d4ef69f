// A script's orders and entries in one source. The broker's memory holds their state; these lists
// only give the script the same object for the same order or entry.

import { formatCount, LIMITS } from "../../core/limits.js";
import type { Entry, Order, OrderRequest, ScriptFill } from "../../core/script.js";
import { Action, EntryFigure, FillFigure, OrderFigure, Reason } from "../assembly/protocol.js";
import type { BrokerCore, Instrument } from "../core.js";
import type { FillRecord } from "../journal.js";
import { EntryHandle, type LedgerAccess, type Located, OrderHandle, readOnly } from "./handles.js";
import { checkLevel, checkShare, copyOrder, writeOrder } from "./order-check.js";
import type { Lanes, Present } from "./present.js";

/** An order of any action. */
class Placed implements Located {
  id = 0;
  address = 0;
  action = Action.Size;
  tag: string | undefined = undefined;
  /** For an order to buy or sell: the script's view of it, and its group's name and id. */
  order: Order | undefined = undefined;
  groupName: OrderRequest["group"] = undefined;
  group = 0;
  /** For one that closes an entry, and by what share. */
  held: Held | undefined = undefined;
  share = 1;
}

interface Held extends Located {
  readonly side: Entry["side"];
  readonly price: number;
  readonly time: number;
  readonly tag: string | undefined;
  /** Made when the script first asks for it. */
  entry: Entry | undefined;
}

/** An order that has yet to fill, as plain data. */
export type WorkingOrder =
  | (OrderRequest & { readonly action: "buy" | "sell" })
  | { readonly action: "flatten" }
  | { readonly action: "close"; readonly tag: string | undefined; readonly price: number; readonly share: number };

const NO_ENTRIES: readonly Entry[] = Object.freeze([]);

/** Plain fields, since V8 is sure to inline a getter only if it is tiny, and otherwise boxes its result. */
export class Holding {
  position = 0;
  units = 0;
  averagePrice = Number.NaN;
}

export class Ledger implements LedgerAccess {
  readonly holding = new Holding();
  private readonly placed: Placed[] = [];
  private readonly held: Held[] = [];
  private shownEntries: readonly Entry[] | undefined = NO_ENTRIES;
  /** What the latest fill came from. */
  private filledOrder: Order | undefined = undefined;
  private filledEntry: Held | undefined = undefined;
  private readonly orderIdOffset: number;
  private readonly entryIdOffset: number;
  /** For errors. */
  private readonly buyCall: string;
  private readonly sellCall: string;

  constructor(
    private readonly core: BrokerCore,
    private readonly index: number,
    readonly instrument: Instrument,
    private readonly hasMoney: boolean,
    private readonly now: Present,
    readonly lanes: Lanes,
  ) {
    this.orderIdOffset = core.exports.orderIdOffset();
    this.entryIdOffset = core.exports.entryIdOffset();
    this.buyCall = `${instrument.name}.buy`;
    this.sellCall = `${instrument.name}.sell`;
  }

  /** Whether a fill has changed the average price in a way that only `weighPrices` can tell. */
  get needsWeighing(): boolean {
    return this.holding.position !== 0 && Number.isNaN(this.holding.averagePrice);
  }

  get entries(): readonly Entry[] {
    this.shownEntries ??= Object.freeze(this.liveEntries().map((held) => this.entryOf(held)));
    return this.shownEntries;
  }

  get orders(): Order[] {
    const orders: Order[] = [];
    for (const { order } of this.liveOrders()) if (order) orders.push(order);
    return orders;
  }

  workingOrders(): WorkingOrder[] {
    return this.liveOrders().flatMap(({ action, order, held, tag, share }): WorkingOrder | [] => {
      if (order) {
        const { side, ...request } = order;
        return { action: side, ...request };
      }
      if (held) return { action: "close", tag, price: held.price, share };
      return action === Action.Flatten ? { action: "flatten" } : [];
    });
  }

  trade(side: Order["side"], request: OrderRequest): Order {
    const call = side === "buy" ? this.buyCall : this.sellCall;
    this.makeRoom(call);
    const placed = new Placed();
    const order: Order = new OrderHandle(this, placed, side);
    copyOrder(request, order, call, this.lanes.close[this.now.row], this.hasMoney);
    if (this.held.length + this.placed.length >= LIMITS.entries && this.entriesIfFilled(side) >= LIMITS.entries) {
      throw new RangeError(`${call}: it would pass the limit of ${formatCount(LIMITS.entries)} open entries`);
    }
    placed.order = readOnly(order);
    placed.tag = order.tag;
    placed.groupName = order.group;
    if (order.group !== undefined) placed.group = this.groupOf(order.group);
    placed.action = writeOrder(this.core.transfer, order);
    this.submit(placed, undefined);
    return placed.order;
  }

  flatten(): void {
    // Scripts ask for this on every bar of a downtrend.
    if (this.holding.position === 0 && this.liveOrders().length === 0) this.requireActive("flatten");
    else this.request("flatten", Action.Flatten, 0, undefined);
  }

  cancelAll(): void {
    const live = this.liveOrders();
    // Newest first, since a cancel may shorten the list from its own place on.
    for (let i = live.length - 1; i >= 0; i--) if (live[i].order) this.cancel(live[i]);
  }

  isWorking({ address, id }: Located): boolean {
    return this.core.wordAt(address + this.orderIdOffset) === id;
  }

  isHeld({ address, id }: Located): boolean {
    return this.core.wordAt(address + this.entryIdOffset) === id;
  }

  cancel(order: Located): void {
    if (this.isWorking(order)) this.amend("cancel", Action.Cancel, order, 0);
  }

  close(held: Held, given: unknown): void {
    const share = checkShare("the share of an entry to close", given);
    if (!this.isHeld(held)) return;
    const placed = this.request("close", Action.CloseEntry, share, held);
    placed.tag = held.tag;
    placed.held = held;
    placed.share = share;
  }

  moveLevel(entry: Located, key: "stopAt" | "takeAt", given: unknown): void {
    const price = checkLevel(key, given);
    if (this.isHeld(entry)) this.amend(key, key === "stopAt" ? Action.MoveStop : Action.MoveTake, entry, price);
  }

  read(entry: Located, figure: EntryFigure): number {
    if (!this.isHeld(entry)) return Number.NaN;
    this.core.exports.writeEntry(this.index, this.now.bar, entry.address);
    return this.core.transfer[figure];
  }

  /** Takes a fill, by FillFigure, and returns its tag. The broker is in the middle of it, and so must not be called. */
  noteFill(fill: Float64Array): string | undefined {
    const id = fill[FillFigure.Cause] | 0;
    const size = fill[FillFigure.Size];
    const reason = fill[FillFigure.Reason];
    const placed = reason === Reason.Signal ? withId(this.placed, id) : undefined;
    let held = placed
      ? placed.held
      : reason === Reason.Ruin || reason === Reason.Margin
        ? undefined
        : withId(this.held, id);
    if (size === 0) truncate(this.held, 0);
    if (Math.abs(size) > Math.abs(this.holding.position)) {
      held = {
        id,
        address: fill[FillFigure.NewestEntry] | 0,
        side: size > 0 ? "long" : "short",
        price: fill[FillFigure.Price],
        time: this.lanes.time[this.now.row],
        tag: placed?.tag,
        entry: undefined,
      };
      this.held.push(held);
    }
    this.holding.averagePrice = this.holding.position === 0 ? fill[FillFigure.Price] : Number.NaN;
    this.holding.position = size + 0;
    this.holding.units = fill[FillFigure.Units] + 0;
    this.shownEntries = size === 0 ? NO_ENTRIES : undefined;
    this.filledOrder = placed?.order;
    this.filledEntry = held;
    return placed ? placed.tag : held?.tag;
  }

  /** The latest fill, as the script is told of it. */
  describe({ source, bar, side, units, price, costs, reason, tag }: FillRecord): ScriptFill {
    const time = this.lanes.time[this.now.row];
    const entry = this.filledEntry && this.entryOf(this.filledEntry);
    return { source, bar, side, units, price, costs, reason, tag, time, order: this.filledOrder, entry };
  }

  weighPrices(): void {
    if (!this.needsWeighing) return;
    const entries = this.liveEntries();
    // About the first price, so that equal prices give exactly that.
    const first = entries[0].price;
    let sum = 0;
    for (const held of entries) sum += this.read(held, EntryFigure.Units) * (held.price - first);
    this.holding.averagePrice = first + sum / Math.abs(this.holding.units);
  }

  private entryOf(held: Held): Entry {
    held.entry ??= new EntryHandle(this, held, held.side, held.price, held.time, held.tag);
    return held.entry;
  }

  /** The most entries on one side that its working orders could bring the position to. */
  private entriesIfFilled(side: Order["side"]): number {
    const held = this.holding.position > 0 === (side === "buy") ? this.liveEntries().length : 0;
    return held + this.orders.filter((order) => order.side === side).length;
  }

  private liveOrders(): Placed[] {
    const { placed } = this;
    let kept = 0;
    for (const each of placed) if (this.isWorking(each)) placed[kept++] = each;
    return truncate(placed, kept);
  }

  private liveEntries(): Held[] {
    const { held } = this;
    let kept = 0;
    for (const each of held) if (this.isHeld(each)) held[kept++] = each;
    return truncate(held, kept);
  }

  /** A group has the id of its first order. */
  private groupOf(name: string | number): number {
    return this.placed.find(({ groupName }) => groupName === name)?.group ?? this.now.lastId + 1;
  }

  private amend(call: string, action: Action, subject: Located, price: number): void {
    this.requireActive(call);
    const { core, now } = this;
    now.touched = true;
    core.transfer[0] = price;
    if (!core.exports.amendNow(this.index, now.cycle, now.bar, action, subject.address, subject.id)) {
      this.request(call, action, price, subject);
    }
  }

  /** Places an order that neither buys nor sells. */
  private request(call: string, action: Action, amount: number, subject: Located | undefined): Placed {
    this.makeRoom(call);
    const { transfer } = this.core;
    // For so few, a loop is quicker than `fill`.
    for (let figure = 0; figure < OrderFigure.Count; figure++) transfer[figure] = 0;
    transfer[OrderFigure.Amount] = amount;
    const placed = new Placed();
    placed.action = action;
    this.submit(placed, subject);
    return placed;
  }

  private makeRoom(call: string): void {
    this.requireActive(call);
    const { length } = this.placed;
    // Forgetting the orders that have gone at each doubling costs little for each.
    const isDue = length >= LIMITS.workingOrders || (length & (length - 1)) === 0;
    if (isDue && this.liveOrders().length >= LIMITS.workingOrders) {
      throw new RangeError(
        `${this.instrument.name} has ${formatCount(LIMITS.workingOrders)} working orders, which is the limit; cancel some, or give them expireAfter`,
      );
    }
  }

  /** Its amount and its levels are in the transfer area. */
  private submit(placed: Placed, subject: Located | undefined): void {
    const { core, now } = this;
    const { transfer } = core;
    placed.id = ++this.now.lastId;
    transfer[OrderFigure.Id] = placed.id;
    transfer[OrderFigure.Action] = placed.action;
    transfer[OrderFigure.Group] = placed.group;
    transfer[OrderFigure.Subject] = subject ? subject.address : 0;
    transfer[OrderFigure.SubjectId] = subject ? subject.id : 0;
    placed.address = core.exports.submitOrder(this.index, now.cycle, now.bar);
    this.placed.push(placed);
    now.touched = true;
  }

  private requireActive(call: string): void {
    if (!this.now.isActive) throw new Error(`${call} was called outside onBar, onFill and onTrade; move it into one`);
  }
}

function withId<T extends Located>(list: readonly T[], id: number): T | undefined {
  return list.find((each) => each.id === id);
}

/** Setting `length` calls into V8's runtime, and frees the room that the next `push` needs. */
function truncate<T>(list: T[], length: number): T[] {
  while (list.length > length) list.pop();
  return list;
}
