import { readFileSync } from "node:fs";
import { Packing } from "../assembly/abi/packing.js";

export const UNPACKER = "build/unpack.wasm";

/** The two codes that most often stand side by side, among those that fit in one phrase. */
function commonestPair(codes: readonly number[], lengths: readonly number[]): [number, number] {
  const counts = new Int32Array(Packing.Codes ** 2);
  for (let at = 1; at < codes.length; at++) {
    const [first, second] = [codes[at - 1], codes[at]];
    if (lengths[first] + lengths[second] <= Packing.LongestPhrase) counts[first * Packing.Codes + second]++;
  }
  const best = counts.indexOf(counts.reduce((most, count) => Math.max(most, count)));
  return [Math.floor(best / Packing.Codes), best % Packing.Codes];
}

function withPhrases(bytes: Uint8Array): { codes: number[]; pairs: number[] } {
  const lengths = Array<number>(256).fill(1);
  const pairs: number[] = [];
  let codes = [...bytes];
  while (lengths.length < Packing.Codes) {
    const [first, second] = commonestPair(codes, lengths);
    const phrase = lengths.push(lengths[first] + lengths[second]) - 1;
    pairs.push(first, second);
    const shorter: number[] = [];
    for (let at = 0; at < codes.length; at++) {
      const isPair = codes[at] === first && codes[at + 1] === second;
      shorter.push(isPair ? phrase : codes[at]);
      if (isPair) at++;
    }
    codes = shorter;
  }
  return { codes, pairs };
}

/** The text of a module that exports what host/runtime/unpack.ts needs to give these bytes. */
export function pack(bytes: Uint8Array): string {
  const { codes, pairs } = withPhrases(bytes);
  const counts = Array<number>(Packing.Codes).fill(0);
  for (const code of codes) counts[code]++;
  const byRank = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  const spellings = counts.map((_, code) => {
    const rank = byRank.indexOf(code);
    const prefix = rank < Packing.Digits ? [] : [Packing.BeforePrefixes + Math.floor(rank / Packing.Digits)];
    return String.fromCharCode(...prefix, Packing.FirstDigit + (rank % Packing.Digits));
  });
  const packed = {
    codes: [...pairs, ...byRank],
    unpacker: [...readFileSync(UNPACKER)],
    size: bytes.length,
    text: codes.map((code) => spellings[code]).join(""),
  };
  return `export const packedEngine = ${JSON.stringify(packed)};\n`;
}
