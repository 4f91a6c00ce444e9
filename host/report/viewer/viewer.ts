// The whole view: a list of functions by gain, with search, beside the one that is chosen.
import { byGain, type Report, type Summary } from "../data.js";
import { counted, rounded } from "../figures.js";
import { html } from "./dom.js";
import { FunctionView, type Switches } from "./function.js";
import { stepOf } from "./keys.js";
import type { Cause, Place } from "./place.js";

/** The list shows this many at a time, since laying out thousands would hold up the page. */
const PAGE = 200;
const WIDE_ENOUGH_FOR_GRAPH = 1000;

export class Viewer {
  readonly #root: HTMLElement;
  readonly #onMove: (place: Place, cause: Cause) => void;
  readonly #search = html("input", { type: "search", placeholder: "Search", "aria-label": "Search functions" });
  readonly #count = html("p", { class: "caption" });
  readonly #list = html("div", { class: "list", tabindex: -1 });
  readonly #sidebar = html("nav", { "aria-label": "Functions" }, this.#search, this.#count, this.#list);
  readonly #main = html("main");
  readonly #switches: Switches;
  #place: Place = {};
  #report!: Report;
  /** Indices of functions: those that match the search, by gain, and the one on view. */
  #matches: number[] = [];
  #chosen = -1;
  /** How many of the matches the list shows. */
  #listed = 0;

  constructor(root: HTMLElement, onMove: (place: Place, cause: Cause) => void) {
    this.#root = root;
    this.#onMove = onMove;
    root.classList.add("viewer");
    root.replaceChildren(this.#sidebar, this.#main);
    this.#switches = { changed: true, missed: true, allLines: false, graph: root.clientWidth > WIDE_ENOUGH_FOR_GRAPH };
    this.#search.addEventListener("input", () => {
      this.#move({ search: this.#search.value }, "search");
      this.#listMatches();
    });
    this.#sidebar.addEventListener("keydown", (event) => this.#step(event));
  }

  /** The element that scrolls the code on view. */
  get scroller(): Element | null {
    return this.#root.querySelector(".code");
  }

  show(report: Report, place: Place): void {
    const { functions } = (this.#report = report);
    this.#place = { ...place };
    this.#search.value = place.search ?? "";
    const namesakes = this.#namesakes(place.function);
    this.#chosen = (place.function === undefined ? byGain(functions)[0] : namesakes[Number(place.nth ?? 1) - 1]) ?? -1;
    this.#sidebar.hidden = functions.length < (this.#chosen < 0 ? 1 : 2);
    this.#listMatches();
    if (this.#chosen >= 0) return this.#open();
    const notice = functions.length
      ? `This report has no function “${place.function}”.`
      : "No pass has run on any function.";
    this.#main.replaceChildren(html("p", { class: "empty", role: "status" }, notice));
  }

  #namesakes(name: string | undefined): number[] {
    return this.#report.functions.flatMap((summary, index) => (summary.name === name ? index : []));
  }

  #move(change: Place, cause: Cause): void {
    this.#onMove({ ...Object.assign(this.#place, change) }, cause);
  }

  #listMatches(): void {
    const { functions } = this.#report;
    const query = this.#search.value.trim().toLowerCase();
    this.#matches = byGain(functions).filter((index) => functions[index].name.toLowerCase().includes(query));
    const count = `${query ? `${this.#matches.length} of ` : ""}${counted(functions.length, "function")}`;
    const meaning = "Estimated instructions saved for each call";
    this.#count.replaceChildren(html("span", {}, count), html("span", { title: meaning }, "gain"));
    this.#list.replaceChildren();
    this.#listed = 0;
    this.#listUpTo(0);
    this.#markChosen();
  }

  /** Lists the page that has the match at this position, and those before it. */
  #listUpTo(position: number): void {
    if (position < this.#listed) return;
    const end = Math.min(this.#matches.length, position - (position % PAGE) + PAGE);
    this.#list.querySelector(".fold")?.remove();
    for (const index of this.#matches.slice(this.#listed, end))
      this.#list.append(this.#entry(index, this.#report.functions[index]));
    const left = Math.min(PAGE, this.#matches.length - (this.#listed = end));
    if (left)
      this.#list.append(
        html("button", { class: "fold", tabindex: -1, click: () => this.#listUpTo(end) }, `Show ${left} more`),
      );
  }

  #entry(index: number, { name, gain, changed, missed }: Summary): HTMLElement {
    return html(
      "button",
      {
        class: "entry",
        title: `${name}\n${counted(changed, "change")}, ${missed} missed`,
        tabindex: -1,
        click: () => this.#choose(index, "choice"),
      },
      html("span", { class: "name" }, name),
      html("span", { class: gain > 0 ? "gain" : "quiet" }, `${gain < 0 ? "−" : ""}${rounded(Math.abs(gain))}`),
    );
  }

  #step(event: KeyboardEvent): void {
    const at = this.#matches.indexOf(this.#chosen);
    const isInSearch = event.target === this.#search;
    if (isInSearch && (event.key === "Home" || event.key === "End")) return;
    const to = isInSearch && event.key === "Enter" ? Math.max(at, 0) : stepOf(event, at, this.#matches.length);
    const index = this.#matches[to ?? -1];
    if (index === undefined) return;
    event.preventDefault();
    this.#choose(index, "functions");
  }

  #choose(index: number, cause: Cause): void {
    if (index === this.#chosen) return;
    const { name } = this.#report.functions[(this.#chosen = index)];
    const nth = this.#namesakes(name).indexOf(index) + 1;
    this.#move({ function: name, nth: nth > 1 ? String(nth) : undefined, pass: undefined, line: undefined }, cause);
    this.#markChosen();
    this.#open();
  }

  /** The list is one stop of the Tab key: the function on view, or else the first. */
  #markChosen(): void {
    const hadFocus = this.#list.contains(document.activeElement);
    const at = this.#matches.indexOf(this.#chosen);
    this.#listUpTo(at);
    const old = this.#list.querySelector<HTMLElement>('[tabindex="0"]');
    old?.removeAttribute("aria-current");
    old?.setAttribute("tabindex", "-1");
    const entry = this.#list.children[Math.max(at, 0)] as HTMLElement | undefined;
    entry?.setAttribute("tabindex", "0");
    if (at < 0) return;
    entry?.setAttribute("aria-current", "true");
    entry?.scrollIntoView({ block: "nearest" });
    if (hadFocus) entry?.focus();
  }

  #open(): void {
    const [summary, data] = [this.#report.functions[this.#chosen], this.#report.load(this.#chosen)];
    const view = new FunctionView(summary, data, this.#switches, this.#place, (change, cause) =>
      this.#move(change, cause),
    );
    this.#main.replaceChildren(view.element);
    view.show();
  }
}
