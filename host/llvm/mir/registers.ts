// A function's list of virtual registers, which is often a quarter of the file.
import { View } from "../../../assembly/abi/ir.js";
import type { Columns } from "../../machine/columns.js";
import type { Body } from "../../machine/text/body.js";
import { Char, isDigit, startsWord } from "../../machine/text/characters.js";
import type { BodyReader } from "../../machine/text/read-body.js";
import type { Edit, Span } from "../../machine/text/source.js";
import { items, wholeNumber } from "./values.js";

const GENERIC_CLASS = /^(?:_|cc|psr|vecr|[gf]prb?|vrb)$/;

/** Gives the listed registers their classes. Returns, by register id, where the list names each class. */
export function readRegisters(reader: BodyReader, list: Span | undefined): number[] {
  const classStarts = [0];
  if (!list) return classStarts;
  const { scanner, entities } = reader;
  const { source, text } = scanner;
  const declare = (number: number, at: number): void => {
    // GlobalISel leaves the registers that it has replaced in the list, with no class or with a bank.
    const classStart = scanner.at;
    const { regClass, text: word } = scanner.word();
    if (!regClass && GENERIC_CLASS.test(word)) return entities.noteGeneric(number);
    scanner.at = classStart;
    const reg = entities.numberedReg(number, at);
    if (reg < classStarts.length) scanner.fail(`%${number} is listed twice`, at);
    classStarts.push(scanner.at);
    entities.readClass(reg);
  };

  // Lines as LLVM writes them are taken first, with no regard for the fields after the class.
  let rest = list.start;
  for (scanner.at = rest; scanner.takeText("\n  - { id: ") && isDigit(scanner.here); rest = scanner.at) {
    const start = scanner.at;
    const number = scanner.id("a register number");
    if (!scanner.takeText(", class: ") || !startsWord(scanner.here)) break;
    const end = text.indexOf("\n", scanner.at);
    if (end > list.end || text.charCodeAt(end - 1) !== Char.CloseBrace) break;
    declare(number, start);
    scanner.at = end;
  }
  for (const { start, fields } of items(source, { start: rest, end: list.end }, ["id", "class"])) {
    const number = wholeNumber(source, fields.id);
    if (number === undefined || number >= 2 ** 31 || !fields.class)
      throw source.error(start, 'a register needs a number as its "id", and a "class"');
    scanner.at = fields.class.start;
    declare(number, start);
  }
  return classStarts;
}

/** Brings the list up to date with the classes that passes have narrowed. */
export function classEdits(body: Body, classStarts: readonly number[], columns: Columns): Edit[] {
  const { list } = body.func.target.classes.names;
  const edits: Edit[] = [];
  for (let reg = 1; reg < classStarts.length; reg++) {
    const now = columns.get(View.RegClass, reg);
    const was = body.classes[reg];
    if (now !== was) edits.push({ start: classStarts[reg], end: classStarts[reg] + list[was].length, text: list[now] });
  }
  return edits;
}
