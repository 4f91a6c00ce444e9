// The kinds of file that the command reads and writes, and how each is known by its name and by its first bytes.
import { isUtf8 } from "node:buffer";
import { refusal } from "./files.js";

export interface Format {
  /** For errors. */
  readonly name: string;
  readonly extensions: readonly string[];
  /** Matches the start of such a file, read as Latin-1. */
  readonly start: RegExp;
}

export const WASM: Format = { name: "Wasm", extensions: [".wasm"], start: /^\0asm/ };

export const MIR: Format = { name: "MIR", extensions: [".mir"], start: /^--- \|\r?$|^name: +\S+\s+alignment: /m };

export const IR: Format = {
  name: "LLVM IR",
  extensions: [".ll"],
  start: /^(?:; ModuleID =|source_filename =|target (?:datalayout|triple) =|define .*@.*\{\r?$)/m,
};

export const REPORT: Format = {
  name: "a report",
  extensions: [".html", ".htm"],
  start: /^<!doctype html>.* windlass<\/title>/s,
};

/**
 * LLVM's text is bytes, and a string constant may hold any of them. Latin-1 has a character for every byte, so what
 * is not UTF-8 comes back from it unchanged. Write the result in the encoding that this returns.
 */
export function decode(bytes: Buffer, fileName: string): { text: string; encoding: BufferEncoding } {
  const encoding = isUtf8(bytes) ? "utf8" : "latin1";
  try {
    return { text: bytes.toString(encoding).replace(/^\xEF\xBB\xBF/, ""), encoding };
  } catch (error) {
    throw refusal(`read ${fileName}`, error);
  }
}
