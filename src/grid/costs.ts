// Lists of costs, as axes and as the levels that they combine into.

import type { TradingOptions } from "../broker/terms.js";
import { InputError } from "../core/errors.js";
import { formatCount, LIMITS } from "../core/limits.js";
import { checkValue } from "../options/check.js";
import { COST_NAMES, type CostList, type CostName, isCostList } from "../options/cost-lists.js";
import type { OptionsOf } from "../options/declaration.js";
import { optionText } from "../options/spelling.js";
import { type COST_LISTS, TRADING } from "../options/table.js";
import { expand } from "./axis.js";

export type CostOptions = OptionsOf<typeof COST_LISTS>;

/** A level: the value of each cost that was given as a list, as `run` takes it. */
export type Costs = Pick<TradingOptions, CostName>;

/** A number, or basis points such as `"5bps"`. */
export type Cost = number | string;

export interface CostAxis {
  readonly option: CostName;
  /** Absent where the list is for every source. */
  readonly source?: string;
  readonly values: readonly Cost[];
}

const NUMBER = String.raw`[+-]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?`;
const AMOUNT = `${NUMBER}(?: ?bps?)?`;
const ITEM = new RegExp(String.raw`^${AMOUNT}(?:\s*\.\.\s*${AMOUNT}(?:\s*:\s*${AMOUNT})?)?$`, "i");
const BASIS_POINTS = /(?<=\d) ?bps?\b/gi;

export const amountOf = (cost: Cost): number => Number.parseFloat(String(cost));

/** The same text, with `5bps` as `5`. */
export const withoutUnits = (text: string): string => text.replace(BASIS_POINTS, "");

/** An axis for each list among the options. */
export function costAxesOf(options: CostOptions, sources: readonly string[]): CostAxis[] {
  const axes = COST_NAMES.flatMap((option): CostAxis[] => {
    const given = options[option];
    if (isCostList(option, given)) return [{ option, values: valuesOf(option, given) }];
    return Object.entries(typeof given === "object" ? given : {}).flatMap(([source, list]) => {
      if (!isCostList(option, list)) return [];
      const isOnly = sources.length === 1 && sources[0] === source;
      return { option, ...(!isOnly && { source }), values: valuesOf(option, list) };
    });
  });
  checkLevelCount(axes.reduce((count, { values }) => count * values.length, 1));
  return axes;
}

/** Every combination of the axes' values. The last axis changes fastest. */
export function levelsOf(axes: readonly CostAxis[], options: CostOptions): Costs[] {
  return axes.reduce<Costs[]>(
    (levels, { option, source, values }) =>
      levels.flatMap((costs) => {
        const others = (costs[option] ?? options[option]) as object;
        return values.map((value) => ({ ...costs, [option]: source ? { ...others, [source]: value } : value }));
      }),
    [{}],
  );
}

/** `spread`, or `spread.eur` for one source of several. */
export function costName({ option, source }: Omit<CostAxis, "values">): string {
  return source === undefined ? option : `${option}.${source}`;
}

/** A level's costs by column. A parameter keeps its name, so a cost that shares it is `costs.spread`. */
export function costColumns(costs: Costs, params: readonly string[]): [column: string, value: Cost][] {
  const named = Object.entries(costs).flatMap(([option, value]): [string, Cost][] =>
    typeof value === "object"
      ? Object.entries(value).map(([source, each]) => [costName({ option: option as CostName, source }), each])
      : [[option, value]],
  );
  return named.map(([name, value]) => [params.includes(name) ? `costs.${name}` : name, value]);
}

/** Such as `spread 1, slippage 2bps`. */
export function describeCosts(costs: Costs): string {
  return costColumns(costs, [])
    .map((column) => column.join(" "))
    .join(", ");
}

function valuesOf(option: CostName, list: CostList): Cost[] {
  const flag = optionText(option);
  const items = typeof list === "string" ? list.split(",") : list;
  if (items.length === 0) throw new InputError(`${flag} has no values; give at least one`);
  const amounts = new Set<number>();
  const units = new Set<"plain" | "bps">();
  for (const item of items) {
    const text = typeof item === "string" || typeof item === "number" ? String(item).trim() : "";
    if (!ITEM.test(text)) {
      const examples = option === "commission" ? "0,0.001 or 0..0.002:0.0005" : "0,1,2 or 0..3:0.5 or 1bps,5bps";
      throw new InputError(`${flag} cannot have "${String(item)}" in its list; write it as in ${examples}`);
    }
    if (/^0\d/.test(text))
      throw new InputError(
        `${flag} has ${text} in its list; a comma separates values, so write a fraction as 0.${text}`,
      );
    const bare = withoutUnits(text);
    if (option === "commission" && bare !== text)
      throw new InputError(`${flag} is a share of the value, and cannot be ${text}; write 5 basis points as 0.0005`);
    const run = expand(option, bare, LIMITS.costLevels, levelLimit());
    for (const amount of run) amounts.add(amount);
    checkLevelCount(amounts.size);
    // 0 is the same in either unit.
    if (bare !== text) units.add("bps");
    else if (run.some((amount) => amount !== 0)) units.add("plain");
  }
  if (units.size > 1)
    throw new InputError(`${flag} mixes plain numbers and basis points; give each value its unit, as in 1bps,5bps`);
  const values = Array.from(amounts, (amount) => (units.has("bps") ? `${amount}bps` : amount));
  for (const value of values) checkValue(option, TRADING[option], value);
  return values;
}

function checkLevelCount(count: number): void {
  if (count <= LIMITS.costLevels) return;
  throw new InputError(`the costs make at least ${formatCount(count)} levels; ${levelLimit()}`);
}

function levelLimit(): string {
  return `the limit is ${formatCount(LIMITS.costLevels)} levels of costs, so list fewer values or take larger steps`;
}
