/** Running totals over trades. */
export class Tally {
  count = 0;
  wins = 0;
  /** The winners' and losers' results: in money with a money account, else in pip units. */
  won = 0;
  lost = 0;
  /** In pip units. */
  best = -Infinity;
  worst = Infinity;

  add(pips: number, result: number): void {
    this.count++;
    this.wins += Number(result > 0);
    this.won += Math.max(result, 0);
    this.lost -= Math.min(result, 0);
    this.best = Math.max(this.best, pips);
    this.worst = Math.min(this.worst, pips);
  }
}
