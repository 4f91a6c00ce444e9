// A Wasm function in the text format: as it came, with the remarks at their offsets, and as it was emitted.
import type { FunctionData, RemarkData, TextLine, WasmCode } from "../data.js";
import { counted } from "../figures.js";
import { html } from "./dom.js";
import { Lines, MOST_LINES } from "./lines.js";
import type { Move } from "./place.js";
import { remarkView } from "./remark.js";
import { colourWasm } from "./tokens.js";

export class WasmView {
  readonly element: HTMLElement;
  readonly #lines: Lines;
  /** By the name of a line: its element, or the fold that hides it. */
  readonly #elements = new Map<string, HTMLElement>();
  readonly #remarks = new Map<string, RemarkData[]>();

  constructor(data: FunctionData, { before, after, sizes }: WasmCode, remarks: readonly RemarkData[], move: Move) {
    this.element = (this.#lines = new Lines(move)).element;
    const offsets = new Set(before?.map(([offset]) => offset));
    const inlined: HTMLElement[] = [];
    const texts = new Map(data.lines.toReversed().map(([instr, , text]) => [instr, text]));
    for (const remark of before ? remarks : []) {
      const name = `in${remark.offset}`;
      if (!offsets.has(remark.offset ?? -1)) inlined.push(remarkView(remark, undefined, texts.get(remark.instr)));
      else if (!this.#remarks.get(name)?.push(remark)) this.#remarks.set(name, [remark]);
    }
    const column = (title: string, side: string, lines: readonly TextLine[], size = 0): HTMLElement =>
      html(
        "div",
        { class: `column ${side}` },
        html("div", { class: "title" }, `${title}, ${counted(size, "byte")}`),
        this.#render(side, lines, 0, Math.min(lines.length, MOST_LINES), true),
      );
    const input = before && column("Before", "in", before, sizes[0]);
    if (inlined.length) input?.append(html("div", { class: "title" }, "In the code that is inlined"), ...inlined);
    this.#lines.fitNumbers(Math.max(before?.at(-1)?.[0] ?? 0, after[after.length - 1][0]).toString(16).length + 2);
    this.element.append(
      html("div", { class: "columns" }, input, column(before ? "After" : "Emitted", "out", after, sizes[1])),
    );
  }

  showLine(name: string, isMove = false): void {
    this.#lines.reveal(() => this.#elements.get(name), isMove);
  }

  /** With `foldsRest`, the lines after `end` follow in folds. */
  #render(side: string, lines: readonly TextLine[], start: number, end: number, foldsRest = false): DocumentFragment {
    const fragment = document.createDocumentFragment();
    for (const line of lines.slice(start, end)) fragment.append(this.#line(side, line));
    for (let at = end; foldsRest && at < lines.length; at += MOST_LINES) {
      const stop = Math.min(at + MOST_LINES, lines.length);
      const fold = fragment.appendChild(this.#lines.fold(stop - at, "more", () => this.#render(side, lines, at, stop)));
      for (const [offset] of lines.slice(at, stop)) this.#elements.set(side + offset, fold);
    }
    return fragment;
  }

  #line(side: string, [offset, text]: TextLine): HTMLElement {
    const name = side + offset;
    const remarks = this.#remarks.get(name)?.map((remark) => {
      const other = `in${remark.otherOffset}`;
      return remarkView(remark, () => this.showLine(other, true));
    });
    const number = html("span", { class: "line-number offset" }, `0x${offset.toString(16)}`);
    const cell = html("div", { class: "cell" }, number, html("code", {}, colourWasm(text)));
    const element = html("div", { "data-line": name }, cell, remarks);
    this.#elements.set(name, element);
    return element;
  }
}
