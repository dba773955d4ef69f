import * as aura from "aura-sim";
import fc from "fast-check";

// To cover another node, source or kind of order, add a line to one of these tables. Each entry is given `pick`,
// whose functions each draw a stream made so far, or an argument.

/** Streams that exist before any node does. */
export const LEAVES = {
  close: (bars) => bars.close,
  open: (bars) => bars.open,
  high: (bars) => bars.high,
  low: (bars) => bars.low,
  slowClose: (bars) => aura.resample(bars, "4h").close,
  position: (bars) => aura.position(bars),
};

/** More of them, for a graph of several sources. A graph uses some. */
const MORE_LEAVES = {
  otherClose: ({ other }) => other.close,
  otherPosition: ({ other }) => aura.position(other),
  otherInTokyo: ({ other }) => aura.resample(other, "6h", { zone: "Asia/Tokyo", offset: "20m" }).high,
  mid: ({ quotes }) => quotes.mid,
  quotedBars: ({ quotes }) => aura.resample(quotes, "45m").low,
  quotesHeld: ({ quotes }) => aura.barsInTrade(quotes),
  entryPrice: ({ bars }) => aura.entryPrice(bars),
  newYorkDay: ({ bars }) => aura.resample(bars, "1d", { zone: "America/New_York", offset: "-7h" }).open,
};

/** The mean of two streams, in the cycles that bring both. */
export const together = aura.defineNode({
  name: "together",
  inputs: [aura.input.f64("a"), aura.input.f64("b")],
  firing: "all",
  create: () => ({ eval: (ctx) => ctx.emit((ctx.f64(0) + ctx.f64(1)) / 2) }),
});

/** Nodes that need several sources to be of interest. */
const JOINS = {
  together: (pick) => together(pick.number(), pick.number()),
};

/** Nodes that give a number. */
export const NUMBERS = {
  sma: (pick) => aura.sma(pick.number(), pick.length()),
  add: (pick) => aura.add(pick.number(), pick.operand()),
  sub: (pick) => aura.sub(pick.number(), pick.operand()),
  mul: (pick) => aura.mul(pick.number(), pick.operand()),
  div: (pick) => aura.div(pick.number(), pick.operand()),
  sign: (pick) => aura.sign(pick.number()),
  cross: (pick) => aura.cross(pick.number(), pick.operand()),
  max: (pick) => aura.max(pick.number(), pick.operand()),
  round: (pick) => aura.round(pick.number(), 3),
  select: (pick) => aura.select(pick.condition(), pick.number(), pick.operand()),
  filter: (pick) => aura.filter(pick.number(), pick.condition()),
  together: (pick) => aura.together(pick.number(), pick.number()).b,
  change: (pick) => aura.change(pick.number(), pick.length()),
  barsSince: (pick) => aura.barsSince(pick.condition()),
  valueWhen: (pick) => aura.valueWhen(pick.condition(), pick.operand()),
  timeOfDay: (pick) => aura.timeOfDay(pick.bars.time),
  delay: (pick) => aura.delay(pick.number()),
  feedback: (pick) => aura.feedback(0, (last) => aura.div(aura.add(last, pick.number()), 2)),
};

/** Nodes that give a condition. */
export const CONDITIONS = {
  gt: (pick) => aura.gt(pick.number(), pick.operand()),
  crossAbove: (pick) => aura.crossAbove(pick.number(), pick.operand()),
  and: (pick) => aura.and(pick.condition(), aura.not(pick.condition())),
  lt: (pick) => aura.lt(pick.number(), pick.operand()),
};

const crossing = (pick) => {
  const stream = pick.number();
  return aura.cross(stream, aura.sma(stream, pick.length()));
};

export const ORDERS = {
  crossing: (pick) => ({ target: crossing(pick) }),
  protected: (pick) => ({ target: crossing(pick), stop: pick.distance(), take: pick.distance() }),
  trailing: (pick) => ({ target: crossing(pick), trail: pick.distance() }),
  condition: (pick) => ({ target: pick.condition() }),
  rules: (pick) => ({ enterLong: pick.condition(), exitLong: pick.condition(), enterShort: pick.condition() }),
};

const step = (...tables) =>
  fc.record({
    name: fc.constantFrom(...tables.flatMap(Object.keys)),
    draws: fc.array(fc.nat(99), { minLength: 6, maxLength: 6 }),
  });

/** A graph as plain data, so that a counterexample prints and shrinks. `strategyOf` builds it. */
export const graphs = fc.record({
  steps: fc.array(step(NUMBERS, CONDITIONS), { maxLength: 12, size: "max" }),
  orders: step(ORDERS),
});

/** The same over the sources `bars`, `other` and `quotes`, all of them traded. */
export const wideGraphs = fc.record({
  leaves: fc.subarray(Object.keys(MORE_LEAVES)),
  steps: fc.array(fc.oneof(step(NUMBERS, CONDITIONS), step(JOINS)), { maxLength: 10, size: "max" }),
  orders: step(ORDERS),
  trade: fc.record({ other: step(ORDERS), quotes: step(ORDERS) }),
});

const lengths = fc.uniqueArray(fc.integer({ min: 1, max: 30 }), { minLength: 1, maxLength: 3 });

/** Values for the parameters that every such strategy has. */
export const grids = fc.record({ a: lengths, b: lengths, level: fc.subarray([0, 1.2, 7.5], { minLength: 1 }) });

export function strategyOf({ steps, orders, leaves = [], trade = undefined }) {
  return aura.strategy({
    name: "random",
    sources: ["bars", ...Object.keys(trade ?? {})],
    params: { a: aura.int(2), b: aura.int(5), level: aura.real(0) },
    build(sources, { a, b, level }) {
      const { bars } = sources;
      const numbers = Object.values(LEAVES).map((leaf) => leaf(bars));
      numbers.push(...leaves.map((leaf) => MORE_LEAVES[leaf](sources)));
      const conditions = [aura.gt(bars.close, bars.open), aura.lt(bars.close, bars.open)];
      const plot = {};
      const picker = (draws) => {
        let drawn = 0;
        const from = (list) => list[draws[drawn++ % draws.length] % list.length];
        return {
          bars,
          number: () => from(numbers),
          operand: () => from([...numbers, level, 0, 1.2]),
          condition: () => from(conditions),
          length: () => from([a, b, 1, 3]),
          distance: () => aura.pips(from([level, 0, 5, 20]), bars),
        };
      };
      for (const [i, { name, draws }] of steps.entries()) {
        const [table, made] = name in CONDITIONS ? [CONDITIONS, conditions] : [{ ...NUMBERS, ...JOINS }, numbers];
        // Plotted, so that no node is dropped as unused.
        plot[`${name}${i}`] = table[name](picker(draws));
        made.push(plot[`${name}${i}`]);
      }
      const place = ({ name, draws }) => ORDERS[name](picker(draws));
      const others = Object.entries(trade ?? {}).map(([source, drawn]) => [source, place(drawn)]);
      return { ...place(orders), trade: Object.fromEntries(others), plot };
    },
  });
}
