// The syntax of a memory operand, such as `(volatile load (s32) from %ir.p + 4, align 8, !tbaa !3)`.
import { Char, isDigit, startsWord } from "../../machine/text/characters.js";
import type { Scanner } from "../../machine/text/scanner.js";

export class Access {
  reads = false;
  writes = false;
  isOrdered = false;
  isDereferenceable = false;
  isInvariant = false;
  /** Not LLVM's: with it, the text of another target can say that an access never traps. */
  isInBounds = false;
  /** 0 if it is not fixed. */
  bytes = 0;
  /** What the instruction may rely on. MIR leaves it out, here as 0, where it is the size. */
  alignment = 0;
  /** What it points into, as written. */
  place = "";
  placeAt = 0;
  offset = 0;
  /** The numbers of metadata nodes, or -1. */
  type = -1;
  scopes = -1;
  excludes = -1;
}

const EXPECTED = 'expected a memory operand, such as "(load (s32) from %ir.p)"';
const POINTER_BITS = 64;

/** The cursor is at the opening bracket, and the closing one is known to be on the line. */
export function readAccess(scanner: Scanner): Access {
  const access = new Access();
  const start = scanner.at++;
  for (let code = scanner.peek(); code !== Char.Comma && code !== Char.Close; code = scanner.peek()) {
    if (startsWord(code)) readWord(scanner, access);
    else if (code === Char.Open) access.bytes = readType(scanner);
    else if (isDigit(code)) access.bytes = scanner.number("a size");
    else if (code === Char.Quote) readTargetFlag(scanner, access);
    else scanner.fail(EXPECTED);
  }
  if (!access.reads && !access.writes) scanner.fail(EXPECTED, start);
  if (access.bytes >= 2 ** 31) access.bytes = 0;
  while (scanner.take(Char.Comma)) readNote(scanner, access);
  scanner.expect(Char.Close);
  return access;
}

function readWord(scanner: Scanner, access: Access): void {
  const start = scanner.at;
  switch (scanner.word().text) {
    case "load":
      access.reads = true;
      return;
    case "store":
      access.writes = true;
      return;
    case "from":
    case "into":
    case "on":
      return readPlace(scanner, access);
    case "dereferenceable":
      access.isDereferenceable = true;
      return;
    case "invariant":
      access.isInvariant = true;
      return;
    case "volatile":
    case "monotonic":
    case "acquire":
    case "release":
    case "acq_rel":
    case "seq_cst":
      access.isOrdered = true;
      return;
    case "syncscope":
      return scanner.peek() === Char.Open ? scanner.skipBrackets() : scanner.fail('expected "("');
    case "unordered":
    case "non-temporal":
    case "unknown-size":
      return;
    default:
      scanner.fail(EXPECTED, start);
  }
}

function readTargetFlag(scanner: Scanner, access: Access): void {
  if (scanner.takeText('"in-bounds"')) access.isInBounds = true;
  else scanner.skipName();
}

/** The bytes of `(s32)`, `(p0)` or `(<4 x s32>)`. */
function readType(scanner: Scanner): number {
  const start = scanner.at++;
  let lanes = 1;
  if (scanner.take(Char.Less) && isDigit(scanner.peek())) {
    lanes = scanner.number("a number");
    scanner.peek();
    scanner.takeText("x");
  }
  const kind = scanner.peek();
  const isSized = (kind === Char.LowerS || kind === Char.LowerP) && isDigit(scanner.text.charCodeAt(++scanner.at));
  const number = isSized ? scanner.number("a size") : 0;
  // After "p" comes an address space, and only the usual one is sure to have whole pointers.
  const bits = !isSized || kind === Char.LowerS ? number : number ? 0 : POINTER_BITS;
  scanner.at = start;
  scanner.skipBrackets();
  return Math.ceil((lanes * bits) / 8) || 0;
}

function readPlace(scanner: Scanner, access: Access): void {
  const code = scanner.peek();
  access.placeAt = scanner.at;
  if (code === Char.Backtick) {
    scanner.skipConstant();
  } else if (startsWord(code)) {
    const { text } = scanner.word();
    if (text === "custom" || text === "call-entry") skipOperand(scanner);
  } else {
    skipOperand(scanner);
  }
  access.place = scanner.text.slice(access.placeAt, scanner.at);
  const sign = scanner.take(Char.Plus) ? 1 : scanner.take(Char.Minus) ? -1 : 0;
  if (!sign) return;
  scanner.peek();
  access.offset = sign * scanner.number("an offset");
}

function skipOperand(scanner: Scanner): void {
  const code = scanner.peek();
  if (code === Char.Percent || code === Char.At || code === Char.Ampersand) scanner.at++;
  else if (code !== Char.Quote) scanner.fail("expected a pointer, such as %ir.p");
  scanner.skipName();
}

/** Address spaces and ranges say nothing about overlap. */
function readNote(scanner: Scanner, access: Access): void {
  if (startsWord(scanner.peek())) {
    const { text } = scanner.word();
    const isAlignment = text === "align" || (text === "basealign" && !access.alignment && !access.offset);
    if (isAlignment && isDigit(scanner.peek())) access.alignment = scanner.number("an alignment");
  }
  const kind = scanner.take(Char.Bang) ? scanner.word().text : "";
  if (kind && scanner.take(Char.Bang) && isDigit(scanner.here)) {
    const node = scanner.id("a metadata node");
    if (kind === "tbaa") access.type = node;
    else if (kind === "noalias") access.excludes = node;
  } else if (kind === "alias" && scanner.takeText(".scope") && scanner.take(Char.Bang) && isDigit(scanner.here)) {
    access.scopes = scanner.id("a metadata node");
  }
  scanner.skipItem();
}
