import type { Blueprint } from "./types.js";
import { homeOf } from "./types.js";

/**
 * The tracks that a node's values are made from, with the source of each resample among them. A node that is made
 * from none gets the first traded source.
 */
export function clocksOf(blueprint: Blueprint, node: number): string[] {
  const { nodes, frames } = blueprint;
  const tracks = new Set<string>();
  const upstream = new Set([node]);
  for (const index of upstream) {
    const { clock, inputs } = nodes[index];
    for (const ref of clock ? [clock] : inputs) {
      if (typeof ref !== "object") continue;
      if ("node" in ref) upstream.add(ref.node);
      else if ("field" in ref || "holding" in ref) tracks.add(ref.source);
    }
  }
  for (const frame of frames) if (tracks.has(frame.name)) tracks.add(frame.source);
  return tracks.size > 0 ? [...tracks] : [homeOf(blueprint)];
}
