// Types, as far as the passes need them: their text, and where their parts lie in memory.
import { type Lexer, Token } from "./lexer.js";

const SIZES: Readonly<Record<string, number | undefined>> = {
  half: 2,
  bfloat: 2,
  float: 4,
  double: 8,
  fp128: 16,
  ptr: 8,
};
const OTHER_WORDS = new Set(["void", "label", "metadata", "token", "x86_fp80", "ppc_fp128", "x86_amx", "target"]);
const INTEGER_TYPE = /^i[1-9]\d*$/;

export function atType(lexer: Lexer): boolean {
  const { kind, text } = lexer;
  if (kind === Token.Word) return INTEGER_TYPE.test(text) || Object.hasOwn(SIZES, text) || OTHER_WORDS.has(text);
  return kind === Token.Local || text === "[" || text === "{" || text === "<";
}

/** Returns the type as it is written. For a function type, that is the type of its result. */
export function readType(lexer: Lexer): string {
  const { start, text } = lexer;
  if (!atType(lexer)) throw lexer.expected("a type");
  lexer.skip();
  if (text === "target" || lexer.eat("addrspace")) lexer.skip();
  const type = lexer.since(start);
  if (lexer.is("(")) lexer.skip();
  if (lexer.is("*"))
    throw lexer.error('typed pointers are from before LLVM 17; write "ptr", or pass the file through opt');
  return type;
}

/** 0 if it is not an integer type. */
export function widthOf(type: string): number {
  return type.charCodeAt(0) === 105 ? Number(type.slice(1)) : 0;
}

export function isPointer(type: string): boolean {
  return type.startsWith("ptr");
}

/** Whether `bitcast` takes it. */
export function hasIdentityCast(type: string): boolean {
  return !/^(?:[%[{]|<\s*\{|token|target|label|metadata|x86_amx)/.test(type);
}

/** In bytes, or 0 if it is not a plain scalar or vector. */
export function sizeOf(type: string): number {
  const [, count = "1", element = type] = /^<(\d+) x (\w+)>$/.exec(type) ?? [];
  return Math.ceil(Number(count) * (widthOf(element) / 8 || (SIZES[element] ?? 0)));
}
