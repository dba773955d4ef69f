// What a strategy with a universe or weights needs of its data before it can run.

import { InputError } from "../core/errors.js";
import { lowerBound, type Prices, sharedArray } from "../core/prices.js";
import { unite } from "../data/members/rows.js";
import { WrittenZones } from "../data/rows/written-zones.js";
import { withMembers } from "../graph/blueprint/members.js";
import type { Portfolio } from "../graph/blueprint/types.js";
import type { Strategy } from "../strategy/strategy.js";
import { calendarOf, isDated } from "../time/calendar.js";
import { formatSpan, spanNanos, toMillis } from "../time/units.js";

/** The strategy for these members. Each variant keeps the blueprint as it was written. */
export function forMembers(strategy: Strategy, members: readonly string[]): Strategy {
  return {
    ...strategy,
    variant(choices, audited) {
      const variant = strategy.variant(choices, audited);
      const { blueprint: written, catalog } = variant;
      const blueprint = withMembers(written, catalog, members);
      return blueprint === written ? variant : { ...variant, written, blueprint };
    },
  };
}

/**
 * A source with a row wherever a member has one, whose close is the row's number. Named sources may have bars of
 * several lengths, and then the shortest count.
 */
export function calendarOfPortfolio(
  { members }: Portfolio,
  data: ReadonlyMap<string, Prices>,
  universe?: string,
): Prices {
  const lengthOf = (name: string): bigint => spanNanos((data.get(name) as Prices).barLength);
  const shortest = members.reduce((a, b) => (lengthOf(b) < lengthOf(a) ? b : a));
  const model = data.get(shortest) as Prices;
  const isAlike = (name: string): boolean =>
    lengthOf(name) === lengthOf(shortest) && data.get(name)?.labels === model.labels;
  const odd = members.find((name) => !isAlike(name));
  if (universe && odd) {
    const bars = (name: string): string => {
      const { barLength, labels } = data.get(name) as Prices;
      return `${name} has ${formatSpan(barLength)} bars labelled by their ${labels === "start" ? "start" : "end"}`;
    };
    throw new InputError(`the members of ${universe} must have bars alike, but ${bars(shortest)} and ${bars(odd)}`);
  }
  const alike = members.filter(isAlike).map((name) => data.get(name) as Prices);
  const union = alike.map((each) => each.time).reduce(unite);
  const time = sharedArray(BigInt64Array, union.length);
  time.set(union);
  const close = sharedArray(Float64Array, time.length);
  for (let row = 0; row < close.length; row++) close[row] = row + 1;
  const columns = model.kind === "bars" ? { open: close, high: close, low: close, close } : { mid: close, close };
  const isOneZone = !isDated(model.barLength) || alike.every(({ zone }) => zone === model.zone);
  return { ...model, time, columns, zone: isOneZone ? model.zone : zoneOfRows(time, alike) };
}

/** A file that writes its offsets knows them only for its own years, so each row takes that of a member that has it. */
function zoneOfRows(labels: BigInt64Array, members: readonly Prices[]): string | undefined {
  const zones = new WrittenZones();
  for (const label of labels) {
    const owner = members.find(({ time }) => time[lowerBound(time, label)] === label) as Prices;
    zones.add(toMillis(calendarOf(owner).toWall(label) - label) / 1000, toMillis(label) / 1000);
  }
  return zones.name();
}
