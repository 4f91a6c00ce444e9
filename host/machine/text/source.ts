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

/** A text that is being read, with Unix line ends and no byte-order mark. */
export class Source {
  readonly text: string;
  /** The same, with a newline at the end if it had none. */
  readonly terminated: string;

  constructor(
    text: string,
    readonly file: string,
  ) {
    const unmarked = text.startsWith("\uFEFF") ? text.slice(1) : text;
    this.text = unmarked.includes("\r") ? unmarked.replace(/\r\r?\n|\r/g, "\n") : unmarked;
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
    return new SourceError(reason, this.file, line, at - lineStart + 1);
  }
}
