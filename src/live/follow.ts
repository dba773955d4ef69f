import { setImmediate as nextTurn } from "node:timers/promises";
import { forMembers } from "../backtest/portfolio.js";
import { coverCheck, loadRateFiles, unreadRateFiles } from "../backtest/rate-files.js";
import { onlySet } from "../backtest/run.js";
import type { SetupOptions } from "../backtest/setup.js";
import { checkColumns, fieldsRead, matchSources, noteUnused } from "../backtest/sources.js";
import { readTermsFile, refuseMemberSections } from "../backtest/terms-file.js";
import { termsOf, tradingOptionsOf } from "../backtest/trading-options.js";
import { parseBound } from "../backtest/window.js";
import { hasSeveralClocks } from "../broker/builds.js";
import { tradedBy } from "../broker/compile.js";
import { type RateFiles, type Terms, withMemberTerms } from "../broker/terms.js";
import { isExtraField } from "../core/definition.js";
import { InputError } from "../core/errors.js";
import { Grid } from "../grid/grid.js";
import { checkOptions } from "../options/check.js";
import { optionText } from "../options/spelling.js";
import { loadStrategy, type StrategyInput } from "../strategy/load.js";
import { LiveCalendar } from "./calendar.js";
import { type LiveFeed, LiveSource, type NamedSource } from "./feed.js";
import { Session, type Summary, type Update } from "./session.js";

export interface FollowOptions extends Omit<SetupOptions, "data" | "to"> {
  /** A feed for each of the strategy's sources, by name. A universe has one for each member, by name. */
  readonly feeds: Readonly<Record<string, LiveFeed | Readonly<Record<string, LiveFeed>>>>;
}

/** The updates of a strategy that follows its feeds. */
export interface Following extends AsyncGenerator<Update, void> {
  /** The results up to the latest update. */
  summary(): Summary;
}

/** A backlog that never waits would otherwise keep timers, and so an abort, from running. */
const CYCLES_A_TURN = 1024;

/** Runs one set on records as they arrive, with the bits that `run` gives. The options are checked at once. */
export function follow(strategy: StrategyInput, options: FollowOptions): Following {
  checkOptions(options);
  const written = new Grid(loadStrategy(strategy, options?.nodes), options?.params);
  const { sources: names, universe } = written.strategy;
  const given = new Map(matchSources(written.strategy, options?.feeds ?? {}, (source) => `add feeds.${source}`));
  const memberFeeds = universe === undefined ? [] : feedsOfMembers(universe, given.get(universe));
  const members = memberFeeds.map(([name]) => name);
  const feeds = [...memberFeeds, ...[...given].filter(([name]) => name !== universe)] as [string, LiveFeed][];
  const grid = new Grid(forMembers(written.strategy, members), options?.params);
  if ((options as Partial<SetupOptions>).to !== undefined) {
    throw new InputError("a live feed has no `to`; end the feed, or break out of the loop");
  }
  const termsFile = readTermsFile(options.terms);
  const trading = tradingOptionsOf(written, options, termsFile);
  refuseMemberSections(termsFile, members, universe);
  const unread = unreadRateFiles(trading);
  const termsWith = (files: RateFiles): Terms => withMemberTerms(termsOf(written, trading, files), universe, members);
  const { rows, variants } = onlySet({ grid, terms: termsWith(unread) });
  const variant = grid.variants[variants[0]];
  const { blueprint } = variant;
  const fields = fieldsRead(blueprint);
  const merged = hasSeveralClocks(blueprint);
  const sources = feeds.map(
    ([name, feed]) =>
      new LiveSource(name, feed, {
        merged,
        volume: fields.get(name)?.has("volume") ?? false,
        extras: [...(fields.get(name) ?? [])].filter(isExtraField),
      }),
  );
  const byName = new Map<string, NamedSource>(sources.map((source) => [source.name, source]));
  if (blueprint.portfolio) {
    const { calendar, members: timed } = blueprint.portfolio;
    byName.set(
      calendar,
      new LiveCalendar(
        calendar,
        timed.map((name) => byName.get(name) as LiveSource),
        universe !== undefined,
      ),
    );
  }
  checkColumns(blueprint, byName);
  noteUnused(names, [variant.written ?? blueprint], options.onNote);
  const from = options.from === undefined ? undefined : parseBound(options.from, optionText("from"));
  const open = (files: RateFiles): Session => {
    const checks = tradedBy(blueprint).map(
      (name) => [name, coverCheck(trading, files, names.includes(name) ? name : (universe as string))] as const,
    );
    const named = blueprint.sources.map((name) => byName.get(name) as NamedSource);
    return new Session(variant, rows, termsWith(files), named, from, new Map(files.size > 0 ? checks : []));
  };
  // Until the files are read, this session has checked the options, and gives the summary of no records.
  let session = open(unread);
  const start = async (): Promise<Session> => {
    const { signal, onNote } = options;
    if (unread.size > 0) session = open(await loadRateFiles(trading, { signal, onNote }));
    return session;
  };
  return Object.assign(updates(start, sources, options.signal), { summary: () => session.summary() });
}

/** In the order of their names. */
function feedsOfMembers(universe: string, given: unknown): [string, LiveFeed][] {
  const feeds = Object.entries(given ?? {});
  if (feeds.length === 0 || feeds.some(([, feed]) => feed?.records === undefined))
    throw new InputError(`feeds.${universe} must hold a feed for each member, as in { AAPL: { barLength, records } }`);
  return feeds.sort(([a], [b]) => (a < b ? -1 : 1));
}

async function* updates(
  start: () => Promise<Session>,
  sources: readonly LiveSource[],
  signal: AbortSignal | undefined,
): AsyncGenerator<Update, void> {
  let closing: Promise<unknown> | undefined;
  let interrupt: ((reason: unknown) => void) | undefined;
  // Settled, so that a feed that fails to close neither leaves the others open nor hides why the run ended.
  const close = (): Promise<unknown> => (closing ??= Promise.allSettled(sources.map((source) => source.close())));
  const abort = (): void => {
    interrupt?.(signal?.reason);
    close();
  };
  signal?.addEventListener("abort", abort);
  try {
    const session = await start();
    for (let cycle = 1; ; cycle++) {
      if (cycle % CYCLES_A_TURN === 0) await nextTurn();
      signal?.throwIfAborted();
      // Not a race with one long-lived promise, which would keep something of every cycle.
      await new Promise((resolve, reject) => {
        interrupt = reject;
        Promise.all(session.consumed.map((source) => source.advance())).then(resolve, reject);
      });
      signal?.throwIfAborted();
      const update = session.step();
      if (!update) return;
      yield update;
    }
  } finally {
    signal?.removeEventListener("abort", abort);
    await close();
  }
}
