/** What the metrics named "pips" are in: pips or, with no pip size, price units. */
export type Unit = "pips" | "price";

export function unitName(unit: Unit): string {
  return unit === "pips" ? "pips" : "price units";
}

/** For output that shows metrics by their names. */
export function unitNotes(unit: Unit): string[] {
  return unit === "pips" ? [] : ["Results named pips are in price units, since no --pip was given."];
}

/** Only a portfolio has a turnover, so a stored result tells by its metrics alone. */
export function isPortfolio(metrics: object): boolean {
  return "turnover" in metrics;
}

export function hasMoney(metrics: object): boolean {
  return "finalEquity" in metrics;
}

/** A metric that follows the account's unit, as `carry` does, is in pips where there is no money. */
export function kindAmong<Kind extends string>(kind: Kind, metrics: object): Kind | "pips" {
  return kind === "money" && !hasMoney(metrics) ? "pips" : kind;
}

/** Price units ignore the size of each position, so beside money they would only contradict it. */
export function showsPips(metrics: object, unit: Unit): boolean {
  return unit === "pips" || !hasMoney(metrics);
}

/** Whether a summary or a report lists one of a result's metrics. What it is ranked by always is. */
export function showsMetric(name: string, among: readonly string[], unit: Unit, rank = ""): boolean {
  if (!among.includes("finalEquity") || !name.endsWith("Pips") || rank.includes(name)) return true;
  // An account is compared with buying and holding once, in money.
  return unit === "pips" && name !== "buyHoldPips";
}
