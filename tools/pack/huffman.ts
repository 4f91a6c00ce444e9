// Huffman codes of limited length, and the stream of bits that they are written to.
import { Packing } from "../../assembly/abi/packing.js";

export class BitWriter {
  readonly #bits: string[] = [];

  write(value: number, count: number): void {
    if (count) this.#bits.push(value.toString(2).padStart(count, "0"));
  }

  writeGamma(value: number): void {
    this.write(value, 2 * (31 - Math.clz32(value)) + 1);
  }

  text(): string {
    return this.#bits.join("").replace(new RegExp(`.{1,${Packing.BitsPerCharacter}}`, "g"), (bits) => {
      const character = Packing.FirstCharacter + parseInt(bits.padEnd(Packing.BitsPerCharacter, "0"), 2);
      return String.fromCharCode(character < Number(Packing.Backslash) ? character : character + 1);
    });
  }
}

/** By symbol. One that does not occur has the length 0. */
export function codeLengths(counts: readonly number[]): number[] {
  const lengths = counts.map(() => 0);
  const trees = counts.flatMap((weight, symbol) => (weight ? [{ weight, symbols: [symbol] }] : []));
  if (trees.length === 1) lengths[trees[0].symbols[0]] = 1;
  while (trees.length > 1) {
    const [first, second] = trees.sort((a, b) => a.weight - b.weight).splice(0, 2);
    const symbols = [...first.symbols, ...second.symbols];
    for (const symbol of symbols) lengths[symbol]++;
    trees.push({ weight: first.weight + second.weight, symbols });
  }
  const fits = Math.max(...lengths) <= Number(Packing.LongestCode);
  return fits ? lengths : codeLengths(counts.map((count) => Math.ceil(count / 2)));
}

/** Writes the table, and returns the code of each symbol. */
export function writeTable(writer: BitWriter, lengths: readonly number[]): number[] {
  const codes: number[] = [];
  for (let length = 1, code = 0; length <= Number(Packing.LongestCode); length++, code *= 2) {
    for (let previous = -1, symbol; (symbol = lengths.indexOf(length, previous + 1)) >= 0; previous = symbol) {
      writer.writeGamma(symbol - previous + 1);
      codes[symbol] = code++;
    }
    writer.writeGamma(1);
  }
  return codes;
}
