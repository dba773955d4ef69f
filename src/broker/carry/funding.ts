import { EventKind } from "../assembly/protocol.js";
import type { Charge } from "./charge.js";
import { countKnown, type Rates } from "./rates.js";

/** At each of its times, a long pays the rate on its value, and a short receives it. */
export function funding(rates: Rates): Charge {
  let next: number | undefined;
  return (from, to, emit, isEnd) => {
    next ??= countKnown(rates, from);
    for (; rates.times[next] <= to; next++) {
      const knowsClose = isEnd && rates.times[next] === to;
      emit(EventKind.Funding, rates.values[next], +knowsClose);
    }
  };
}
