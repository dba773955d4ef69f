import "uplot/dist/uPlot.min.css";
import "./page.css";
import type { Banner, Body, Figure, Report, Section, Verdict } from "../model.js";
import { commandView } from "./command.js";
import { button, el, notesView } from "./dom.js";
import { format } from "./format.js";
import { heatView } from "./heat-map.js";
import { matrixView } from "./matrix.js";
import { monthsView } from "./months.js";
import { plotView } from "./plot.js";
import { sharesView } from "./shares.js";
import { stripsView } from "./strips.js";
import { tableView } from "./table.js";
import { timelineView } from "./timeline.js";
import { topics } from "./topics.js";

const SIGNS = { good: "✓", bad: "!", unknown: "?", plain: "" };

function revive(_: string, value: { float64?: string } | null): unknown {
  if (typeof value?.float64 !== "string") return value;
  const text = atob(value.float64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Float64Array(bytes.buffer);
}

function figureView({ label, hint = "", value, upTo, format: as, unit }: Figure): HTMLElement {
  const text = format(value, as) + (upTo === undefined ? "" : ` to ${format(upTo, as)}`);
  const suffix = value !== null && unit !== undefined && el("small", {}, unit);
  return el("div", { title: hint }, el("dt", {}, label), el("dd", {}, el("span", {}, text), suffix));
}

function verdictView(verdict: Verdict): HTMLElement {
  const { tone, word, sentence } = verdict;
  const view = figureView(verdict);
  view.lastElementChild?.append(el("span", { className: `badge ${tone}` }, `${SIGNS[tone]} ${word}`));
  view.append(el("dd", { className: "sentence" }, sentence));
  return view;
}

function bannerView({ tone, title, sentence }: Banner): HTMLElement {
  return el(
    "div",
    { className: `banner ${tone}`, role: "group", ariaLabel: "Verdict" },
    el("i", { ariaHidden: "true" }, SIGNS[tone]),
    el("div", {}, el("h2", {}, title), el("p", {}, sentence)),
  );
}

function bodyView(body: Body, name: string): HTMLElement {
  switch (body.type) {
    case "banner":
      return bannerView(body);
    case "tiles":
    case "figures":
      return el("dl", { className: body.type }, ...body.figures.map(figureView));
    case "verdicts":
      return el("dl", { className: "tiles verdicts" }, ...body.verdicts.map(verdictView));
    case "timeline":
      return timelineView(body);
    case "table":
      return tableView(body, name, report.run);
    case "months":
      return monthsView(body, name);
    case "matrix":
      return matrixView(body, name, report.run);
    case "strips":
      return stripsView(body);
    case "heat":
      return heatView(body, report);
    case "shares":
      return sharesView(body);
    case "plot":
      return plotView(body, name);
  }
}

function sectionView({ heading = "", body, notes = [] }: Section): HTMLElement {
  const className = ["banner", "tiles", "verdicts"].includes(body?.type ?? "") ? "" : "card";
  return el(
    "section",
    { className, ariaLabel: heading || null },
    heading && el("h2", {}, heading),
    body && bodyView(body, heading),
    ...notesView(notes),
  );
}

function provenanceView({ command, commandNotes, digest, provenance }: Report): HTMLElement {
  const facts = [["Digest", digest], ...provenance].flatMap(([label, text]) => [
    el("dt", {}, label),
    el("dd", {}, text),
  ]);
  return el(
    "section",
    { className: "card" },
    el("h2", {}, "Reproduce it"),
    commandView(command),
    ...notesView(commandNotes),
    el("dl", { className: "facts" }, ...facts),
  );
}

function setTheme(dark: boolean): void {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  topics.draw.send();
}

const report: Report = JSON.parse(document.getElementById("report")?.textContent ?? "", revive);
const preference = matchMedia("(prefers-color-scheme: dark)");
const theme = button(
  "◐",
  () => setTheme(document.documentElement.dataset.theme !== "dark"),
  "Switch between light and dark",
);
const heading = el(
  "div",
  {},
  el("p", { className: "kind" }, `Aura ${report.kind} report`),
  el("h1", {}, report.title),
  el("p", { className: "subtitle" }, ...report.subtitle.map((text) => el("span", {}, text))),
);
const main = el(
  "main",
  {},
  el("header", {}, heading, theme),
  ...report.sections.map(sectionView),
  provenanceView(report),
);
document.title = `${report.title}: Aura ${report.kind} report`;
document.body.append(main);
setTheme(preference.matches);
preference.onchange = () => setTheme(preference.matches);

let width = main.clientWidth;
new ResizeObserver(() => {
  if (main.clientWidth !== width) requestAnimationFrame(() => topics.draw.send());
  width = main.clientWidth;
}).observe(main);
