import type { Body } from "./body.js";
import { Char, startsWord } from "./characters.js";
import type { Scanner } from "./scanner.js";
import type { Trailer } from "./spelling.js";

export interface LineEnd extends Trailer {
  /** A bundle's brace and a comment, with a blank before them, or nothing. */
  readonly rest: string;
}

/** Reads again what follows the operands on the line of an instruction. */
export function readLineEnd(body: Body, scanner: Scanner, instr: number): LineEnd {
  const attachments: string[] = [];
  let location: string | undefined;
  scanner.at = body.operandEnds[instr];
  while (startsWord(scanner.peek())) {
    const text = scanner.item();
    if (text.startsWith("debug-location")) location = text;
    else attachments.push(text);
    scanner.take(Char.Comma);
  }
  if (scanner.takeText("::")) {
    do scanner.skipItem();
    while (scanner.take(Char.Comma));
  }
  const rest = scanner.text.slice(scanner.at, body.source.lineEnd(scanner.at));
  return { attachments, location, rest: rest && ` ${rest}` };
}
