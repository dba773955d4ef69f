import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { forMembers } from "../backtest/portfolio.js";
import { type DataInput, Setup } from "../backtest/setup.js";
import { ARITHMETIC } from "../backtest/versions.js";
import { InputError } from "../core/errors.js";
import { STANDARD_INPUT } from "../data/files.js";
import { isPriceInput, type LoadOptions, type PriceInput } from "../data/load.js";
import type { FarmOptions } from "../farm/options.js";
import { membersOf } from "../graph/blueprint/members.js";
import { Grid } from "../grid/grid.js";
import { optionText } from "../options/spelling.js";
import { loadStrategy, type StrategyInput } from "../strategy/load.js";
import type { Strategy } from "../strategy/strategy.js";
import { blueprintsOf, canRun, strategyOf, withBlueprints } from "./blueprints.js";
import { dataAndCodeChanges, describeChange } from "./changes.js";
import { kindOf } from "./kinds/index.js";
import type { Prepared } from "./kinds/kind.js";
import type { RegistryOptions } from "./records.js";
import { type Request, requestOf, type StoredRecord, withOldDefaults } from "./request.js";

export interface ReopenOptions extends RegistryOptions, FarmOptions, LoadOptions {
  /** The strategy again, if it has moved or never was a file. */
  readonly strategy?: StrategyInput;
  /** The modules that define a blueprint's own nodes, if they have moved. */
  readonly nodes?: readonly string[];
  /** The data again, if it has moved or never was a file. A path is read with the recorded options. */
  readonly data?: DataInput;
  /** The same for the benchmark. */
  readonly benchmark?: PriceInput;
}

export interface Reopened extends Prepared {
  /** What is being asked for now, in the record's own columns. */
  readonly request: Request;
}

/** Loads a record's strategy, data and options again. It is run in its own columns, on prices read as they were then. */
export async function reopen(record: StoredRecord, given: ReopenOptions): Promise<Reopened> {
  const request = withOldDefaults(record.request);
  const kind = kindOf(record);
  const strategy = reloadStrategy(record, given);
  const control = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  // JSON has no Infinity, so a timeout that never ends was stored as null.
  const endless = request.options.timeout === null && { timeout: Infinity };
  const options = {
    ...request.options,
    ...endless,
    ...control,
    params: request.params,
    list: request.list,
    data: dataInputs({ ...record, request }, given.data),
    benchmark: benchmarkInput(record, given.benchmark),
  };
  const loaded = await (kind.prepare ?? Setup.prepare)(strategy, options);
  const inherited = isBuiltAnew(request, loaded) || undefined;
  const setup = inherited ? withStoredBlueprints(record, loaded, given) : loaded;
  const sets = await kind.sets(setup, options);
  const now = requestOf(kind, { setup, sets, options });
  // An edited strategy may have other parameters.
  const layout = { params: now.layout.params, metrics: request.layout.metrics };
  const inOwnColumns = { ...options, layout };
  const asked = { ...now, strategy: { ...now.strategy, inherited }, layout };
  return { kind, setup, sets, options: inOwnColumns, request: asked };
}

/** The same, but refuses if the data or the code has changed. `purpose` is a verb, such as "resume". */
export async function reopenUnchanged(record: StoredRecord, given: ReopenOptions, purpose: string): Promise<Reopened> {
  const reopened = await reopen(record, given);
  const changes = dataAndCodeChanges(record.request, reopened.request);
  if (changes.length === 0) return reopened;
  throw new InputError(
    `cannot ${purpose} ${record.id}: ${changes.map(describeChange).join("; ")}. Put back what it was made with, or start a new ${record.kind}`,
  );
}

/** Whether the strategy's source is as recorded, and this engine makes other blueprints of it than the record's did. */
function isBuiltAnew({ strategy: stored, versions }: Request, { grid }: Setup): boolean {
  const { origin, code } = grid.strategy;
  const sameSource = code ? code.hash === stored.code?.hash : origin !== undefined && !isAbsolute(origin);
  if (!sameSource || (versions.arithmetic === ARITHMETIC && !stored.inherited)) return false;
  if (!stored.standalone && !canRun(grid, stored.blueprints)) return false;
  return JSON.stringify(blueprintsOf(grid).blueprints) !== JSON.stringify(stored.blueprints);
}

function withStoredBlueprints({ id, request }: StoredRecord, setup: Setup, { onNote }: ReopenOptions): Setup {
  const { origin, code, name } = setup.grid.strategy;
  const { blueprints, params, standalone } = request.strategy;
  onNote?.(`${name} builds another blueprint with this version of Aura, so the one stored in ${id} is used`);
  const strategy = standalone ? strategyOf(blueprints, params) : withBlueprints(setup.grid.strategy, blueprints);
  const members = membersOf(setup.grid.variants[0].blueprint);
  return setup.with({ grid: new Grid(forMembers({ ...strategy, origin, code }, members), request.params) });
}

function reloadStrategy({ id, request }: StoredRecord, given: ReopenOptions): Strategy {
  const { origin, code, blueprints, params, standalone } = request.strategy;
  const nodes = given.nodes ?? (standalone ? code?.modules.filter(existsSync) : code?.modules);
  if (given.strategy !== undefined) return loadStrategy(given.strategy, nodes);
  if (origin !== undefined && (!isAbsolute(origin) || existsSync(origin))) return loadStrategy(origin, nodes);
  if (standalone) {
    if (origin !== undefined) given.onNote?.(`${origin} is gone, so the stored blueprint is used`);
    return strategyOf(blueprints, params);
  }
  throw new InputError(
    origin === undefined
      ? `the strategy of ${id} was an object with code of its own, which cannot be reloaded; give it again with ${optionText("strategy")}`
      : `${origin} is gone, and ${id} needs its code; put it back, or give its new place with ${optionText("strategy")}`,
  );
}

function benchmarkInput({ id, request }: StoredRecord, given?: PriceInput): PriceInput | undefined {
  if (!request.benchmark) {
    if (given === undefined) return undefined;
    throw new InputError(
      `${id} was made without a benchmark; leave out ${optionText("benchmark")}, or start anew with it`,
    );
  }
  const { file } = request.benchmark;
  if (given !== undefined) return typeof given === "string" ? { ...file, path: given } : given;
  if (file && file.path !== STANDARD_INPUT) return file;
  throw new InputError(`the benchmark of ${id} was not a file; give it again with ${optionText("benchmark")}`);
}

function dataInputs({ id, request }: StoredRecord, data: DataInput = {}): Record<string, PriceInput> {
  const sources = Object.keys(request.data);
  if (isPriceInput(data) && sources.length > 1)
    throw new InputError(`${id} has several sources, so name the one you give: ${sources.join(", ")}`);
  const given = isPriceInput(data) ? { [sources[0]]: data } : data;
  const inputs = Object.entries(request.data).map(([source, { file }]) => {
    const input = Object.hasOwn(given, source) ? given[source] : undefined;
    if (typeof input === "string") return [source, { ...file, path: input }];
    if (input !== undefined) return [source, "path" in input ? { edition: file?.edition, ...input } : input];
    if (file && file.path !== STANDARD_INPUT) return [source, file];
    throw new InputError(
      `the data of ${source} in ${id} came from ${file ? "standard input" : "arrays"}, which cannot be reloaded; give it again with ${optionText("data")}`,
    );
  });
  return { ...given, ...Object.fromEntries(inputs) };
}
