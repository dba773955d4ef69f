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

const lengths = fc.uniqueArray(fc.integer({ min: 1, max: 30 }), { minLength: 1, maxLength: 3 });

/** Values for the parameters that every such strategy has. */
export const grids = fc.record({ a: lengths, b: lengths, level: fc.subarray([0, 1.2, 7.5], { minLength: 1 }) });

export function strategyOf({ steps, orders }) {
  return aura.strategy({
    name: "random",
    params: { a: aura.int(2), b: aura.int(5), level: aura.real(0) },
    build({ bars }, { a, b, level }) {
      const numbers = Object.values(LEAVES).map((leaf) => leaf(bars));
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
          distance: () => aura.pips(from([level, 0, 5, 20])),
        };
      };
      for (const [i, { name, draws }] of steps.entries()) {
        const [table, made] = name in NUMBERS ? [NUMBERS, numbers] : [CONDITIONS, conditions];
        // Plotted, so that no node is dropped as unused.
        plot[`${name}${i}`] = table[name](picker(draws));
        made.push(plot[`${name}${i}`]);
      }
      return { ...ORDERS[orders.name](picker(orders.draws)), plot };
    },
  });
}
