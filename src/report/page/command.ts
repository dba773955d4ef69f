import { el } from "./dom.js";

/** A command, and a button that copies it. */
export function commandView(command: string): HTMLElement {
  // Lines would otherwise break after a flag's hyphens, or before its value.
  const words = command
    .split(/(-\S+ [^-\s]\S{0,14}(?!\S)|\S+)/)
    .map((word) => (word.length > 1 && word.length < 32 ? el("span", {}, word) : word));
  const code = el("code", {}, ...words);
  const copy = el("button", { type: "button", ariaLive: "polite" }, "Copy");
  copy.onclick = async () => {
    try {
      await navigator.clipboard.writeText(command);
      copy.textContent = "Copied";
    } catch {
      // A page that is served without HTTPS has no clipboard.
      getSelection()?.selectAllChildren(code);
      copy.textContent = "Selected";
    }
  };
  return el("div", { className: "command" }, el("pre", {}, code), copy);
}
