// Before and after, side by side. Long stretches are folded, and their rows are made only when they are opened.
import type { BlockData, FunctionData, Line, RemarkData } from "../data.js";
import { counted, rounded } from "../figures.js";
import type { BlockRows, Comparison, Row } from "./compare.js";
import { html } from "./dom.js";
import { colour } from "./tokens.js";

type Side = "before" | "after";
type Item = Row | BlockRows;

/** A function with up to this many rows shows them all. */
const SHORT = 120;
const CONTEXT = 2;
const SHORTEST_FOLD = 6;
/** No more rows than this are made at once. */
const MOST_ROWS = 1200;

const isRow = (item: Item): item is Row => "fate" in item;
const opposite = (side: Side): Side => (side === "before" ? "after" : "before");

export class CodeView {
  readonly element = html("div", { class: "code", tabindex: 0, role: "region", "aria-label": "Code" });
  readonly #data: FunctionData;
  readonly #comparison: Comparison;
  readonly #items: Item[];
  /** By item: its element, or the fold that hides it. */
  readonly #elements: HTMLElement[] = [];
  readonly #depths = new Map<number, number>();
  #lit: Element[] = [];

  constructor(data: FunctionData, comparison: Comparison, showsAll: boolean) {
    this.#data = data;
    this.#comparison = comparison;
    this.#items = comparison.blocks.flatMap((block): Item[] => [block, ...block.rows]);
    // Inner loops are listed first.
    for (const { header, parent } of [...data.before.loops.toReversed(), ...data.after.loops.toReversed()])
      this.#depths.set(header, (this.#depths.get(parent) ?? 0) + 1);
    const heads = html("div", { class: "row heads" }, html("div", {}, "Before"), html("div", {}, "After"));
    const isWanted = showsAll || this.#items.length <= SHORT ? undefined : this.#interesting();
    this.element.append(heads, this.#render(0, this.#items.length, isWanted));
    this.element.addEventListener("mouseover", ({ target }) => this.#light(target as HTMLElement));
    this.element.addEventListener("mouseleave", () => this.#light(this.element));
  }

  showBlock(id: number): void {
    this.#show(this.#items.findIndex((item) => !isRow(item) && (item.after ?? item.before)?.id === id));
  }

  #showInstruction(instr: number, side: Side): void {
    const find = (where: Side): number => this.#items.findIndex((item) => isRow(item) && item[where]?.[0] === instr);
    this.#show(find(side) < 0 ? find(opposite(side)) : find(side));
  }

  #show(index: number): void {
    if (index < 0) return;
    if (this.#elements[index].matches(".fold")) this.#elements[index].click();
    const element = this.#elements[index];
    element.scrollIntoView({ block: "center" });
    this.element.querySelector(".found")?.classList.remove("found");
    element.classList.add("found");
  }

  #interesting(): boolean[] {
    const isWanted = this.#items.map(() => false);
    let header = 0;
    this.#items.forEach((item, at) => {
      if (!isRow(item)) header = at;
      else if (item.fate !== "same" || item.remarks.length)
        isWanted.fill(true, Math.max(header, at - CONTEXT), at + CONTEXT + 1)[header] = true;
    });
    return isWanted;
  }

  #render(start: number, end: number, isWanted?: readonly boolean[]): DocumentFragment {
    const fragment = document.createDocumentFragment();
    for (let at = start, made = 0; at < end;) {
      const isFull = made >= MOST_ROWS;
      let stop = at;
      while (stop < end && stop - at < MOST_ROWS && (isFull || isWanted?.[stop] === false)) stop++;
      if (isFull || stop - at >= SHORTEST_FOLD) {
        fragment.append(this.#fold(at, stop, isFull ? "more" : "unchanged"));
        at = stop;
        continue;
      }
      for (stop = Math.max(stop, at + 1); at < stop; at++, made++) {
        const item = this.#items[at];
        fragment.append((this.#elements[at] = isRow(item) ? this.#row(item) : this.#header(item)));
      }
    }
    return fragment;
  }

  #fold(start: number, end: number, adjective: string): HTMLElement {
    const open = (): void => fold.replaceWith(this.#render(start, end));
    const fold = html("button", { class: "fold", click: open }, `Show ${counted(end - start, `${adjective} line`)}`);
    for (let at = start; at < end; at++) this.#elements[at] = fold;
    return fold;
  }

  #header(block: BlockRows): HTMLElement {
    const cell = (side: Side): HTMLElement => {
      const own: BlockData | undefined = block[side];
      if (!own) return html("div");
      const estimate = this.#data[side].blocks[own.id];
      const depth = this.#depths.get(estimate?.[1]);
      const loop = `${estimate?.[1] === own.id ? "loop header" : "in loop"}${depth === 1 ? "" : `, depth ${depth}`}`;
      return html(
        "div",
        {},
        html("b", {}, own.name),
        estimate && html("span", { title: "Estimated runs for each call" }, `×${rounded(estimate[0])}`),
        depth !== undefined && html("span", { class: "loop-mark" }, loop),
      );
    };
    return html("div", { class: `row header${block.after ? "" : " is-removed"}` }, cell("before"), cell("after"));
  }

  #row(row: Row): HTMLElement {
    const remarks = row.remarks.map((remark) => this.#remark(remark));
    return html("div", { class: `row is-${row.fate}` }, this.#cell(row, "before"), this.#cell(row, "after"), remarks);
  }

  #cell(row: Row, side: Side): HTMLElement {
    const line: Line | undefined = row[side];
    if (!line) return html("div", { class: "cell blank" }, html("span"), this.#link(row, opposite(side)));
    const tag = this.#data.tags[line[1]];
    return html(
      "div",
      { class: `cell ${side} ${row.fate}`, "data-instr": line[0], "data-partner": row.partner },
      html("span", { class: "line-number" }, String(this.#data.sourceLines[line[1]] ?? "")),
      line[2].split("\n").map((text) => html("code", {}, colour(text))),
      tag && html("span", { class: "tag" }, tag),
    );
  }

  /** Fills the empty side of a row whose instruction is on `side`. */
  #link({ fate, partner }: Row, side: Side): HTMLElement {
    const place = partner && this.#comparison[opposite(side)].get(partner);
    if (!partner || !place) return html("span", { class: "fate" }, fate === "added" ? "new" : "removed");
    const source = this.#data.sourceLines[place.line[1]];
    const name = /^%[^\s:,]+/.exec(place.line[2])?.[0] ?? (source ? `line ${source}` : "an instruction");
    const words =
      fate === "moved"
        ? `moved ${side === "before" ? "to" : "from"} ${place.block.name}`
        : `${fate === "merged" ? "replaced by" : "made from"} ${name} in ${place.block.name}`;
    return html("button", { class: "link fate", click: () => this.#showInstruction(partner, opposite(side)) }, words);
  }

  #remark({ isMissed, pass, message, mention, other, hint }: RemarkData): HTMLElement {
    const at = mention ? message.indexOf(mention) : -1;
    const click = (): void => this.#showInstruction(other, "before");
    const words =
      mention && at >= 0
        ? [
            message.slice(0, at),
            html("button", { class: "link", click }, quoted(mention)),
            message.slice(at + mention.length),
          ]
        : [message];
    return html(
      "p",
      { class: `remark ${isMissed ? "missed" : "changed"}`, "data-other": other },
      html("b", {}, pass),
      words,
      hint && html("span", { class: "hint" }, quoted(hint[0].toUpperCase() + hint.slice(1))),
    );
  }

  /** Lights a value's definition and uses, an instruction's partners, or the instruction that a remark blames. */
  #light(target: HTMLElement): void {
    const value = target.dataset.value;
    const cell = target.closest(".row")?.querySelector<HTMLElement>("[data-instr]");
    const other = target.closest<HTMLElement>(".remark")?.dataset.other;
    const selectors = value === undefined ? [] : [`[data-value="${CSS.escape(value)}"]`];
    if (other) selectors.push(`[data-instr="${other}"]`);
    else if (cell) {
      const { instr, partner = instr } = cell.dataset;
      selectors.push(`[data-instr="${instr}"]`, `[data-instr="${partner}"]`, `[data-partner="${instr}"]`);
    }
    for (const element of this.#lit) element.classList.remove("lit");
    this.#lit = selectors.length ? [...this.element.querySelectorAll(selectors.join())] : [];
    for (const element of this.#lit) element.classList.add("lit");
  }
}

/** Sets what stands between backquotes as code. */
function quoted(text: string): (Node | string)[] {
  return text.split("`").map((part, at) => (at % 2 ? html("code", {}, part) : part));
}
