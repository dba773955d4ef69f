import type { ArgValue, NodeDefinition } from "../core/definition.js";
import { outputNames } from "../core/node.js";
import {
  alterFrom,
  type Dice,
  makeTrials,
  RHYTHMS,
  type Rhythm,
  TEXTURES,
  type Texture,
  type Trial,
} from "./inputs.js";
import { Rig, type Transcript } from "./rig.js";

const WARM_CYCLES = 300;
const MIXED_ROUNDS = 4;

/** Each check returns what is wrong, if anything. */
export class Exam {
  private readonly warmup: number;
  private readonly cycles: number;
  private readonly dense: Rhythm[];

  constructor(
    private readonly definition: NodeDefinition,
    private readonly args: readonly ArgValue[],
    private readonly dice: Dice,
  ) {
    this.warmup = definition.warmup?.(...args) ?? 0;
    // Long enough for a sparse input to warm the node up too.
    this.cycles = WARM_CYCLES + 6 * this.warmup;
    this.dense = definition.inputs.map(() => "dense");
  }

  determinism(): string | undefined {
    const rig = this.rig(this.trials("prices"));
    const alone = rig.byCycle();
    const beside = rig.byCycle(this.rig(this.trials("prices")).stepper());
    const difference = this.compare(alone, "alone", beside, "beside another instance");
    return difference && `${difference}; keep all state inside create, and use no clock or random numbers`;
  }

  warmUp(): string | undefined {
    const { warmup, definition } = this;
    const transcript = this.rig(this.trials("prices")).byCycle();
    const firsts = transcript.map((values) => values.findIndex((value) => value !== undefined));
    if (firsts.includes(-1))
      return definition.sparse ? undefined : `${this.nameOf(firsts.indexOf(-1))} never emits in ${this.cycles} cycles`;
    const actual = Math.max(...firsts);
    if (definition.sparse ? actual >= warmup : actual === warmup)
      return this.silence(transcript, "declare sparse: true");
    return `it declares a warm-up of ${warmup}, but ${actual} firings pass before every output has emitted; correct warmup`;
  }

  flatInput(mayBeUndefined = false): string | undefined {
    const transcript = this.rig(this.trials("flat")).byCycle();
    for (const [output, values] of mayBeUndefined ? [] : transcript.entries()) {
      const cycle = values.findIndex((value) => typeof value === "number" && !Number.isFinite(value));
      if (cycle < 0) continue;
      return `${this.nameOf(output)} is ${values[cycle]} in cycle ${cycle}; guard the division, or pass undefinedWhenFlat`;
    }
    return this.silence(transcript, "emit a value for flat prices too");
  }

  notANumber(): string | undefined {
    return this.silence(this.rig(this.trials("NaN")).byCycle(), "emit NaN, or readers will keep a stale value");
  }

  /** `eval` is never shown a later row, so only a kernel can fail this. */
  lookAhead(): string | undefined {
    const trials = this.trials("prices");
    const whole = this.rig(trials).byBlock(this.cycles);
    for (let round = 0; round < MIXED_ROUNDS; round++) {
      const cut = this.dice(this.warmup + 1, this.cycles - 1);
      const altered = this.rig(alterFrom(trials, cut)).byBlock(this.cycles);
      const difference = this.compare(whole, "at first", altered, `once the rows from ${cut} on are changed`, cut);
      if (difference) return `${difference}; read no input past the firing being computed`;
    }
    return undefined;
  }

  kernel(): string | undefined {
    const { dice, dense } = this;
    const oneByOne = RHYTHMS.slice(1).flatMap((rhythm) => dense.map((_, i) => dense.with(i, rhythm)));
    for (const texture of TEXTURES) {
      const mixed = Array.from({ length: MIXED_ROUNDS }, () => dense.map(() => RHYTHMS[dice(0, RHYTHMS.length - 1)]));
      for (const rhythms of [dense, ...oneByOne, ...mixed]) {
        const rig = this.rig(this.trials(texture, rhythms));
        const expected = rig.byCycle();
        for (const size of [dice(1, 8), dice(9, this.cycles)]) {
          const difference = this.compare(expected, "from eval", rig.byBlock(size), `in blocks of ${size}`);
          if (difference) return `${difference} (values: ${texture}; inputs: ${rhythms.join(", ")})`;
        }
      }
    }
    return undefined;
  }

  /** A node that is not sparse emits at every firing once it is warm. */
  private silence(transcript: Transcript, remedy: string): string | undefined {
    if (this.definition.sparse) return undefined;
    for (const [output, values] of transcript.entries()) {
      const cycle = values.indexOf(undefined, this.warmup);
      if (cycle >= 0) return `${this.nameOf(output)} is silent in cycle ${cycle}, after its warm-up; ${remedy}`;
    }
    return undefined;
  }

  private compare(a: Transcript, aWhen: string, b: Transcript, bWhen: string, end = this.cycles): string | undefined {
    const show = (value: unknown): unknown => (Object.is(value, -0) ? "-0" : (value ?? "nothing"));
    for (let cycle = 0; cycle < end; cycle++) {
      const output = a.findIndex((values, i) => !Object.is(values[cycle], b[i][cycle]));
      if (output < 0) continue;
      return `in cycle ${cycle} ${this.nameOf(output)} is ${show(a[output][cycle])} ${aWhen} but ${show(b[output][cycle])} ${bWhen}`;
    }
    return undefined;
  }

  private nameOf(output: number): string {
    return `the output ${outputNames(this.definition)[output] ?? ""}`.trim();
  }

  private trials(texture: Texture, rhythms = this.dense): Trial[] {
    return makeTrials(this.definition, texture, rhythms, this.cycles, this.dice);
  }

  private rig(trials: readonly Trial[]): Rig {
    return new Rig(this.definition, this.args, trials, this.cycles);
  }
}
