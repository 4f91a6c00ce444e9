// Before and after, side by side. Long stretches are folded, and their rows are made only when they are opened.
import type { BlockData, Estimates, FunctionData, Line } from "../data.js";
import { rounded } from "../figures.js";
import type { BlockRows, Comparison, Row } from "./compare.js";
import { html } from "./dom.js";
import { Lines, link, MOST_LINES } from "./lines.js";
import type { Move } from "./place.js";
import { remarkView } from "./remark.js";
import { colour } from "./tokens.js";

type Side = "before" | "after";
type Item = Row | BlockRows;

/** A function with up to this many rows shows them all. */
const SHORT = 120;
const CONTEXT = 2;
const SHORTEST_FOLD = 6;

const isRow = (item: Item): item is Row => "fate" in item;
const opposite = (side: Side): Side => (side === "before" ? "after" : "before");

/** Its name in the address. An instruction that has moved has a row on each side. */
const nameOf = (item: Item): string =>
  isRow(item) ? (item.before ? `i${item.before[0]}` : `n${item.after?.[0]}`) : `b${(item.after ?? item.before)?.id}`;

export class CodeView {
  readonly element: HTMLElement;
  readonly #lines: Lines;
  readonly #data: FunctionData;
  readonly #comparison: Comparison;
  readonly #estimates: Record<Side, Estimates | undefined>;
  readonly #items: Item[];
  /** By item: its element, or the fold that hides it. */
  readonly #elements: HTMLElement[] = [];
  /** By the header of a loop. */
  readonly #depths = { before: new Map<number, number>(), after: new Map<number, number>() };
  #lit: Element[] = [];

  constructor(
    data: FunctionData,
    comparison: Comparison,
    estimates: Record<Side, Estimates | undefined>,
    showsAll: boolean,
    move: Move,
  ) {
    this.element = (this.#lines = new Lines(move)).element;
    this.#data = data;
    this.#comparison = comparison;
    this.#estimates = estimates;
    this.#items = comparison.blocks.flatMap((block): Item[] => [block, ...block.rows]);
    for (const side of ["before", "after"] as const) {
      // Inner loops are listed first.
      for (const { header, parent } of estimates[side]?.loops.toReversed() ?? [])
        this.#depths[side].set(header, (this.#depths[side].get(parent) ?? 0) + 1);
    }
    const lastLine = Object.values(data.sourceLines).reduce((last, line) => Math.max(last, line), 0);
    this.#lines.fitNumbers(String(lastLine).length);
    const heads = html("div", { class: "row heads" }, html("div", {}, "Before"), html("div", {}, "After"));
    const isWanted = showsAll || this.#items.length <= SHORT ? undefined : this.#interesting();
    this.element.append(heads, this.#render(0, this.#items.length, isWanted));
    if (comparison.strays.length) this.element.append(this.#strays());
    this.element.addEventListener("mouseover", ({ target }) => this.#light(target as HTMLElement));
    this.element.addEventListener("mouseleave", () => this.#light(this.element));
  }

  showLine(name: string): void {
    const index = this.#items.findIndex((item) => nameOf(item) === name);
    this.#lines.reveal(() => this.#elements[index], false);
  }

  #showInstruction(instr: number, side: Side): void {
    const find = (where: Side): number => this.#items.findIndex((item) => isRow(item) && item[where]?.[0] === instr);
    const index = find(side) < 0 ? find(opposite(side)) : find(side);
    this.#lines.reveal(() => this.#elements[index], true);
  }

  #strays(): HTMLElement {
    const texts = new Map(this.#data.lines.toReversed().map(([instr, , text]) => [instr, text]));
    const remarks = this.#comparison.strays.map((remark) => remarkView(remark, undefined, texts.get(remark.instr)));
    return html("div", { class: "strays" }, html("div", { class: "title" }, "Gone before this view"), remarks);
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
      const isFull = made >= MOST_LINES;
      let stop = at;
      while (stop < end && stop - at < MOST_LINES && (isFull || isWanted?.[stop] === false)) stop++;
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
    const fold = this.#lines.fold(end - start, adjective, () => this.#render(start, end));
    for (let at = start; at < end; at++) this.#elements[at] = fold;
    return fold;
  }

  #header(block: BlockRows): HTMLElement {
    const cell = (side: Side): HTMLElement => {
      const own: BlockData | undefined = block[side];
      if (!own) return html("div");
      const estimate = this.#estimates[side]?.blocks[own.id];
      const depth = estimate && this.#depths[side].get(estimate[1]);
      const loop = `${estimate?.[1] === own.id ? "loop header" : "in loop"}${depth === 1 ? "" : `, depth ${depth}`}`;
      return html(
        "div",
        {},
        html("b", {}, own.name),
        estimate && html("span", { title: "Estimated runs for each call" }, `×${rounded(estimate[0])}`),
        depth !== undefined && html("span", { class: "loop-mark" }, loop),
      );
    };
    return html(
      "div",
      { class: `row header${block.after ? "" : " is-removed"}`, "data-line": nameOf(block) },
      cell("before"),
      cell("after"),
    );
  }

  #row(row: Row): HTMLElement {
    const remarks = row.remarks.map((remark) =>
      remarkView(remark, () => this.#showInstruction(remark.other, "before")),
    );
    return html(
      "div",
      { class: `row is-${row.fate}`, "data-line": nameOf(row) },
      this.#cell(row, "before"),
      this.#cell(row, "after"),
      remarks,
    );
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
      tag && html("span", { class: "tag", title: tag }, tag),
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
    return html(
      "span",
      { class: "fate" },
      link(() => this.#showInstruction(partner, opposite(side)), words),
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
