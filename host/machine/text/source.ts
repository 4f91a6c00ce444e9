import { SourceError } from "../../runtime/errors.js";
import { lineEnd } from "./characters.js";

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** New text for a span. */
export interface Edit extends Span {
  readonly text: string;
}

/** The second is what a file has when it has been converted for Windows twice. */
const FOREIGN_LINE_END = /\r\n|\r\r\n|\r/;

/** How much of each end of a reason is kept. One that quotes the input can be as long as the file. */
const KEPT_OF_REASON = 300;

const shortened = (reason: string): string =>
  reason.length > 2 * KEPT_OF_REASON ? `${reason.slice(0, KEPT_OF_REASON)}…${reason.slice(-KEPT_OF_REASON)}` : reason;

/** A text that is being read, with Unix line ends and no byte-order mark. */
export class Source {
  readonly text: string;
  /** The same, with a newline at the end if it had none. */
  readonly terminated: string;

  /** A carriage return within a match of `verbatim` is data, and stays. */
  constructor(
    text: string,
    readonly file: string,
    verbatim?: RegExp,
  ) {
    const unmarked = text.startsWith("\uFEFF") ? text.slice(1) : text;
    this.text = unmarked.includes("\r") ? withUnixLineEnds(unmarked, verbatim) : unmarked;
    this.terminated = this.text.endsWith("\n") ? this.text : `${this.text}\n`;
  }

  lineEnd(at: number): number {
    return lineEnd(this.text, at);
  }

  /** The text with these edits made. They may come in any order, but must not overlap. */
  edited(edits: Edit[]): string {
    let result = "";
    let copied = 0;
    for (const { start, end, text } of edits.sort((a, b) => a.start - b.start)) {
      result += this.text.slice(copied, start) + text;
      copied = end;
    }
    return result + this.text.slice(copied);
  }

  error(at: number, reason: string): SourceError {
    let line = 1;
    let lineStart = 0;
    for (let end = this.text.indexOf("\n"); end >= 0 && end < at; end = this.text.indexOf("\n", end + 1)) {
      line++;
      lineStart = end + 1;
    }
    return new SourceError(shortened(reason), this.file, line, at - lineStart + 1);
  }
}

function withUnixLineEnds(text: string, verbatim: RegExp | undefined): string {
  const pattern = new RegExp(FOREIGN_LINE_END.source + (verbatim ? `|${verbatim.source}` : ""), "g");
  return text.replace(pattern, (found) => (found.startsWith("\r") ? "\n" : found));
}
