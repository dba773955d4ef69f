import type { Program } from "../../broker/compile.js";
import { memberKeys } from "../../broker/script/universe.js";
import type { Terms } from "../../broker/terms.js";
import type { Sim } from "../../engine/sim.js";
import { membersOf } from "../../graph/blueprint/members.js";
import { type Blueprint, type BlueprintScript, FROZEN, isFrozen, LEVELS } from "../../graph/blueprint/types.js";
import type { Metrics } from "../../metrics/metrics.js";
import { optionText } from "../../options/spelling.js";
import type { Variant } from "../../strategy/strategy.js";
import type { Activity, Decision } from "./activity.js";
import { StreamDiagnosis } from "./streams.js";

const SIDES = [
  { side: "long", sign: 1, enter: "enterLong", exit: "exitLong", opposite: "enterShort" },
  { side: "short", sign: -1, enter: "enterShort", exit: "exitShort", opposite: "enterLong" },
] as const;

type Side = (typeof SIDES)[number];

const SHOWN_SOURCES = 3;

/** Watches one set on the per-cycle Sim, and says why it has made no trade. */
export class Diagnosis {
  private readonly streams: StreamDiagnosis;
  private readonly activity: Activity;
  private readonly blueprint: Blueprint;

  constructor(
    variant: Variant,
    row: Float64Array,
    private readonly terms: Terms,
    program: Program,
    sim: Sim,
  ) {
    this.blueprint = variant.blueprint;
    this.streams = new StreamDiagnosis(variant, row, program, sim);
    this.activity = this.streams.activity;
  }

  /** Call it after each cycle of the window. */
  note(cycle: number): void {
    this.activity.note(cycle);
  }

  explain(metrics: Metrics): string {
    if (this.activity.last < 0) return "no bar has come inside the window";
    if (this.blueprint.script) return this.whyScriptIdle(this.blueprint.script, metrics);
    if (metrics.skippedEntries) return "every entry was skipped, as it is where a level such as stop comes to 0";
    const { portfolio, rebalance } = this.blueprint;
    if (portfolio?.periodEnds && this.streams.isSilent(portfolio.periodEnds))
      return `weights are decided when a ${rebalance} period ends, and none did`;
    const sources = this.sourcesToExplain();
    const reasons = sources
      .slice(0, SHOWN_SOURCES)
      .map((source) => (sources.length > 1 || portfolio ? `in ${source}, ` : "") + this.whyIdle(source));
    return reasons.join("; ") || "the strategy gives neither a target nor an entry rule";
  }

  /** Of a universe, one member is explained: one that had a signal, or else the one with the most bars. */
  private sourcesToExplain(): string[] {
    const members = new Set(membersOf(this.blueprint));
    const traded = Object.keys(this.blueprint.trade);
    const signalled = (source: string): number =>
      +this.activity.decisions(source).some((decision) => SIDES.some((side) => enters(decision, side)));
    const bars = this.activity.records();
    const ranked = traded
      .filter((source) => members.has(source))
      .sort((a, b) => signalled(b) - signalled(a) || (bars.get(b) ?? 0) - (bars.get(a) ?? 0));
    return [...ranked.slice(0, 1), ...traded.filter((source) => !members.has(source))];
  }

  private whyScriptIdle({ watch }: BlueprintScript, { skippedEntries }: Metrics): string {
    if (skippedEntries) return "every entry was skipped, as it is where its stopAt is at or beyond its fill";
    const own = memberKeys(this.blueprint);
    const watched = Object.entries(watch).filter(([name]) => !own.has(name));
    const silent = watched.find(([, ref]) => this.streams.isSilent(ref));
    if (silent) return `onBar never ran, since ${this.streams.whyNever(`watch.${silent[0]}`, "true", silent[1])}`;
    const never = watched.filter(([, ref]) => this.streams.isCondition(ref) && !this.activity.wasTrue(ref));
    const limits = [
      ...(this.terms.side === "both" ? [] : [`${optionText("side", this.terms.side)} leaves out the other side`]),
      ...([...this.terms.sources.values()].some(({ lot }) => lot) ? [`an order needs one ${optionText("lot")}`] : []),
    ];
    const hints = [...never.map(([name, ref]) => this.streams.whyNever(`watch.${name}`, "true", ref)), ...limits];
    return ["the script placed no order that filled", ...hints].join("; ");
  }

  private whyIdle(source: string): string {
    const instructions = this.blueprint.trade[source];
    const decisions = this.activity.decisions(source);
    const allowed = SIDES.filter(({ side }) => this.terms.side === "both" || this.terms.side === side);
    const entries = decisions.filter((decision) => allowed.some((side) => enters(decision, side)));
    if (entries.length > 0) return this.whyUnfilled(source, entries[0].cycle);
    const barred = SIDES.find((side) => decisions.some((decision) => enters(decision, side)));
    if (barred) return `every signal was to go ${barred.side}, which ${optionText("side", this.terms.side)} leaves out`;
    if (instructions.target !== undefined)
      return this.streams.whyNever(
        this.blueprint.rebalance ? "the weight" : "target",
        "anything but 0",
        instructions.target,
      );

    const reasons = SIDES.flatMap(({ enter, exit, opposite }) => {
      const rule = instructions[enter];
      if (rule === undefined) return [];
      const held = decisions.filter(({ rules }) => rules.includes(enter));
      if (held.length === 0) return this.streams.whyNever(enter, "true", rule);
      const cancelling = [exit, opposite].filter((other) => held.some(({ rules }) => rules.includes(other)));
      const always = cancelling.find((other) => held.every(({ rules }) => rules.includes(other)));
      return `whenever ${enter} was true, so was ${always ?? cancelling.join(" or ")}, which cancels it`;
    });
    return reasons.join("; ") || "there is no target and no entry rule";
  }

  /** An entry was wanted, first in cycle `first`. */
  private whyUnfilled(source: string, first: number): string {
    const instructions = this.blueprint.trade[source];
    for (const level of [...LEVELS, ...FROZEN]) {
      const silence = this.streams.silenceBehind(instructions[level] ?? 0);
      if (silence && this.streams.isSilent(instructions[level] ?? 0))
        return `an entry waits for ${isFrozen(level) ? "atEntry" : level}, which never had a value: ${silence}`;
    }
    if (first === this.activity.last)
      return "the first signal came on the last bar, so there was no open to fill it at";
    const size = this.blueprint.rebalance ? `its weight's share of ${optionText("cash")}` : optionText("size");
    const causes = [
      ...(instructions.stopAt ? ["stopAt lies on the losing side of the fill"] : []),
      ...(["limitEntry", "stopEntry"] as const).flatMap((key) => (instructions[key] ? `the price reaches ${key}` : [])),
      ...(this.terms.sources.get(source)?.lot ? [`${size} comes to at least one ${optionText("lot")}`] : []),
      "a signal lasts until the next open, after every level has a value",
    ];
    return `an entry was signalled but never filled; check that ${causes.join(", and that ")}`;
  }
}

function enters({ rules, target }: Decision, { sign, enter, exit, opposite }: Side): boolean {
  return target === sign || (rules.includes(enter) && !rules.includes(exit) && !rules.includes(opposite));
}
