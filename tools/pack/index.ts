// Turns an engine into the text that assembly/abi/packing.ts describes.
import { readFileSync } from "node:fs";
import { Packing } from "../../assembly/abi/packing.js";
import type { PackedEngine } from "../../host/runtime/unpack.js";
import { BitWriter, codeLengths, writeTable } from "./huffman.js";
import { findMatches, parse } from "./parse.js";

export const UNPACKER = "build/unpack.wasm";

/** In bits: a first guess for any symbol, and what it takes to list one in a table. */
const FIRST_COST = 7;
const LISTING_COST = 5;

const byTable = (value: number): number[][] =>
  Array.from({ length: Packing.Tables }, () => Array<number>(Packing.Symbols).fill(value));

function commonestBytes(bytes: Uint8Array): number[] {
  const counts = Array<number>(256).fill(0);
  for (const byte of bytes) counts[byte]++;
  return [...counts.keys()].sort((a, b) => counts[b] - counts[a]).slice(0, Packing.Contexts - 1);
}

function costsOf(counts: readonly number[]): number[] {
  const total = counts.reduce((sum, count) => sum + count, 1);
  return counts.map((count) => Math.log2(total / (count || 1)) + LISTING_COST / (count || 1));
}

/** Each of the `rounds` cuts the bytes anew, by the costs that the one before has found. */
export function pack(bytes: Uint8Array, rounds = 1): PackedEngine {
  const common = commonestBytes(bytes);
  const contexts = Uint8Array.from(bytes, (_, at) => common.indexOf(bytes[at - 1] ?? 0) + 1);
  const matches = findMatches(bytes, 4 ** rounds);
  for (let costs = byTable(FIRST_COST); ;) {
    const parsed = parse(bytes, matches, contexts, costs);
    const counts = byTable(0);
    for (const [table, symbol] of parsed) counts[table][symbol]++;
    costs = counts.map(costsOf);
    if (--rounds) continue;
    const writer = new BitWriter();
    for (const byte of common) writer.write(byte, 8);
    const lengths = counts.map(codeLengths);
    const codes = lengths.map((table) => writeTable(writer, table));
    for (const [table, symbol, open, openCount] of parsed) {
      writer.write(codes[table][symbol], lengths[table][symbol]);
      writer.write(open, openCount);
    }
    return { unpacker: [...readFileSync(UNPACKER)], size: bytes.length, text: writer.text() };
  }
}

/** The text of a module that exports it. */
export const moduleOf = (packed: PackedEngine): string => `export const packedEngine = ${JSON.stringify(packed)};\n`;
