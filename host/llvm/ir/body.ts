// Reads a function's parameters and blocks, and gives each unnamed value and block its number.
import { InstructionReader } from "./instructions.js";
import { Lexer, Token } from "./lexer.js";
import { type Header, nameOf, type Outline } from "./outline.js";
import { type Block, type Body, PADS, TERMINATORS } from "./syntax.js";
import { readType } from "./types.js";

const ENDS_BLOCK = new Set(TERMINATORS);
const STARTS_BLOCK = new Set(["phi", ...PADS]);

export function readBody(outline: Outline, header: Header): Body {
  const { source } = outline;
  const lexer = new Lexer(source, header.parameters + 1);
  const names = new Set<string>();
  let nextNumber = 0;
  const nameFor = (written: string | undefined, at: number): string => {
    const name = written === undefined ? String(nextNumber) : nameOf(written);
    if (names.has(name)) throw source.error(at, `the name ${written ?? `%${name}`} is defined twice`);
    if (/^\d+$/.test(name)) nextNumber = Number(name) + 1;
    names.add(name);
    return name;
  };

  const parameters = [];
  for (; !lexer.is(")") && !lexer.is("..."); lexer.eat(",")) {
    const type = readType(lexer);
    while (!lexer.is(",") && !lexer.is(")") && !lexer.at(Token.Local)) lexer.skip();
    const { start } = lexer;
    parameters.push({ type, name: nameFor(lexer.at(Token.Local) ? lexer.next() : undefined, start) });
  }

  const reader = new InstructionReader(lexer, outline);
  const blocks: Block[] = [];
  lexer.moveTo(header.end + 1);
  do {
    const { start } = lexer;
    const name = nameFor(lexer.at(Token.Label) ? `%${lexer.next().slice(0, -1)}` : undefined, start);
    const block: Block = { name, instructions: [] };
    blocks.push(block);
    for (let last = "phi"; !ENDS_BLOCK.has(last);) {
      while (lexer.text.startsWith("#dbg_")) {
        lexer.next();
        lexer.skip();
      }
      if (lexer.is("}") || lexer.at(Token.Label)) throw lexer.error(`the block %${name} does not end in a terminator`);
      const instruction = reader.read(nameFor);
      if (STARTS_BLOCK.has(instruction.opcode) && last !== "phi")
        throw source.error(instruction.start, `only phis may come before "${instruction.opcode}" in its block`);
      block.instructions.push(instruction);
      last = instruction.opcode;
    }
  } while (!lexer.is("}") && !lexer.is("uselistorder"));
  const hasUseOrder = lexer.is("uselistorder");
  while (!lexer.is("}")) lexer.skip();
  return { start: header.start, end: lexer.end, parameters, blocks, names, hasUseOrder };
}
