import { type Engine } from "../../machine/engine.js";
import { runtimeOf } from "../../runtime/engine.js";
import { WindlassError } from "../../runtime/errors.js";
import { Source } from "../../machine/text/source.js";
import { type LlvmModule, moduleOf, type ReadOptions } from "../module.js";
import { chooseTarget } from "../targets/names.js";
import { IrFunction } from "./function.js";
import { Outline } from "./outline.js";

/** Bitcode, bare or in its wrapper, as it looks when it is decoded as text. */
const BITCODE = /^(?:BC[\uFFFD\xC0]|[\uFFFD\xDE][\uFFFD\xC0]\cW\v)/;
/** The start of a YAML document, or the first key of a MIR function. */
const MIR = /^(?:---|name:[ \t]+[^\s;])/m;
/** A string holds its bytes as they stand, line ends included. A quote in a comment starts none. */
const STRING_OR_COMMENT = /"[^"]*"|;[^\r\n]*|\/\*[^]*?(?:\*\/|$)/;

/** Whether a text is LLVM IR, as opposed to MIR. */
export function looksLikeIr(text: string): boolean {
  return !MIR.test(text.replace(/^\uFEFF/, ""));
}

/** Reads LLVM 22 IR text, for the passes that share constants. Bad input throws a `SourceError`. */
export function readIr(engine: Engine, text: string, options: ReadOptions = {}): LlvmModule {
  const runtime = runtimeOf(engine);
  if (typeof text !== "string") throw new WindlassError("readIr takes the text of the file, as a string");
  const source = new Source(text, options.fileName ?? "<input>", STRING_OR_COMMENT);
  if (BITCODE.test(text)) throw source.error(0, "this is LLVM bitcode; turn it into text with llvm-dis");
  if (text.slice(0, 4).includes("\0")) throw source.error(0, "this is not UTF-8 text; save it as UTF-8");
  if (!text.trim()) throw source.error(0, "the file is empty");
  if (/^(?:[ \t]*(?:#.*)?\n)*---/.test(source.text.slice(0, 1 << 16)))
    throw source.error(0, "this is MIR, not LLVM IR; name it .mir, or read it with readMir");
  const outline = new Outline(source);
  const target = chooseTarget(source, source.text.length, options.target);
  return moduleOf(source, target, outline.definitions, (header) => new IrFunction(runtime, target, outline, header));
}
