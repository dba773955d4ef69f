import type { Shares } from "../model.js";
import { el } from "./dom.js";

export function sharesView({ rows }: Shares): HTMLElement {
  const cells = rows.flatMap(({ label, percent }) => {
    const bar = el("i");
    bar.style.width = `${percent}%`;
    return [el("dt", {}, label), el("dd", {}, el("b", {}, `${Math.round(percent)}%`), el("span", {}, bar))];
  });
  return el("dl", { className: "shares" }, ...cells);
}
