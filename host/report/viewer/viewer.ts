// The whole view: a list of functions by gain, with search, beside the one that is chosen.
import { byGain, type Report, type Summary } from "../data.js";
import { counted, rounded } from "../figures.js";
import { html } from "./dom.js";
import { functionView, type Switches } from "./function.js";

/** The list shows this many at a time, since laying out thousands would hold up the page. */
const PAGE = 200;
const WIDE_ENOUGH_FOR_GRAPH = 1000;

export class Viewer {
  readonly #root: HTMLElement;
  readonly #onChoose: (name: string) => void;
  readonly #search = html("input", { type: "search", placeholder: "Search", "aria-label": "Search functions" });
  readonly #count = html("p", { class: "caption" });
  readonly #list = html("div", { class: "list" });
  readonly #sidebar = html("nav", { "aria-label": "Functions" }, this.#search, this.#count, this.#list);
  readonly #main = html("main");
  readonly #switches: Switches;
  #report: Report | undefined;
  /** Indices of functions: those that match the search, by gain, and the one on view. */
  #matches: number[] = [];
  #chosen = -1;

  constructor(root: HTMLElement, onChoose: (name: string) => void = () => {}) {
    this.#root = root;
    this.#onChoose = onChoose;
    root.classList.add("viewer");
    root.replaceChildren(this.#sidebar, this.#main);
    this.#switches = { changed: true, missed: true, allLines: false, graph: root.clientWidth > WIDE_ENOUGH_FOR_GRAPH };
    this.#search.addEventListener("input", () => this.#listMatches());
    this.#sidebar.addEventListener("keydown", (event) => this.#step(event));
  }

  /** Shows a report, at the function of this name if it has one. The reader keeps their place, if it is the same. */
  show(report: Report, name = this.#report?.functions[this.#chosen]?.name): void {
    const wasSame = name === this.#report?.functions[this.#chosen]?.name;
    const scrolled = this.#root.querySelector(".code")?.scrollTop ?? 0;
    this.#report = report;
    this.#sidebar.hidden = report.functions.length < 2;
    this.#listMatches();
    const named = report.functions.findIndex((summary) => summary.name === name);
    if (report.functions.length) this.#open(named < 0 ? (this.#matches[0] ?? 0) : named);
    else this.#main.replaceChildren(html("p", { class: "empty" }, "No pass has run on any function."));
    if (wasSame && named >= 0) this.#root.querySelector(".code")?.scrollTo(0, scrolled);
  }

  #listMatches(): void {
    const { functions } = this.#report as Report;
    const query = this.#search.value.trim().toLowerCase();
    this.#matches = byGain(functions).filter((index) => functions[index].name.toLowerCase().includes(query));
    const count = `${query ? `${this.#matches.length} of ` : ""}${counted(functions.length, "function")}`;
    const meaning = "Estimated instructions saved for each call";
    this.#count.replaceChildren(html("span", {}, count), html("span", { title: meaning }, "gain"));
    this.#list.replaceChildren();
    this.#listPage(0);
  }

  #listPage(start: number): void {
    const { functions } = this.#report as Report;
    this.#list.append(...this.#matches.slice(start, start + PAGE).map((index) => this.#entry(index, functions[index])));
    const left = this.#matches.length - start - PAGE;
    if (left <= 0) return;
    const click = (): void => {
      more.remove();
      this.#listPage(start + PAGE);
    };
    const more = html("button", { class: "fold", click }, `Show ${Math.min(left, PAGE)} more`);
    this.#list.append(more);
  }

  #entry(index: number, { name, gain, changed, missed }: Summary): HTMLElement {
    return html(
      "button",
      {
        class: "entry",
        title: `${name}\n${counted(changed, "change")}, ${missed} missed`,
        "data-index": index,
        "aria-current": index === this.#chosen && "true",
        click: () => this.#choose(index),
      },
      html("span", { class: "name" }, name),
      html("span", { class: gain > 0 ? "gain" : "quiet" }, `${gain < 0 ? "−" : ""}${rounded(Math.abs(gain))}`),
    );
  }

  #step(event: KeyboardEvent): void {
    const at = this.#matches.indexOf(this.#chosen);
    const isSearch = event.key === "Enter" && event.target === this.#search;
    const index = this.#matches[isSearch ? 0 : ({ ArrowDown: at + 1, ArrowUp: at - 1 }[event.key] ?? -1)];
    if (index === undefined) return;
    event.preventDefault();
    this.#choose(index);
  }

  #choose(index: number): void {
    this.#open(index);
    this.#onChoose((this.#report as Report).functions[index].name);
  }

  #open(index: number): void {
    const report = this.#report as Report;
    this.#chosen = index;
    this.#list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const entry = this.#list.querySelector(`[data-index="${index}"]`);
    entry?.setAttribute("aria-current", "true");
    entry?.scrollIntoView({ block: "nearest" });
    this.#main.replaceChildren(functionView(report.functions[index], report.load(index), this.#switches));
  }
}
