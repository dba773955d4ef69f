type Child = Node | string | undefined | false;

/** Makes an element. Strings become text, never markup. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== undefined && child !== false));
  return element;
}

export function button(text: string, onclick: () => void, name = text): HTMLButtonElement {
  return el("button", { type: "button", ariaLabel: name, title: name, onclick }, text);
}

/** A labelled list whose `selectedIndex` is a position in `options`. */
export function chooser(name: string, options: readonly string[], selected: number, onchange: () => void) {
  const select = el("select", { ariaLabel: name, onchange }, ...options.map((text) => el("option", {}, text)));
  select.selectedIndex = selected;
  return { select, label: el("label", {}, name, select) };
}

export function notesView(notes: readonly string[]): HTMLElement[] {
  return notes.map((note) => el("p", { className: "note" }, note));
}

/** Wide content scrolls by itself, by keyboard too. */
export function scroller(name: string, content: Node): HTMLElement {
  return el("div", { className: "scroll", tabIndex: 0, role: "group", ariaLabel: name }, content);
}

export function onKeys(element: HTMLElement, actions: Readonly<Record<string, () => void>>): void {
  element.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(actions, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[event.key]();
  });
}

/** Tints a cell by a share from −1, the greatest loss, to 1. */
export function shade(cell: HTMLElement, share: number): HTMLElement {
  if (Math.abs(share) > 0)
    cell.style.background = `color-mix(in srgb, var(--${share > 0 ? "gain" : "loss"}) ${40 * Math.abs(share)}%, transparent)`;
  return cell;
}
