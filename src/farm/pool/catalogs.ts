import type { Catalog } from "../../core/definition.js";
import { RunError } from "../../core/errors.js";
import { catalogWith } from "../../nodes/catalog.js";
import type { Code } from "../../strategy/code.js";
import type { SharedMonitor } from "./shared-monitor.js";

const STANDARD = catalogWith([]);
/** Several pieces of work may share a pool. A thread is not told when one ends, so it holds on only to the latest. */
const loaded = new Map<string, WeakRef<Catalog>>();
const collected = new FinalizationRegistry<string>((key) => loaded.delete(key));
let latest: Catalog | undefined;

/** The nodes of a job. Each call loads its modules anew, since what they read as they load may have changed. */
export async function catalogFor(
  code: Code | undefined,
  call: string | undefined,
  monitor: SharedMonitor,
): Promise<Catalog> {
  if (!code) return STANDARD;
  const key = `${call} ${code.hash} ${code.modules}`;
  latest = loaded.get(key)?.deref() ?? (await load(code, monitor));
  if (!loaded.has(key)) collected.register(latest, key);
  loaded.set(key, new WeakRef(latest));
  return latest;
}

async function load({ modules, hash }: Code, monitor: SharedMonitor): Promise<Catalog> {
  const { loadNodes } = await import("../../strategy/load-code.js");
  monitor.startLoading();
  const { code, nodes } = loadNodes(modules);
  monitor.leave();
  if (code.hash === hash) return catalogWith(nodes);
  throw new RunError(`${modules.join(", ")} or a file that it imports changed while running; start again`);
}
