import { InputError } from "../core/errors.js";
import { checkOptionNames } from "../core/options.js";
import { kindOf } from "./kinds.js";
import type { Registry } from "./recording.js";
import { findFinished, withRegistry } from "./records.js";
import type { ReopenOptions } from "./reopen.js";

export type ReportOptions = ReopenOptions;

/** A record's report, as one HTML page that needs no other file. The default is the latest finished record. */
export async function report(prefix?: string, options: ReportOptions = {}): Promise<string> {
  checkOptionNames<ReportOptions>(options);
  return withRegistry(options, async (store) => {
    const record = findFinished(store, prefix ?? latestFinished(store));
    // Refuses a kind that this version does not know.
    kindOf(record);
    return (await import("./reporting.js")).reportRecord(store, record, options);
  });
}

export function latestFinished(store: Registry): string {
  const id = store.ids().find((each) => store.get(each)?.summary);
  if (id === undefined) throw new InputError(`nothing in ${store.folder} is finished; aura runs lists what is there`);
  return id;
}
