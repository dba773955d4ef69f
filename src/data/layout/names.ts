export const PRICE_ROLES = ["open", "high", "low", "close", "bid", "ask"] as const;
export const ADJUSTING_ROLES = ["adjclose", "adjvolume", "dividend", "split"] as const;
export const ROLES = ["time", "clock", ...PRICE_ROLES, "volume", "downvolume", ...ADJUSTING_ROLES, "symbol"] as const;

/** The roles that a column gets by its name alone. */
export const NAMED_ROLES = [...PRICE_ROLES, "volume", ...ADJUSTING_ROLES, "symbol"] as const;

export type Role = (typeof ROLES)[number];
/** The column of each role, from 0. */
export type Roles = Partial<Record<Role, number>>;
export type TimedRoles = Roles & { readonly time: number };

/** The columns that reading a table by these roles looks at. */
export function columnsRead(roles: Roles, extras: readonly number[] = []): number[] {
  return [...Object.values(roles), ...extras].filter((column) => column !== undefined);
}

export function priceColumns(roles: Roles): number[] {
  return PRICE_ROLES.flatMap((role) => roles[role] ?? []);
}

const list = (words: string): string[] => words.split(" ");

/** What a column may be called, best first, in lower case and without accents. */
const NAMES: Record<Exclude<Role, "clock">, string[]> = {
  time: list(
    "time date datetime timestamp unix epoch ts t dt day datum zeit fecha data hora heure uhrzeit hour 日期 时间 日付",
  ),
  open: list(
    "open opening o first eroffnung erffnung eroffnungskurs erster ouverture ouv apertura abertura otwarcie открытие откр 开盘 开盘价 始値",
  ),
  high: list(
    "high h hi highest max maximum hoch tageshoch haut maximo maxima massimo najwyzszy максимум макс 最高 最高价 高値",
  ),
  low: list("low l lo lowest min minimum tief tagestief bas minimo minima najnizszy минимум мин 最低 最低价 安値"),
  close: list(
    "close closing c last schluss schlusskurs zuletzt letzter cloture dernier cierre ultimo chiusura fechamento zamkniecie закрытие 收盘 收盘价 終値 settle settlement price kurs cours precio цена mid value rate nav",
  ),
  bid: list("bid geld"),
  ask: list("ask offer brief"),
  volume: list(
    "volume vol v totalvolume volumen umsatz stucke wolumen объем 成交量 出来高 tickvol volumefrom size qty quantity amount",
  ),
  downvolume: [],
  adjclose: list("adjclose adjustedclose closeadj closeadjusted adjusted"),
  adjvolume: [],
  dividend: [],
  split: [],
  symbol: list("symbol ticker sym instrument pair symb tscode isin security stock asset code contract name"),
};

/** Names that count only whole. They are apart because the first edition must not know them. */
const WHOLE_NAMES: Partial<Record<Role, string[]>> = {
  open: list("開盤價 開盤 시가 acılıs"),
  high: list("最高價 고가 yuksek hochst hochstkurs massima"),
  low: list("最低價 저가 dusuk tiefst tiefstkurs"),
  close: list("收盤價 收盤 종가 kapanıs"),
  volume: list(
    "totaltradedquantity totaltradedqty ttltrdqnty tottrdqty ttltradgvol tradedquantity tradedqty sharestraded noofshares 成交股數 거래량 hacim",
  ),
  adjclose: list("adjcloseprice 調整後終値 수정종가 fechamentoajustado cierreajustado clotureajustee adjschluss"),
  adjvolume: list("adjvolume adjustedvolume volumeadj adjvol"),
  dividend: list(
    "dividend dividends exdividend divcash dividendamount cashdividend dividendpershare divamt div divs dividende dividendo dividendos",
  ),
  split: list("split splits stocksplit stocksplits splitratio splitfactor splitcoefficient"),
  symbol: list(
    "instrumentid securityid symbolid productid contractid conid permno figi cusip sedol ric tickersymbol tckrsymb tradingsymbol stockcode sccode stocksymbol instrumentname company companyname 股票代码 证券代码 代码",
  ),
};

/** Words that rule a name out, as in `Deliverable Qty` and `Is Adjusted`. The first edition knew none of them. */
const NEVER: Partial<Record<Role, string[]>> = {
  volume: list("deliverable deliv deli delivery delivered dly dividend div short block outstanding oi"),
  adjclose: list("is factor ratio flag prev previous change return"),
};

/** Words that make a price's or a volume's name mean something else, as in `Open Interest` and `Prev Close`. */
const NON_PRICE_WORDS = new Set(
  list(
    "time date timestamp ts interest int prev previous pre change chg pct percent return 52 52w week adj adjusted taker buy sell up down quote weighted avg average ma sma ema band id exchange flag",
  ),
);
const SIZES = new Set(list("size sz volume vol qty quantity amount ct count"));
const BAR_WORDS = new Set(list("open high low close o h l c"));
const ALL = new Set(Object.values(NAMES).flat());
/** A whole name always beats a word in a longer one. */
const PARTIAL = 100;

export function wordsOf(name: string): string[] {
  const spaced = name.normalize("NFKD").replace(/[\u0300-\u036f\uFFFD]/g, "");
  return spaced
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[\0-/:-`{-\xbf]+/)
    .filter(Boolean);
}

export function isKnownName(name: string): boolean {
  const words = wordsOf(name);
  return ALL.has(words.join("")) || (words.length <= 3 && words.some((word) => word.length > 2 && ALL.has(word)));
}

export function isRoleName(role: keyof typeof NAMES, name: string): boolean {
  return rankFor(role, wordsOf(name)) < Infinity;
}

export function isTimeName(name: string): boolean {
  return isRoleName("time", name);
}

/** Whether a folder such as `symbol=A` names an instrument, and not a group of them as `asset=stocks` does. */
export function isSymbolKey(key: string): boolean {
  return !/^(asset|name)$/i.test(key) && isRoleName("symbol", key);
}

/** How well a name's words fit a role: 0 is best, and Infinity not at all. */
export function rankFor(role: keyof typeof NAMES, words: readonly string[], edition?: 1): number {
  if (edition === 1) return rankByWords(role, words);
  const whole = WHOLE_NAMES[role]?.indexOf(words.join("").normalize()) ?? -1;
  if (whole >= 0) return NAMES[role].length + whole;
  // As in `Spread High-Low`.
  const isDifference =
    words.filter((word) => word.length > 1 && BAR_WORDS.has(word)).length > 1 && words.includes("spread");
  if (isDifference || words.some((word) => NEVER[role]?.includes(word))) return Infinity;
  // As in `bids[0].price`.
  const isLevel = /^(bids|asks)$/.test(words[0]) && /^\d+$/.test(words[1]);
  return rankByWords(role, isLevel ? [words[0].slice(0, -1), ...words.slice(1)] : words);
}

function rankByWords(role: keyof typeof NAMES, words: readonly string[]): number {
  const names = NAMES[role];
  const whole = names.indexOf(words.join(""));
  const has = (...some: string[]): boolean => some.some((word) => words.includes(word));
  if (role === "adjclose" && whole < 0)
    return has("adj", "adjusted") &&
      !words.some((word) => word !== "close" && (BAR_WORDS.has(word) || SIZES.has(word))) &&
      (has("close", "price") || (words.length === 2 && has("adjusted")))
      ? PARTIAL
      : Infinity;
  // `Close Price` says more than `Price` or `Last` alone.
  const vague = role === "close" && whole > names.indexOf("c") ? 2 * PARTIAL : 0;
  if (whole >= 0) return whole + vague;
  if (role === "symbol" || (role !== "time" && hasOtherMeaning(role, words))) return Infinity;
  const side = has("bid", "ask", "mid");
  const ranks = words.map((word) => (word.length > 1 || side ? names.indexOf(word) : -1)).filter((rank) => rank >= 0);
  if (ranks.length === 0) return Infinity;
  const rank = Math.min(...ranks);
  // Of bars for several sides of the market, the mid's are read, or else the bid's.
  const sideRank = has("ask") ? 0.2 : has("bid") ? 0.1 : 0;
  // Of the levels of an order book, the top one is read.
  const level = side ? Number(words.find((word) => /^\d\d?$/.test(word)) ?? 0) / 1e4 : 0;
  return (role === "close" && rank > names.indexOf("c") ? 3 * PARTIAL : PARTIAL) + rank + sideRank + level;
}

function hasOtherMeaning(role: Role, words: readonly string[]): boolean {
  if (words.some((word) => NON_PRICE_WORDS.has(word))) return true;
  const isSide = words.includes("bid") || words.includes("ask");
  if (role === "volume") return isSide;
  if (words.some((word) => SIZES.has(word))) return true;
  const bar = words.find((word) => BAR_WORDS.has(word) && (word.length > 1 || isSide));
  if (role === "bid" || role === "ask") return bar !== undefined;
  return bar === undefined ? isSide : !NAMES[role as keyof typeof NAMES].includes(bar);
}
