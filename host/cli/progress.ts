// One line on a terminal that says how far a long run has come. A short run, or one that is piped, shows nothing.

const FIRST_DELAY_MS = 400;
const INTERVAL_MS = 100;
const ERASE_LINE = "\r\x1b[K";

export type Terminal = Pick<NodeJS.WriteStream, "isTTY" | "columns" | "write">;

export class Progress {
  readonly #terminal: Terminal;
  readonly #isWanted: boolean;
  #due = performance.now() + FIRST_DELAY_MS;
  #isShown = false;

  constructor(terminal: Terminal) {
    this.#terminal = terminal;
    this.#isWanted = terminal.isTTY && process.env.TERM !== "dumb";
  }

  /** `isLong` shows it at once, before a step that will give no other chance. */
  show(text: string, isLong = false): void {
    if (!this.#isWanted || (!isLong && performance.now() < this.#due)) return;
    this.#due = performance.now() + INTERVAL_MS;
    this.#isShown = true;
    // A line that wraps cannot be erased.
    const width = (this.#terminal.columns || 80) - 1;
    this.#terminal.write(ERASE_LINE + text.replace(/[^ -~]/g, "?").slice(0, width));
  }

  /** Writes text that stays. */
  say(text: string): void {
    this.erase();
    this.#terminal.write(text);
  }

  erase(): void {
    if (this.#isShown) this.#terminal.write(ERASE_LINE);
    this.#isShown = false;
  }
}
