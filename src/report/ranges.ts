import type { Bootstrap, Range } from "../metrics/bootstrap.js";
import { type Unit, unitName } from "../metrics/units.js";
import { pipFormat } from "./figures.js";
import type { Figure, Section } from "./model.js";

/** Nothing for a record that was made without a bootstrap. */
export function rangeSections(bootstrap: Bootstrap | undefined, unit: Unit, ...caveats: string[]): Section[] {
  if (!bootstrap) return [];
  const { sharpe, maxDrawdownPct, maxDrawdownPips, verdict } = bootstrap;
  const heading = "90% ranges";
  if (!sharpe) return [{ heading, notes: [verdict] }];
  const span = ({ low, high }: Range) => ({ value: low, upTo: high });
  const label = "Deepest daily drawdown";
  const figures: Figure[] = [
    { label: "Sharpe ratio", format: "ratio", ...span(sharpe) },
    maxDrawdownPips
      ? { label, format: pipFormat(unit), unit: unitName(unit), ...span(maxDrawdownPips) }
      : { label, format: "percent", ...span(maxDrawdownPct as Range) },
  ];
  const notes = [verdict, ...caveats, "A drawdown of daily closes is shallower than one of shorter bars."];
  return [{ heading, body: { type: "tiles", figures }, notes: [notes.join(" ")] }];
}
