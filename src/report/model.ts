/** What Node prepares and the page draws. It travels as JSON, with each Float64Array as base64; NaN is "no value". */
export interface Report {
  readonly kind: string;
  readonly title: string;
  readonly subtitle: readonly string[];
  readonly sections: readonly Section[];
  readonly digest: string;
  readonly command: string;
  /** What to know before running the command. */
  readonly commandNotes: readonly string[];
  readonly provenance: readonly (readonly [label: string, text: string])[];
  /** How to run one set, where there are several to pick from. */
  readonly run?: RunCommand;
}

/** The words of a command by option, quoted for a shell, so that one option can be replaced. */
export type Flags = Readonly<Record<string, string>>;

export interface RunCommand {
  readonly flags: Flags;
  /** What differs for each symbol or level of costs. */
  readonly parts: readonly Flags[];
  readonly notes: readonly string[];
}

/** A set that the reader may pick, and what its command needs besides. */
export interface PickedSet {
  readonly title: string;
  /** Every parameter. Absent if there is nothing to run, and `note` says why. */
  readonly params?: Readonly<Record<string, string | number | boolean>>;
  readonly part?: number;
  /** Several, if it ran in several windows. */
  readonly runs?: readonly { readonly label: string; readonly flags: Flags }[];
  readonly note?: string;
}

export type Body =
  Banner | Tiles | Verdicts | Figures | Timeline | Table | Months | Matrix | Strips | HeatMap | Plot | Shares;

export interface Section {
  readonly heading?: string;
  readonly body?: Body;
  /** How to read it, and what was thinned. */
  readonly notes?: readonly string[];
}

/** A `price` and a `measured` amount have up to six digits, `exact` has all of them, and a `score` three decimals. */
export type Format =
  "count" | "pips" | "money" | "percent" | "ratio" | "score" | "measured" | "price" | "exact" | "time";

export interface Quantity {
  readonly label: string;
  readonly format: Format;
  readonly hint?: string;
}

export interface Figure extends Quantity {
  readonly value: number | null;
  /** Makes it a range, from `value`. */
  readonly upTo?: number;
  readonly unit?: string;
}

export interface Tiles {
  readonly type: "tiles";
  readonly figures: readonly Figure[];
}

export interface Figures {
  readonly type: "figures";
  readonly figures: readonly Figure[];
}

export type Tone = "good" | "bad" | "unknown" | "plain";

/** The one verdict that a report leads with. */
export interface Banner {
  readonly type: "banner";
  readonly tone: Tone;
  readonly title: string;
  readonly sentence: string;
}

export interface Verdict extends Figure {
  readonly tone: Tone;
  /** The figure in a word or two. */
  readonly word: string;
  readonly sentence: string;
}

export interface Verdicts {
  readonly type: "verdicts";
  readonly verdicts: readonly Verdict[];
}

/** A value for each bucket of bars. A missing `low` or `high` is the `close`. */
export interface Series {
  readonly open?: Float64Array;
  readonly high?: Float64Array;
  readonly low?: Float64Array;
  readonly close: Float64Array;
}

export interface Line {
  readonly name: string;
  readonly style: "candles" | "price" | "line" | "depth";
  readonly series: Series;
  /** The set that it belongs to. It stands out while that set is chosen. */
  readonly set?: number;
}

export interface Pane extends Quantity {
  readonly tall: boolean;
  readonly lines: readonly Line[];
  readonly marks?: Marks;
  /** The units held, negative if short. */
  readonly position?: Series;
  /** Read out but not drawn: each has the last value of each bucket. */
  readonly readings?: readonly (Quantity & { readonly values: Float64Array })[];
}

/** Trades on a price pane. Places count bars; `side` is 1 or −1, and `row` is in the trade list. */
export type Marks = Readonly<Record<"row" | "entry" | "exit" | "entryPrice" | "exitPrice" | "side", Float64Array>>;

/** A source that gets a pane only while one of its trades is picked. It has every `stride`th bucket from `first`. */
export interface Excerpt {
  readonly label: string;
  readonly marks: Marks;
  readonly first: number;
  readonly stride: number;
  readonly close: Float64Array;
  readonly position?: Float64Array;
}

/** How many buckets are shown on each side of a picked stretch of this many. */
export const marginAround = (buckets: number): number => Math.max(15, buckets / 4);

/** Panes on one axis, which counts bars so that closed markets leave no gaps. */
export interface Timeline {
  readonly type: "timeline";
  readonly bars: number;
  /** What the reader calls a bar. */
  readonly noun: "bar" | "quote";
  /** Bars to a bucket. */
  readonly step: number;
  /** Each bucket's first label, in epoch milliseconds. */
  readonly time: Float64Array;
  readonly panes: readonly Pane[];
  readonly excerpts?: readonly Excerpt[];
  /** The bar at which each fold starts. */
  readonly folds?: readonly number[];
  /** The sets that may be chosen, the first at the start. */
  readonly sets?: readonly { readonly set: number; readonly label: string }[];
}

export interface Column extends Quantity {
  /** It is what the reader came for, so a phone shows it straight after the first. */
  readonly isResult?: boolean;
  readonly values: Float64Array;
  /** If present, the values are positions in it. */
  readonly words?: readonly string[];
}

export type Subject = "trade" | "drawdown";

export interface Table {
  readonly type: "table";
  readonly columns: readonly Column[];
  /** For each row, the bars that it zooms the timeline to. */
  readonly spans?: {
    readonly from: Float64Array;
    readonly to: Float64Array;
    /** What the rows are, if they are picked out there too, with the cursor on `at` or else on `from`. */
    readonly subject?: Subject;
    readonly at?: Float64Array;
  };
  /** For each row, the set whose curve it shows; NaN if there is no curve. */
  readonly sets?: Float64Array;
  /** For each row, the set that picking it shows. */
  readonly picks?: readonly PickedSet[];
  /** The same for a sweep's many rows, which start with the rank: each parameter's column, or else its one value. */
  readonly params?: readonly { readonly name: string; readonly column?: number; readonly value?: string }[];
  /** For each row, the number of its fold. */
  readonly folds?: Float64Array;
  /** Whether picking a row shows the trades of the fold with its number. */
  readonly listsFolds?: boolean;
  /** How many rows there were, if only some are kept. */
  readonly outOf?: number;
}

export interface Months {
  readonly type: "months";
  readonly format: Format;
  readonly years: readonly { readonly year: number; readonly months: Float64Array; readonly total: number | null }[];
}

/** A table of one quantity, shaded by how good each value is. */
export interface Matrix {
  readonly type: "matrix";
  readonly format: Format;
  readonly better: "higher" | "lower";
  readonly columns: readonly string[];
  /** A row with a `part` may be picked from. */
  readonly rows: readonly { readonly label: string; readonly values: Float64Array; readonly part?: number }[];
  /** Each column's set. */
  readonly sets: readonly PickedSet["params"][];
}

/** Each member's share of equity over equal periods, above dates that are evenly spaced. */
export interface Strips {
  readonly type: "strips";
  readonly rows: readonly { readonly name: string; readonly weights: Float64Array }[];
  readonly dates: readonly string[];
}

/** A bar for each row, out of 100. */
export interface Shares {
  readonly type: "shares";
  readonly rows: readonly { readonly label: string; readonly percent: number }[];
}

/** Quantities against one other. */
export interface Plot {
  readonly type: "plot";
  /** The values rise. Bars are centred on them. */
  readonly x: Quantity & { readonly values: Float64Array };
  readonly y: Quantity;
  readonly lines: readonly PlotLine[];
  readonly references?: readonly Reference[];
}

export interface PlotLine {
  /** Needed only to tell several lines apart. */
  readonly name?: string;
  readonly style: "line" | "steps" | "bars";
  /** One for each x. */
  readonly values: Float64Array;
}

/** A labelled rule at a value of one axis, which stretches to show it. */
export interface Reference {
  readonly axis: "x" | "y";
  readonly value: number;
  readonly label: string;
}

export interface HeatAxis {
  readonly name: string;
  /** Each bin's first value, and its last if it has several. */
  readonly bins: readonly (readonly [first: string, last?: string])[];
  /** The winner's bin; −1 if there is no winner. */
  readonly winner: number;
}

export interface HeatMap {
  readonly type: "heat";
  readonly axes: readonly HeatAxis[];
  readonly metrics: readonly (Quantity & { readonly better: "higher" | "lower" })[];
  /** The metric to start with. */
  readonly rank: number;
  /** In place of the maps, if the table of sets has every one. The page then makes its own. */
  readonly sets?: MappedSets;
  /** `maps[j][i]`, for i ≤ j, holds every metric's best value for each bin of j and, unless i is j, each bin of i. */
  readonly maps: readonly (readonly Float64Array[])[];
  /** Likewise, the best-ranked set of each cell: a number for each of `varied`. */
  readonly leaders: readonly (readonly Float64Array[])[];
  /** A leader's number for a choice is a position in its `choices`. */
  readonly varied: readonly { readonly name: string; readonly choices?: readonly string[] }[];
}

/** For each row of the table of sets. */
export interface MappedSets {
  /** Its bin on each axis. */
  readonly bins: readonly Float64Array[];
  /** 1 if it traded and meets the ranking's conditions, and otherwise 0. */
  readonly counts: Float64Array;
}
