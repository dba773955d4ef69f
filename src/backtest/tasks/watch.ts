import { relative } from "node:path";
import type { ArgValue } from "../../core/definition.js";
import type { Behaviour } from "../../core/node.js";
import type { Supervisor } from "../../engine/block/batch-graph.js";
import { isAsync, type NodeTemplate, type Template } from "../../engine/template.js";
import { Banned, findBan } from "./bans.js";
import type { Monitor, TaskContext } from "./context.js";
import { rowOf, type Task } from "./tasks.js";

/** A template whose users' nodes say when they run, and fail at once if they are banned. */
export interface Watched {
  readonly template: Template;
  /** For the block executor. */
  readonly supervisor?: Supervisor;
}

/** `sets` are the task's sets that an executor is given, in that order. The Sim takes one. */
export function watch(
  template: Template,
  task: Task,
  sets: readonly number[],
  { catalog, monitor, bans = [] }: TaskContext,
  executor: "block" | "sim",
): Watched {
  if (!monitor || !task.job.code) return { template };
  const { groups } = template.plan;
  // The block executor tells the monitor of each step. In a step of several nodes, each must do so itself.
  const selfReporting = new Set(groups.filter((members) => executor === "sim" || members.length > 1).flat());
  const leaders = groups.map(
    (members) => members.map((node) => template.nodes[node]).find((node) => node.foreign)?.written ?? -1,
  );
  const { script } = task.job.blueprint;
  const scriptFile = script && catalog.get(script.type)?.origin;
  let set = sets[0];

  const guard = (original: NodeTemplate, index: number, node = original.written as number): NodeTemplate => ({
    ...original,
    create(...args: ArgValue[]): Behaviour {
      const ban = findBan(bans, node, rowOf(task, set));
      const place = ban && original.trusted && scriptFile ? ` (in ${relative(".", scriptFile)})` : "";
      if (ban) throw new Banned(ban.reason + place, ban.cycle);
      monitor.cycle[0] = -1;
      monitor.enter(set, node);
      const behaviour = original.create(...args);
      monitor.leave();
      if (!selfReporting.has(index) || typeof behaviour?.eval !== "function" || isAsync(behaviour)) return behaviour;
      const methods = monitored(behaviour, monitor, set, node);
      // A script's broker is asked for its results afterwards.
      return original.trusted ? Object.assign(behaviour, methods) : methods;
    },
  });
  return {
    template: { ...template, nodes: template.nodes.map((node, i) => (node.foreign ? guard(node, i) : node)) },
    supervisor: {
      cycle: monitor.cycle,
      enter(position, group) {
        set = sets[position];
        monitor.enter(set, leaders[group]);
      },
      leave: () => monitor.leave(),
    },
  };
}

function monitored(behaviour: Behaviour, monitor: Monitor, set: number, node: number): Behaviour {
  const wrap =
    (method: Behaviour["eval"]): Behaviour["eval"] =>
    (ctx) => {
      monitor.enter(set, node);
      method.call(behaviour, ctx);
      monitor.leave();
    };
  return { eval: wrap(behaviour.eval), after: behaviour.after && wrap(behaviour.after) };
}
