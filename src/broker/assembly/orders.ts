// The table of orders: each position's in a list, oldest first. A SIMPLE build has at most one.

import { Order, Position } from "./account-records";
import { allocate } from "./host";
import { account, instrumentOf, onlyOrder, orderBytes } from "./layout";
import { clear } from "./memory";
import { ScriptOrder } from "./script/records";

export function hasOrders(position: Position): bool {
  return position.firstOrder !== null;
}

export function oldestOrder(position: Position): Order {
  return SIMPLE ? onlyOrder(position) : changetype<Order>(position.firstOrder);
}

export function newestOrder(position: Position): Order {
  return SIMPLE ? onlyOrder(position) : changetype<Order>(position.lastOrder);
}

export function hasNextOrder(order: Order): bool {
  return !SIMPLE && order.next !== null;
}

export function nextOrder(order: Order): Order {
  return changetype<Order>(order.next);
}

export function isResting(order: Order): bool {
  return !SIMPLE && order.resting;
}

/** Whether an order has yet to reach the market. */
export function awaitsOpen(position: Position): bool {
  return hasOrders(position) && !isResting(newestOrder(position));
}

/** The latest order that was placed by the open of a bar, unless it already rests. */
export function dueOrder(position: Position, bar: i32): Order | null {
  if (bar < 0 || !hasOrders(position)) return null;
  const opened = instrumentOf(position).opened[bar];
  let due = oldestOrder(position);
  while (hasNextOrder(due) && nextOrder(due).cycle <= opened) due = nextOrder(due);
  return due.resting || due.cycle > opened ? null : due;
}

/** Adds an order with no levels. A SIMPLE one takes the place of the last, and keeps its levels until they are set. */
export function addOrder(position: Position, cycle: i32): Order {
  const order = SIMPLE ? onlyOrder(position) : allocateOrder();
  order.cycle = cycle;
  if (!SIMPLE && hasOrders(position)) newestOrder(position).next = order;
  else position.firstOrder = order;
  if (!SIMPLE) position.lastOrder = order;
  return order;
}

function allocateOrder(): Order {
  const spare = account().spareOrders;
  const address = spare ? changetype<usize>(spare) : allocate(<i32>max(offsetof<ScriptOrder>(), orderBytes()));
  if (spare) account().spareOrders = spare.next;
  clear<ScriptOrder>(address);
  return changetype<Order>(address);
}

/** Its fields can be read until the next order is added. */
export function removeOldestOrder(position: Position): void {
  if (SIMPLE) position.firstOrder = null;
  else removeOrder(position, oldestOrder(position));
}

export function removeOrder(position: Position, order: Order): void {
  let before: Order | null = null;
  for (let each = oldestOrder(position); each !== order; each = nextOrder(each)) before = each;
  if (before) before.next = order.next;
  else position.firstOrder = order.next;
  if (order === position.lastOrder) position.lastOrder = before;
  order.id = 0;
  order.next = account().spareOrders;
  account().spareOrders = order;
}

export function cancelOrdersBefore(position: Position, kept: Order): void {
  while (!SIMPLE && oldestOrder(position) !== kept) removeOldestOrder(position);
}

export function cancelOrders(position: Position): void {
  while (hasOrders(position)) removeOldestOrder(position);
}

/** The side that would be held if every order filled. */
export function intendedSide(position: Position): i32 {
  if (!hasOrders(position)) return position.side;
  const target = newestOrder(position).target;
  return i32(target > 0) - i32(target < 0);
}
