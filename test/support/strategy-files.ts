/** A strategy module that trades the closes as changed by a node of its own, `custom`, whose `eval` has this body. */
export function strategyWithNode(body) {
  return `
import { arg, cross, defineNode, input, int, sma, strategy } from "aura-sim";

const custom = defineNode({
  name: "custom",
  inputs: [input.f64("price")],
  args: [arg.length("length")],
  create(length: number) {
    let bar = -1;
    return {
      eval(ctx) {
        const price: number = ctx.f64(0);
        bar++;
        ${body}
      },
    };
  },
});

export default strategy({
  name: "mine",
  params: { length: int(5) },
  build: ({ bars }, { length }) => ({ target: cross(custom(bars.close, length), sma(bars.close, length)) }),
});
`;
}

export const HONEST = strategyWithNode("ctx.emit(price);");

/** Its first 37 bars are honest. */
export const RANDOM = strategyWithNode("ctx.emit(bar < 37 ? price : price + (Math.random() - 0.5) / 10);");

/** The files of a project whose `strategies/mine.ts` reaches a number through the `paths` of an extended tsconfig. */
export function aliasedProject(shift) {
  return {
    "tsconfig.json": '{ "extends": "./base.json" /* JSON with comments */ }',
    "base.json": JSON.stringify({ compilerOptions: { paths: { "@lib/*": ["./lib/*"] } } }),
    "lib/shift.ts": `export const shift: number = ${shift};`,
    "strategies/mine.ts": `import { shift } from "@lib/shift";${strategyWithNode("ctx.emit(price + shift);")}`,
  };
}
