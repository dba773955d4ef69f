// Every option, declared once. An entry in a group gives the flag and help of each command that takes the group, the
// library's type and check, its row in docs/options.md, and its place in a record and in a report's command.

import { LIMITS } from "../core/limits.js";
import { longAndShort, pipsOrBasisPoints, yearlyRate } from "./carry-types.js";
import { oneCost, orCostList } from "./cost-lists.js";
import type { Declaration, Declarations, ValueType } from "./declaration.js";
import {
  abortSignal,
  callback,
  checkedOnUse,
  finite,
  listOf,
  nonNegative,
  numeric,
  oneOf,
  oneOrMoreTexts,
  onOff,
  positive,
  seconds,
  share,
  text,
  textOrFunction,
  unitsOrShare,
  whole,
} from "./value-types.js";

export const DEFAULT_STORE = ".aura";
export const MOST_PBO_BLOCKS = 16;
/** Of a batch, in sets, and of a block, in cycles. */
export const LARGEST_SIZE = 65_536;

export const STRATEGY = {
  params: {
    flag: "-p, --param",
    type: { ...checkedOnUse("name=value"), repeats: true },
    help: "a value, a list (0,3,11) or a range (10..200:5); repeat for each parameter",
  },
  nodes: { type: listOf(text("module")), help: "a module that defines a blueprint's own nodes; may repeat" },
} satisfies Declarations;

export const TIMEOUT = {
  timeout: { type: seconds, recorded: true, help: "how long one call of one of your nodes may take (default 10)" },
} satisfies Declarations;

/** A record keeps these as they were resolved, and not as they were given. */
export const DATA = {
  data: {
    type: checkedOnUse("file"),
    required: true,
    perSource: true,
    help: "a file, folder or glob of prices, or - for standard input; repeat as name=FILE for several sources",
  },
  from: { type: checkedOnUse<string>("time"), help: "the first label to trade; earlier rows warm the indicators up" },
  to: { type: checkedOnUse<string>("time"), help: "the first label to leave out" },
} satisfies Declarations;

export const BENCHMARK = {
  benchmark: {
    type: checkedOnUse<string>("file"),
    help: "prices to compare a money account with, for alphaPct, beta and informationRatio",
  },
} satisfies Declarations;

/** How to read a file. In the library they stand beside its path, and a record keeps them there. */
export const READING = {
  barLength: {
    type: checkedOnUse<string>("span"),
    perSource: true,
    help: "such as 1m, 4h or 1mo (default: the usual gap)",
  },
  labels: {
    type: oneOf("start", "end"),
    perSource: true,
    help: "which end of its bar a time marks (default: start, unless the file shows otherwise)",
  },
  timeZone: {
    type: text("zone"),
    perSource: true,
    help: "the zone of times that state none, such as America/New_York or +02:00 (default UTC)",
  },
  dateFormat: {
    type: text("format"),
    perSource: true,
    help: "dmy, mdy, ymd or a pattern such as DD/MM/YYYY; s, ms, us or ns since 1970; ticks, filetime or excel",
  },
  columns: {
    type: text("roles"),
    perSource: true,
    mayHoldEquals: true,
    help: "in order, as in time,-,close, or by name or number, as in time=Day,close=5",
  },
  separator: { type: text("mark"), perSource: true, help: "one character, tab or space" },
  encoding: {
    type: text("label"),
    perSource: true,
    help: "the encoding of text, such as gbk or windows-1252 (default UTF-8)",
  },
  decimal: { type: oneOf("point", "comma"), perSource: true, help: "the decimal mark" },
  table: {
    type: text("name"),
    perSource: true,
    mayHoldEquals: true,
    help: "which sheet of a workbook, or key of a JSON file, holds the prices",
  },
  priceDivisor: {
    type: positive("number"),
    perSource: true,
    help: "divide the file's prices by this, such as 10000 for ten-thousandths",
  },
  symbol: {
    type: text("symbol"),
    perSource: true,
    mayHoldEquals: true,
    help: "which instrument to read, of several in one file",
  },
  exclude: {
    type: text("members"),
    perSource: true,
    mayHoldEquals: true,
    help: "members to leave out of a universe, such as ENRN,WAMU",
  },
  zeros: {
    type: oneOf("missing", "keep"),
    perSource: true,
    help: "what a price of 0 is (default: missing, among positive prices)",
  },
  duplicates: {
    type: oneOf("first", "last", "all"),
    perSource: true,
    help: "which to keep of different bars at one time (default: refuse them)",
  },
  raw: { type: onOff, perSource: true, help: "take the prices as written, without adjusting for dividends and splits" },
  adjusted: { type: onOff, perSource: true, help: "refuse a file that has no adjusted close" },
} satisfies Declarations;

const SOURCE_TERM = { perSource: true, recorded: true } as const;
const WHOLE_ACCOUNT = { recorded: true, needs: { option: "cash", provides: "a money account" } } as const;
const ACCOUNT_TERM = { ...SOURCE_TERM, ...WHOLE_ACCOUNT } as const;

/** docs/simulation.md has the rules. */
export const TRADING = {
  pip: { ...SOURCE_TERM, type: positive("size"), help: "the size of a pip; without it results are in price units" },
  spread: {
    ...SOURCE_TERM,
    type: oneCost(pipsOrBasisPoints),
    help: "in pips, or such as 5bps; each fill pays half of it per unit",
  },
  slippage: { ...SOURCE_TERM, type: oneCost(pipsOrBasisPoints), help: "likewise; each fill pays all of it per unit" },
  commission: {
    ...SOURCE_TERM,
    type: oneCost(
      numeric(
        "share",
        () => "a share between -1 and 1, such as 0.002 for 0.2%",
        (value) => Math.abs(value) < 1,
      ),
    ),
    help: "the share of each fill's value, such as 0.002; negative for a rebate",
  },
  fill: {
    type: oneOf("open", "close"),
    recorded: true,
    help: "at the next open (default) or the deciding bar's close",
  },
  side: { type: oneOf("both", "long", "short"), recorded: true, help: "which positions may be held (default both)" },
  cash: { type: positive("amount"), recorded: true, help: "add a money account that starts with this much" },
  size: { ...ACCOUNT_TERM, type: unitsOrShare, help: "units per 1 of target, or a share of equity (default 100%)" },
  lot: { ...ACCOUNT_TERM, type: positive("units"), help: "round sizes down to a multiple of this" },
  fee: { ...ACCOUNT_TERM, type: nonNegative("amount"), help: "money paid for each fill" },
  pointValue: {
    ...ACCOUNT_TERM,
    type: positive("amount"),
    help: "money per unit of price (default 1 with one traded source)",
  },
  interest: { ...WHOLE_ACCOUNT, type: yearlyRate, help: "earned on cash above 0: a yearly rate such as 4%, or a file" },
  marginRate: { ...WHOLE_ACCOUNT, type: yearlyRate, help: "paid on cash below 0" },
  borrowRate: { ...ACCOUNT_TERM, type: yearlyRate, help: "paid on the value of a short" },
  swap: { ...SOURCE_TERM, type: longAndShort, help: "pips for each unit at each rollover; negative is a cost" },
  funding: {
    ...ACCOUNT_TERM,
    type: text("file"),
    help: "dated rates that a long pays on its value, and a short receives",
  },
  convert: {
    ...ACCOUNT_TERM,
    type: text("rate"),
    mayHoldEquals: true,
    help: "the account's money for 1 of the quote currency: FILE, 1/FILE or inverse",
  },
  leverage: {
    ...WHOLE_ACCOUNT,
    type: positive("times"),
    help: "cut orders down to keep the gross value within this many times equity",
  },
  maintenance: {
    ...WHOLE_ACCOUNT,
    type: share,
    help: "close everything where equity falls to this share of the gross value",
  },
} satisfies Declarations;

/** What a sweep takes in place of those of `TRADING`. */
export const COST_LISTS = {
  spread: {
    ...TRADING.spread,
    type: orCostList(TRADING.spread.type),
    help: `${TRADING.spread.help}; a list (0,1,2) or a range (0..3:0.5) sweeps at each`,
  },
  slippage: { ...TRADING.slippage, type: orCostList(TRADING.slippage.type) },
  commission: {
    ...TRADING.commission,
    type: orCostList(TRADING.commission.type),
    help: `${TRADING.commission.help}; or a list or a range`,
  },
} satisfies Declarations;

/** A record keeps what the file gave. */
export const TERMS = {
  terms: { type: text("file"), help: "a JSON file of these options, by source; flags override it" },
} satisfies Declarations;

export const FARM = {
  workers: { type: whole("count", 1, LIMITS.workers), help: "how many threads to use (default: one for each core)" },
  redis: { type: text("url"), help: "do the work on the workers of this Redis server (see aura worker)" },
  patience: {
    type: seconds,
    needs: { option: "redis" },
    help: "how long to wait if Redis or the last worker goes away (default 60)",
  },
} satisfies Declarations;

export const RANKING = {
  rank: {
    type: textOrFunction("objective"),
    recorded: true,
    help: "the metric to rank by, or an expression such as 'netPips / maxDrawdownPips' (default sharpe)",
  },
  where: {
    type: oneOrMoreTexts("condition"),
    recorded: true,
    help: "rank only sets that meet a condition, such as 'trades>=30' or kind=ema; may repeat",
  },
  minTrades: { type: whole("count", 0), recorded: true, help: "leave sets with fewer trades out of the ranking" },
} satisfies Declarations;

export const TOP = {
  top: { type: whole("count", 1), recorded: true, help: "how many of the best sets to show (default 10)" },
} satisfies Declarations;

export const SAMPLING = {
  sample: {
    type: whole("count", 1, LIMITS.sampleSets),
    recorded: true,
    help: "run only this many sets, drawn at random from the grid",
  },
  seed: { type: whole("number", 0, 0xffff_ffff), recorded: true, help: "which random draws to make (default 1)" },
} satisfies Declarations;

const SEARCHING = {
  search: {
    type: whole("count", 1, LIMITS.searchSets),
    recorded: true,
    help: "spend this many sets, most of them near the best so far",
  },
  sets: {
    type: {
      placeholder: "file",
      expected: (value) =>
        typeof value === "string" || Array.isArray(value) ? undefined : "a path or an array of sets",
    } as ValueType<string>,
    help: "run the sets of a CSV or JSON file, in its order",
  },
} satisfies Declarations;

export const PBO = {
  pbo: { type: onOff, recorded: true, help: "add the probability of backtest overfitting" },
  pboBlocks: {
    type: numeric(
      "count",
      () => `an even number from 4 to ${MOST_PBO_BLOCKS}`,
      (count) => count % 2 === 0 && count >= 4 && count <= MOST_PBO_BLOCKS,
    ),
    needs: { option: "pbo" },
    recorded: true,
    help: `how many blocks to cut the days into (default ${MOST_PBO_BLOCKS})`,
  },
} satisfies Declarations;

export const SHUFFLES = {
  shuffles: {
    type: whole("count", 1, LIMITS.shuffles),
    recorded: true,
    help: "repeat it all on this many histories with the same moves in a random order, for a p-value",
  },
} satisfies Declarations;

export const FOLDS = {
  train: {
    type: checkedOnUse<string>("span"),
    required: true,
    recorded: true,
    help: "how long each training window is, such as 90d or 6mo",
  },
  test: { type: checkedOnUse<string>("span"), required: true, recorded: true, help: "how long each test window is" },
  anchored: { type: onOff, recorded: true, help: "start every training window where the first starts" },
} satisfies Declarations;

export const EACH_OPTION = {
  each: {
    type: checkedOnUse<string>("path"),
    help: "in place of --data: run on every member of a universe alone, and rank sets by their median",
  },
} satisfies Declarations;

/** What a sweep and a walk take beyond the options of a run. */
export const SWEEP_OPTIONS = { ...RANKING, ...TOP, ...SEARCHING, ...SAMPLING, ...PBO, ...SHUFFLES };
export const WALK_OPTIONS = { ...FOLDS, ...RANKING, ...SEARCHING, ...SAMPLING, ...SHUFFLES };

export const STORE = {
  store: { type: text("folder"), help: `the folder of the records (default ${DEFAULT_STORE})` },
} satisfies Declarations;

export const REOPENING = {
  strategy: { type: checkedOnUse<string>("file"), help: "the strategy, if it has moved" },
} satisfies Declarations;

/** No command has a flag for these. */
export const LIBRARY_ONLY = {
  feeds: { type: checkedOnUse(), help: "for follow, a live feed for each source, by name" },
  pool: { type: checkedOnUse(), help: "a Pool to use and leave open" },
  batchSize: { type: whole("count", 1, LARGEST_SIZE), help: "the most sets in a batch; it changes no result" },
  blockSize: {
    type: whole("count", 1, LARGEST_SIZE),
    help: "the most bars of a source in a block; it changes no result",
  },
  signal: { type: abortSignal, help: "an AbortSignal; aborting rejects with its reason" },
  onProgress: { type: callback, help: "is called with { done, total }, in sets" },
  onNote: { type: callback, help: "is called with what is worth knowing but is no error" },
  onRows: { type: callback, help: "is called with a sweep's rows, in the order of their sets" },
  onRecord: { type: callback, help: "is called with the ID of a recorded sweep or walk as it starts" },
  onReport: { type: callback, help: "is called with the result's report, as HTML" },
} satisfies Declarations;

/** Of `syntheticBars` alone. */
export const SYNTHETIC = {
  bars: { type: whole("count", 1), required: true, help: "how many bars to make" },
  seed: { type: finite("number"), help: "which random walk (default 1)" },
  barLength: { type: checkedOnUse<string>("span"), help: "such as 1m or 1d (default 1h)" },
  volatility: {
    type: nonNegative("ticks"),
    help: "the largest move of one of a bar's four steps, in fifth decimals (default 60)",
  },
  trend: { type: finite("ticks"), help: "a drift per step, in fifth decimals (default 0, a pure random walk)" },
  trendBars: { type: positive("count"), help: "about how many bars pass before the drift turns (default 200)" },
} satisfies Declarations;

/** What every function of the library accepts, so that one object can serve several of them. */
export const SHARED = {
  ...STRATEGY,
  ...TIMEOUT,
  ...DATA,
  ...TERMS,
  ...BENCHMARK,
  ...TRADING,
  ...FARM,
  ...RANKING,
  ...TOP,
  ...SEARCHING,
  ...SAMPLING,
  ...PBO,
  ...SHUFFLES,
  ...FOLDS,
  ...STORE,
  ...REOPENING,
  ...LIBRARY_ONLY,
};

export type OptionName = keyof typeof EACH_OPTION | keyof typeof SHARED | keyof typeof READING;

/** Undefined for a name that is not in the table, such as that of a command's output file. */
export function declarationOf(name: string): Declaration | undefined {
  return [SHARED as Declarations, READING as Declarations].find((group) => Object.hasOwn(group, name))?.[name];
}
