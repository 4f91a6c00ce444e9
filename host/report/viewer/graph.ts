// The pane of the control-flow graph: which part is drawn, how large, and what is in view.
import type { FunctionData } from "../data.js";
import { counted } from "../figures.js";
import { html } from "./dom.js";
import { drawing } from "./drawing.js";
import { MOST_EDGES_AT_ONCE, type Part, partsOf, sizeOf } from "./parts.js";

/** A larger graph takes too long to lay out in one piece, even on request. */
const MOST_EDGES = 1500;
const ZOOM_STEP = 1.4;
const MOST_ZOOM = 3;
/** Below this, labels cannot be read, so a graph does not start smaller. */
const LEGIBLE_ZOOM = 0.75;
const PADDING = 24;

export class GraphView {
  readonly element: HTMLElement;
  readonly #pane = html("div", { class: "graph" });
  readonly #choice = html("select", { "aria-label": "Part of the graph" });
  readonly #whole: Part;
  readonly #parts: Part[];
  #picture: SVGSVGElement | undefined;
  #zoom = 1;

  constructor(
    private readonly data: FunctionData,
    private readonly showBlock: (id: number) => void,
    toggleEnlarged: () => boolean,
  ) {
    const { blocks } = data.steps[data.steps.length - 1];
    const size = blocks.reduce((sum, block) => sum + sizeOf(block), 0);
    const nodes = blocks.map((block) => ({ block, successors: block.successors }));
    this.#whole = { label: `All ${counted(blocks.length, "block")}`, loop: 0, nodes };
    this.#parts = [...(size > MOST_EDGES_AT_ONCE ? partsOf(data) : []), ...(size > MOST_EDGES ? [] : [this.#whole])];
    this.#choice.append(...this.#parts.map(({ label }) => html("option", {}, label)));
    this.#choice.addEventListener("change", () => this.show());
    // Firefox does not always scroll to a part of a picture that takes the focus.
    this.#pane.addEventListener("keydown", ({ key }) => {
      if (key !== "Tab" && key !== "Enter") this.#centre(this.#pane.querySelector(".node:focus"));
    });
    const button = (label: string, name: string, click: () => void): HTMLElement =>
      html("button", { "aria-label": name, title: name, click }, label);
    const enlarge = button("Enlarge", "Enlarge", () => {
      enlarge.ariaPressed = String(toggleEnlarged());
      this.#start();
    });
    enlarge.classList.add("enlarge");
    const toolbar = html(
      "div",
      { class: "toolbar" },
      this.#parts.length > 1 && this.#choice,
      button("−", "Zoom out", () => this.#zoomTo(this.#zoom / ZOOM_STEP)),
      button("+", "Zoom in", () => this.#zoomTo(this.#zoom * ZOOM_STEP)),
      button("Fit", "Fit", () => this.#zoomTo(Math.min(1, this.#fitting("width"), this.#fitting("height")))),
      enlarge,
    );
    this.element = html("div", { class: "graph-view" }, toolbar, this.#pane);
  }

  /** Call it once the element is in the page, since it measures. */
  show(): void {
    const part = this.#parts[this.#choice.selectedIndex];
    if (!part.nodes.length) return;
    const open = (id: number, isLoop: boolean): void => (isLoop ? this.showLoop(id, true) : this.showBlock(id));
    this.#pane.replaceChildren((this.#picture = drawing(this.data, part.nodes, part === this.#whole, open)));
    this.#start();
  }

  showLoop(header: number, takesFocus = false): void {
    const current = this.#parts[this.#choice.selectedIndex];
    if (current !== this.#whole) {
      const holdsHeader = ({ loop, nodes }: Part): boolean =>
        loop === header && nodes.some(({ block }) => block.id === header);
      this.#choice.selectedIndex = this.#parts.findIndex(holdsHeader);
      this.show();
    }
    if (this.#zoom < LEGIBLE_ZOOM) this.#zoomTo(1);
    const node = this.#pane.querySelector<SVGElement>(`[data-block="${header}"]`);
    this.#centre(node);
    if (takesFocus) node?.focus({ preventScroll: true });
  }

  /** The first node is the entry, or the loop's header. */
  #start(): void {
    this.#zoomTo(Math.max(LEGIBLE_ZOOM, Math.min(1, this.#fitting("width"))));
    this.#centre(this.#pane.querySelector(".node"));
  }

  #fitting(side: "width" | "height"): number {
    const room = side === "width" ? this.#pane.clientWidth : this.#pane.clientHeight;
    return Math.max(1, room - PADDING) / (this.#picture?.viewBox.baseVal[side] ?? 1);
  }

  /** What is in the middle of the pane stays there. */
  #zoomTo(zoom: number): void {
    const pane = this.#pane;
    if (!this.#picture) return;
    const x = (pane.scrollLeft + pane.clientWidth / 2) / pane.scrollWidth;
    const y = (pane.scrollTop + pane.clientHeight / 2) / pane.scrollHeight;
    this.#zoom = Math.min(zoom, MOST_ZOOM);
    this.#picture.style.width = `${this.#picture.viewBox.baseVal.width * this.#zoom}px`;
    pane.scrollTo(x * pane.scrollWidth - pane.clientWidth / 2, y * pane.scrollHeight - pane.clientHeight / 2);
  }

  #centre(node: Element | null): void {
    if (!node) return;
    const [inner, outer] = [node, this.#pane].map((element) => element.getBoundingClientRect());
    this.#pane.scrollBy(
      inner.x + inner.width / 2 - outer.x - outer.width / 2,
      inner.y + inner.height / 2 - outer.y - outer.height / 3,
    );
  }
}
