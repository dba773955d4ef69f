import { Ball } from "./ball.js";
import type { ExactSum } from "./exact-sum.js";
import type { Variable } from "./variable.js";

/** A `Variable`'s newest term, and its sum. */
class Track {
  readonly term = new Ball();
  readonly sum = new Ball();
  private readonly digits = new Ball();
  private readonly factor = new Ball();

  constructor(readonly variable: Variable) {}

  exchange(sign: number): void {
    const { variable, digits, factor, term } = this;
    variable.factorise(sign);
    digits.set(variable.digits);
    factor.set(variable.factor);
    term.setProduct(digits, factor);
    this.sum.add(term, sign);
  }
}

/** A `Comoment`'s error-free sums, followed with balls for as long as those give the same bits. */
export class Estimate {
  /** n Σxy − Σx Σy. */
  readonly comoment = new Ball();
  private readonly x: Track;
  private readonly y: Track;
  private readonly products = new Ball();
  private readonly size = new Ball();
  private readonly scratch = new Ball();

  constructor(x: Variable, y: Variable, length: number) {
    this.x = new Track(x);
    this.y = y === x ? this.x : new Track(y);
    this.size.set(length);
  }

  /** Takes over from the error-free sums. */
  start(products: ExactSum): void {
    this.x.sum.setSum(this.x.variable.sum);
    this.y.sum.setSum(this.y.variable.sum);
    this.products.setSum(products);
  }

  /** Moves on by the variables' `entering` and `leaving`, and sets their leads. False if any figure is in doubt. */
  slide(): boolean {
    const { x, y, comoment, scratch } = this;
    this.exchange(-1);
    this.exchange(1);
    comoment.setProduct(this.size, this.products);
    scratch.setProduct(x.sum, y.sum);
    comoment.add(scratch, -1);
    return comoment.isSure && this.readLead(x) && (y === x || this.readLead(y));
  }

  private exchange(sign: number): void {
    const { x, y, scratch } = this;
    x.exchange(sign);
    if (y !== x) y.exchange(sign);
    scratch.setProduct(x.term, y.term);
    this.products.add(scratch, sign);
  }

  private readLead({ term, sum, variable }: Track): boolean {
    const { scratch } = this;
    scratch.setProduct(this.size, term);
    scratch.add(sum, -1);
    variable.lead = scratch.high;
    return scratch.isSure;
  }
}
