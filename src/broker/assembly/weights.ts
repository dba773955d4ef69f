// Weights: targets that are shares of equity, and are sized afresh at each rebalance.

import { Order, Position } from "./account-records";
import { nextHeld, openGain, priceAtOpens } from "./equity";
import { account, instrumentCount, money, positionAt, tape } from "./layout";
import { heldValue, SLACK } from "./margin";
import { dueOrder, hasOrders, newestOrder } from "./orders";

/** An order's `equity` is NaN until the first opens at which its rebalance can fill. */
export function awaitsValuation(position: Position): bool {
  const order = position.lastOrder;
  return order !== null && isNaN(order.equity) && position.bar >= 0;
}

/** Gives each such order the equity at a row's opens. Call it before anything fills there. */
export function valueOrders(row: i32): void {
  let equity = money().settled;
  for (let index = nextHeld(0); index >= 0; index = nextHeld(index + 1)) {
    equity += openGain(positionAt(index), money(), priceAtOpens(positionAt(index), row));
  }
  for (let index = 0; index < instrumentCount(); index++) {
    for (let order = positionAt(index).firstOrder; order; order = order!.next) {
      if (isNaN(order.equity)) order.equity = equity;
    }
  }
}

/** The order that a position carries out at the current row's opens, or at its closes. */
export function fillingOrder(position: Position, atClose: bool): Order | null {
  if (!atClose) return dueOrder(position, position.bar);
  const order = position.lastOrder;
  return position.bar >= 0 && order !== null && order.cycle === tape().cycles[account().row] ? order : null;
}

/** The size of a weight that fills later. No room is kept for a member that may never list. */
function waitingWeight(position: Position): f64 {
  return hasOrders(position) && !position.unlisted ? abs(newestOrder(position).target) : 0;
}

/** Cuts the weights that are about to fill by one factor, so that the gross value stays within the leverage. */
export function cutWeights(atClose: bool): void {
  let equity = 0.0;
  let filling = 0.0;
  let waiting = 0.0;
  for (let index = 0; index < instrumentCount(); index++) {
    const order = fillingOrder(positionAt(index), atClose);
    if (!order) waiting += waitingWeight(positionAt(index));
    else if (order.target !== 0) {
      filling += abs(order.target);
      equity = order.equity;
    }
  }
  if (equity <= 0) return;
  // What cannot trade now keeps what it holds, or its part of the room if that is more.
  const part = min(1, account().leverage / (filling + waiting));
  let room = account().leverage;
  for (let index = 0; index < instrumentCount(); index++) {
    const position = positionAt(index);
    if (fillingOrder(position, atClose)) continue;
    room -= max(heldValue(position, atClose) / equity, part * waitingWeight(position));
  }
  if (filling <= room * SLACK) return;
  for (let index = 0; index < instrumentCount(); index++) {
    const order = fillingOrder(positionAt(index), atClose);
    if (!order || order.target === 0) continue;
    order.share = max(room, 0) / filling;
    account().reduced++;
  }
}
