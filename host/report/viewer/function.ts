// One function: its figures, the choice of what to compare, the code, and the panel with its loops and graph.
import type { FunctionData, Summary } from "../data.js";
import { counted, figuresOf } from "../figures.js";
import { CodeView } from "./code.js";
import { compare } from "./compare.js";
import { html } from "./dom.js";
import { GraphView } from "./graph.js";
import { loopsView } from "./loops.js";
import type { Move, Place } from "./place.js";
import { estimatesAt, type Run, runsOf } from "./runs.js";
import { WasmView } from "./wasm.js";

/** What the reader has switched on. It lasts from one function to the next. */
export type Switches = Record<"changed" | "missed" | "allLines" | "graph", boolean>;

const VIEWS = { wasm: "Wasm text", passes: "Passes" };
const UNDONE = "This function keeps its old code, since the changes gained too little for the size of the new.";
const FIRST_STEP =
  "“Before” is the function as it was read, with constants folded, repeats merged and callees inlined.";

export class FunctionView {
  readonly element: HTMLElement;
  readonly #runs: Run[];
  readonly #choice = html("select", { "aria-label": "Passes to compare" });
  readonly #views = Object.entries(VIEWS).map(([view, label]) =>
    html("button", { value: view, click: () => this.#change({ view, line: undefined }) }, label),
  );
  readonly #labels = { changed: html("span"), missed: html("span") };
  readonly #boxes: Partial<Record<keyof Switches, HTMLInputElement>> = {};
  readonly #notice = html("p", { class: "notice" });
  readonly #panel = html("aside", { class: "panel" });
  readonly #body = html("div", { class: "body" });
  #code: CodeView | WasmView | undefined;

  constructor(
    private readonly summary: Summary,
    private readonly data: FunctionData,
    private readonly switches: Switches,
    /** The viewer's own, which `move` changes. */
    private readonly place: Readonly<Place>,
    private readonly move: Move,
  ) {
    this.#runs = runsOf(data);
    this.#choice.append(...this.#runs.map(({ name, label }) => html("option", { value: name }, label)));
    this.#choice.addEventListener("change", () => this.#change({ pass: this.#choice.value, line: undefined }));
    const [was, is] = [data.steps[0], data.steps[data.steps.length - 1]].map(({ blocks }) =>
      blocks.reduce((sum, { lines }) => sum + lines.length, 0),
    );
    const size = was === is || summary.isUndone ? "" : `. Instructions: ${was} → ${is}`;
    const toolbar = html(
      "div",
      { class: "toolbar" },
      data.wasm && html("div", { class: "views", role: "group", "aria-label": "View" }, this.#views),
      this.#runs.length > 1 && this.#choice,
      this.#toggle("changed", this.#labels.changed),
      this.#toggle("missed", this.#labels.missed),
      this.#toggle("allLines", "All lines"),
      this.#toggle("graph", "Loops and graph"),
    );
    const figures = html("p", {}, `${summary.changed ? "" : "Unchanged. "}${figuresOf(summary)}${size}`);
    const header = html("header", {}, html("h2", { title: summary.name }, summary.name), figures);
    this.element = html("section", { class: "function" }, header, toolbar, this.#notice, this.#body);
  }

  /** Call it once the element is in the page, since it scrolls. */
  show(): void {
    this.#showPanel();
    this.#showCode();
  }

  #change(change: Place): void {
    this.move(change, "choice");
    this.#showCode();
  }

  #showCode(): void {
    const { data, summary, switches, place, move } = this;
    const run = this.#runs.find(({ name }) => name === place.pass) ?? this.#runs[0];
    const wasm = (place.view ? place.view === "wasm" : data.wasm?.before) ? data.wasm : undefined;
    const isDropped = summary.isUndone && wasm;
    const remarks = run.remarks.filter(({ isMissed }) => isMissed || !isDropped);
    const missed = remarks.filter(({ isMissed }) => isMissed).length;
    const changed = isDropped ? 0 : Math.max(remarks.length - missed, Number(run.from < run.to));
    this.#labels.changed.textContent = counted(changed, "change");
    this.#labels.missed.textContent = `${missed.toLocaleString("en")} missed`;
    this.#choice.value = run.name;
    this.#boxes.allLines?.parentElement?.toggleAttribute("hidden", !!wasm);
    for (const button of this.#views) button.ariaPressed = String((button.value === "wasm") === !!wasm);
    const wasAltered = !wasm && !run.from && data.remarks.some(({ pass }) => pass === "read" || pass === "inline");
    const wasTried = summary.isUndone && (data.steps.length > 1 || data.remarks.some(({ isMissed }) => !isMissed));
    const notices = [
      wasTried && UNDONE,
      wasTried && !wasm && "This view shows what was tried.",
      wasAltered && FIRST_STEP,
    ];
    this.#notice.hidden = !(this.#notice.textContent = notices.filter(Boolean).join(" "));

    const shown = remarks.filter(({ isMissed }) => switches[isMissed ? "missed" : "changed"]);
    const estimates = { before: estimatesAt(data, run.from), after: estimatesAt(data, run.to) };
    this.#code = wasm
      ? new WasmView(data, wasm, shown, move)
      : new CodeView(data, compare(data, run.from, run.to, shown), estimates, switches.allLines, move);
    this.#body.querySelector(".code")?.remove();
    this.#body.prepend(this.#code.element);
    if (place.line) this.#code.showLine(place.line);
  }

  #showPanel(): void {
    const { data } = this;
    this.#body.classList.toggle("has-panel", this.switches.graph);
    if (!this.switches.graph) return this.#panel.remove();
    this.#body.append(this.#panel);
    if (this.#panel.firstChild) return;
    const graph = new GraphView(
      data,
      (id) => this.#showBlock(id),
      () => this.#body.classList.toggle("is-enlarged"),
    );
    const showLoop = (header: number): void => {
      graph.showLoop(header);
      if (this.#code?.element.offsetWidth) this.#showBlock(header);
    };
    const hasPressure = data.after.loops.some((loop) => loop.pressure.length);
    if (data.after.loops.length)
      this.#panel.append(
        html("h3", {}, hasPressure ? "Loops and their registers" : "Loops"),
        loopsView(data, showLoop),
      );
    this.#panel.append(html("h3", {}, "Control flow"), graph.element);
    graph.show();
  }

  #showBlock(id: number): void {
    // Where the panel covers the code, it makes way.
    const isCovered = !this.#code?.element.offsetWidth;
    if (isCovered) this.#boxes.graph?.click();
    const run = this.#runs.find(({ name }) => name === this.place.pass);
    const isInRun = !run || this.data.steps[run.to].blocks.some((block) => block.id === id);
    const change = { line: `b${id}`, ...(this.data.wasm && { view: "passes" }), ...(!isInRun && { pass: undefined }) };
    this.#change(change);
    if (isCovered) this.#code?.element.focus({ preventScroll: true });
  }

  #toggle(key: keyof Switches, label: Node | string): HTMLElement {
    const change = (): void => {
      this.switches[key] = box.checked;
      if (key === "graph") this.#showPanel();
      else this.#showCode();
    };
    const box = (this.#boxes[key] = html("input", { type: "checkbox", checked: this.switches[key] && "", change }));
    return html("label", {}, box, label);
  }
}
