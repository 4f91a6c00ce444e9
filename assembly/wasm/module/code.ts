// The code section, from the bodies that have been emitted or kept, and what refers to offsets in it: branch hints, and
// the origins of operations.
import { Section } from "../../abi/sections";
import { Likelihood, Setting } from "../../abi/tape";
import { Feature } from "../../abi/wasm";
import { List } from "../../store/list";
import { Code } from "../emit/code";
import { makeRoom, reserve, start, writeByte, writeBytes, writeCopy, writeUnsigned, written } from "../output";
import { beginSection, endSection, sizeOfNumber, writeAscii } from "./encoding";
import { Func, module, newList } from "./entities";
import { input, readLeniently, readRange } from "./input";
import { HINT_SECTION } from "./sections";
import { request } from "./settings";

/** No locals, and a trap: the body of a function that nothing calls any more. */
const STUB: u32 = (Code.End << 16) | (Code.Unreachable << 8);
const STUB_BYTES: u32 = 3;

/** The kind and the size of a section. */
const HEADING_BYTES: u32 = 6;
const MARK_WORDS: u32 = 3;

@unmanaged
class Marks {
  /** An offset in the output, a `Likelihood` for a hint or else 0, and an origin. */
  words: List<u32>;
  /** For the host: see `Compiled.Origins`. */
  origins: List<u32>;
}

export const marks = changetype<Marks>(memory.data(offsetof<Marks>()));

export function clearMarks(): void {
  marks.words = newList<u32>();
  marks.origins = newList<u32>();
}

/** For what is written next. */
export function addMark(likelihood: Likelihood, origin: u32): void {
  marks.words.push(written());
  marks.words.push(likelihood);
  marks.words.push(origin);
}

function sizeOf(func: Func): u32 {
  return func.isRewritten ? func.bodyEnd - func.bodyStart : func.isNeeded ? u32(func.end - func.start) : STUB_BYTES;
}

export function writeCode(): void {
  const functions = module.functions;
  const count = functions.count - module.importedFunctionCount;
  if (!count) return;
  if (module.features & Feature.BranchHints) writeHints();
  let size = sizeOfNumber(count);
  for (let index = module.importedFunctionCount; index < functions.count; index++) {
    size += sizeOfNumber(sizeOf(functions[index])) + sizeOf(functions[index]);
  }
  reserve(size + HEADING_BYTES);
  writeByte(Section.Code);
  writeUnsigned(size);
  writeUnsigned(count);
  for (let index = module.importedFunctionCount; index < functions.count; index++) writeBody(functions[index]);
}

function writeBody(func: Func): void {
  writeUnsigned(sizeOf(func));
  if (request.settings & Setting.Origins) listOrigins(func, written());
  if (func.isRewritten) writeCopy(start + func.bodyStart, start + func.bodyEnd);
  else if (func.isNeeded) writeCopy(func.start, func.end);
  else writeBytes(STUB, STUB_BYTES);
}

function listOrigins(func: Func, body: u32): void {
  if (func.isNeeded && !func.isRewritten) addOrigin(body, sizeOf(func), u32(func.start - module.start));
  for (let at = func.firstMark; at < func.endMark; at += MARK_WORDS) {
    if (!marks.words[at + 1]) addOrigin(body + marks.words[at] - func.bodyStart, 1, marks.words[at + 2]);
  }
}

export function addOrigin(offset: u32, length: u32, origin: u32): void {
  marks.origins.push(offset);
  marks.origins.push(length);
  marks.origins.push(origin);
}

function countHints(func: Func): u32 {
  if (!func.isRewritten) return func.isNeeded && func.start ? func.hintCount : 0;
  let count: u32 = 0;
  for (let at = func.firstMark; at < func.endMark; at += MARK_WORDS) count += u32(marks.words[at + 1] != 0);
  return count;
}

function writeHints(): void {
  let count: u32 = 0;
  for (let index: u32 = 0; index < module.functions.count; index++)
    count += u32(countHints(module.functions[index]) != 0);
  if (!count) return;
  const contents = beginSection(Section.Custom);
  writeAscii(HINT_SECTION);
  writeUnsigned(count);
  for (let index: u32 = 0; index < module.functions.count; index++) {
    if (countHints(module.functions[index])) writeHintsOf(module.functions[index]);
  }
  endSection(contents);
}

function writeHintsOf(func: Func): void {
  makeRoom();
  writeUnsigned(func.index);
  writeUnsigned(countHints(func));
  if (!func.isRewritten) {
    readRange(func.hints, module.end);
    for (let left = 3 * func.hintCount; left; left--) readLeniently();
    return writeCopy(func.hints, min(input.at, module.end));
  }
  for (let at = func.firstMark; at < func.endMark; at += MARK_WORDS) {
    if (!marks.words[at + 1]) continue;
    makeRoom();
    writeUnsigned(marks.words[at] - func.bodyStart);
    writeByte(1);
    writeByte(u32(marks.words[at + 1] == u32(Likelihood.Likely)));
  }
}
