import { readFileSync } from "node:fs";
import { Packing } from "../assembly/abi/packing.js";

export const UNPACKER = "build/unpack.wasm";

/** The text of a module that exports what host/unpack.ts needs to give these bytes. */
export function pack(bytes: Uint8Array): string {
  const counts = Array<number>(256).fill(0);
  for (const byte of bytes) counts[byte]++;
  const bytesByRank = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  const spellings = counts.map((_, byte) => {
    const rank = bytesByRank.indexOf(byte);
    const prefix = rank < Packing.Digits ? [] : [Packing.BeforePrefixes + Math.floor(rank / Packing.Digits)];
    return String.fromCharCode(...prefix, Packing.FirstDigit + (rank % Packing.Digits));
  });
  const text = Array.from(bytes, (byte) => spellings[byte]).join("");
  return (
    `export const bytesByRank: number[] = ${JSON.stringify(bytesByRank)};\n` +
    `export const unpackerBytes: number[] = ${JSON.stringify([...readFileSync(UNPACKER)])};\n` +
    `export const engineText: string = ${JSON.stringify(text)};\n`
  );
}
