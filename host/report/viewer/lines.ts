// A region of code with one chosen line. Arrow keys choose, and only the chosen line's links take stops of the Tab key.
import { counted } from "../figures.js";
import { html } from "./dom.js";
import { stepOf } from "./keys.js";
import type { Move } from "./place.js";

/** No more lines than this are made at once. */
export const MOST_LINES = 1200;

export class Lines {
  readonly element = html("div", { class: "code", tabindex: 0, role: "region", "aria-label": "Code" });
  readonly #move: Move;
  #chosen: HTMLElement | undefined;

  /** A line is an element with a `data-line`, which is its name in the address. */
  constructor(move: Move) {
    this.#move = move;
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
    this.element.addEventListener("click", ({ target }) => {
      const line = !(target as Element).closest("button") && (target as Element).closest<HTMLElement>("[data-line]");
      if (line) this.#move({ line: this.mark(line) }, "lines");
    });
  }

  /** Returns the line's name. */
  mark(line: HTMLElement): string | undefined {
    const hadFocus = this.element.contains(document.activeElement);
    for (const [element, isChosen] of [
      [this.#chosen, false],
      [line, true],
    ] as const) {
      element?.classList.toggle("found", isChosen);
      for (const link of element?.querySelectorAll("button") ?? []) link.tabIndex = isChosen ? 0 : -1;
    }
    if (hadFocus) this.element.focus({ preventScroll: true });
    return (this.#chosen = line).dataset.line;
  }

  /** `lineOf` gives a line, or the fold that hides it. With `isMove`, the reader has asked for it just now. */
  reveal(lineOf: () => HTMLElement | undefined, isMove: boolean): void {
    if (lineOf()?.matches(".fold")) lineOf()?.click();
    const line = lineOf();
    if (!line) return;
    line.scrollIntoView({ block: "center" });
    const name = this.mark(line);
    if (isMove) this.#move({ line: name }, "choice");
  }

  #onKey(event: KeyboardEvent): void {
    if (event.key === "Enter" && event.target === this.element) {
      (this.#chosen?.querySelector<HTMLElement>(".line-number:not(:empty)") ?? this.#chosen)?.click();
      return;
    }
    const all = [...this.element.querySelectorAll<HTMLElement>("[data-line], .fold")];
    const line = all[stepOf(event, all.indexOf(this.#chosen as HTMLElement), all.length) ?? -1];
    if (!line) return;
    event.preventDefault();
    line.scrollIntoView({ block: "nearest" });
    this.#move({ line: this.mark(line) }, "lines");
  }

  /** A button that gives way to so many lines. */
  fold(count: number, adjective: string, render: () => DocumentFragment): HTMLElement {
    const click = (): void => {
      const lines = render();
      if (fold === this.#chosen || fold === document.activeElement) this.mark(lines.firstChild as HTMLElement);
      fold.replaceWith(lines);
    };
    const fold = html("button", { class: "fold", tabindex: -1, click }, `Show ${counted(count, `${adjective} line`)}`);
    return fold;
  }

  /** Makes room for line numbers of so many characters. */
  fitNumbers(width: number): void {
    this.element.style.setProperty("--digits", String(width));
  }
}

export const link = (click: () => void, ...words: (Node | string)[]): HTMLElement =>
  html("button", { class: "link", tabindex: -1, click }, words);
