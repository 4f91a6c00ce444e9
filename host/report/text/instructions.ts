// The text of instructions. The table of operations gives nearly all of it; control flow and constants are here.
import { listOperations, type Operation, SPECULATED } from "../../wasm/description.js";
import { INTERNAL_OPERATIONS } from "../../wasm/operations.js";
import type { TextLine } from "../data.js";
import { type Identifiers, type Names, Space } from "./names.js";
import type { Reader } from "./reader.js";
import { group, isIndexNext, readHeap, readType, readTypeIndex, referenceTo } from "./types.js";

type Spelling = Pick<Operation, "name" | "immediates"> & Partial<Operation>;

/** What the IR has no operation for. Besides the letters of operations.ts there are a label (L) and a local (V). */
const STRUCTURE = `0x01 nop, 0x02 block, 0x03 loop, 0x04 if, 0x05 else, 0x06 try, 0x07 catch X, 0x09 rethrow L, 0x0b end,
  0x0c br L, 0x0d br_if L, 0x18 delegate L, 0x19 catch_all, 0x1a drop, 0x1f try_table, 0x20 local.get V, 0x21 local.set V,
  0x22 local.tee V, 0xd5 br_on_null L, 0xd6 br_on_non_null L, 0xfb0018 br_on_cast, 0xfb0019 br_on_cast_fail`;

const SPACES: Readonly<Record<string, Space>> = {
  F: Space.Function,
  Y: Space.Type,
  T: Space.Table,
  M: Space.Memory,
  G: Space.Global,
  D: Space.Data,
  S: Space.Elements,
  X: Space.Tag,
};
const OPENERS = ["block", "loop", "if", "try", "try_table"];
const DIVIDERS = ["else", "catch", "catch_all"];
const CLAUSES = ["catch", "catch_ref", "catch_all", "catch_all_ref"];
const [FIRST_PREFIX, EMPTY_TYPE, NAMES_MEMORY] = [0xfb, 0x40, 0x40];
/** Deeper blocks are indented no further, so that the text grows no faster than the code. */
const MOST_INDENTS = 24;

let spellings: Map<number, Spelling> | undefined;

function listSpellings(): Map<number, Spelling> {
  const written = listOperations().filter(({ name }) => !(name in INTERNAL_OPERATIONS) && !name.endsWith(SPECULATED));
  const byCode = new Map<number, Spelling>(written.map((operation) => [operation.code, operation]));
  for (const [code, name, immediates = ""] of STRUCTURE.split(/,\s+/).map((entry) => entry.split(" ")))
    byCode.set(Number(code), { name, immediates });
  return byCode;
}

/** Reads instructions up to the `end` that closes them all. Each line is indented by its depth. */
export function readInstructions(reader: Reader, names: Names, locals: Identifiers = new Map()): TextLine[] {
  const lines: [number, string][] = [];
  const code = new Code(reader, names, locals);
  const { labels } = code;
  for (;;) {
    const offset = reader.at;
    const first = reader.byte();
    const number = first >= FIRST_PREFIX ? reader.unsigned() : -1;
    const spelling =
      (spellings ??= listSpellings()).get(number < 0 ? first : (first << 16) | Math.min(number, 0xffff)) ??
      reader.refuse("an instruction is not part of Wasm 3.0", offset);
    const { name } = spelling;
    if (name === "end" || name === "delegate") {
      const label = labels.pop();
      if (!label) return lines;
      if (label.isUsed) lines[label.line][1] = lines[label.line][1].replace(/\w+/, (word) => `${word} ${label.name}`);
    }
    const depth = Math.max(0, labels.length - Number(DIVIDERS.includes(name)));
    lines.push([offset, "  ".repeat(Math.min(depth, MOST_INDENTS)) + code.read(spelling, lines.length)]);
  }
}

/** A block is given its label only if something branches to it. */
interface Label {
  readonly name: string;
  readonly line: number;
  isUsed: boolean;
}

class Code {
  /** Those of the open blocks, from the outside in. */
  readonly labels: Label[] = [];
  #blockCount = 0;

  constructor(
    private readonly reader: Reader,
    private readonly names: Names,
    private readonly locals: Identifiers,
  ) {}

  read(spelling: Spelling, line: number): string {
    const { name, immediates, isAccess, alignment = 0 } = spelling;
    if (OPENERS.includes(name)) return this.#open(name, line);
    const irregular = this.#irregular(name);
    if (irregular) return irregular;
    const access = isAccess ? this.#access(alignment) : [];
    const words = Array.from(immediates, (letter) => this.#immediate(letter));
    if (immediates === "YT") return `${name} ${words[1] === "0" ? "" : `${words[1]} `}(type ${words[0]})`;
    if (/^M+$/.test(immediates) && words.every((word) => word === "0")) return name;
    if (immediates === "DM" || immediates === "ST") words.reverse();
    return [name, ...access, ...words].join(" ");
  }

  #open(name: string, line: number): string {
    const { reader, names } = this;
    let type = "";
    if (isIndexNext(reader)) type = ` (type ${readTypeIndex(reader, names)})`;
    else if (!reader.takes(EMPTY_TYPE)) type = ` (result ${readType(reader, names)})`;
    const clauses = name === "try_table" ? reader.list(() => this.#clause()) : [];
    this.labels.push({ name: `$${name}${++this.#blockCount}`, line, isUsed: false });
    return `${name}${type}${clauses.join("")}`;
  }

  #clause(): string {
    const kind = CLAUSES[this.reader.byte()] ?? this.reader.refuse("a clause is unknown");
    return group(kind, [...(kind.includes("all") ? [] : [this.#immediate("X")]), this.#immediate("L")]);
  }

  #access(naturalAlignment: number): string[] {
    const flags = this.reader.unsigned();
    if (flags >= 2 * NAMES_MEMORY) this.reader.refuse("an alignment is invalid");
    const words = flags & NAMES_MEMORY ? [this.#immediate("M")] : [];
    const [offset, alignment] = [this.reader.integer(64, false), flags & ~NAMES_MEMORY];
    if (offset) words.push(`offset=${offset}`);
    if (alignment !== naturalAlignment) words.push(`align=${1n << BigInt(alignment)}`);
    return words;
  }

  #immediate(letter: string): string {
    const { reader, names } = this;
    if (letter === "#") return String(reader.byte());
    if (letter === "H") return readHeap(reader, names);
    const index = reader.unsigned();
    if (letter === "L") return this.#useLabel(index);
    if (letter === "V") return this.locals.get(index) ?? String(index);
    return letter === "N" ? String(index) : names.use(SPACES[letter], index);
  }

  #useLabel(depth: number): string {
    const label = this.labels.at(-1 - depth);
    if (label) label.isUsed = true;
    return label?.name ?? String(depth);
  }

  #irregular(name: string): string | undefined {
    const { reader, names } = this;
    switch (name) {
      case "i32.const":
      case "i64.const":
        return `${name} ${reader.integer(name === "i32.const" ? 32 : 64, true)}`;
      case "f32.const":
      case "f64.const":
        return `${name} ${reader.float(name === "f32.const" ? 4 : 8)}`;
      case "v128.const": {
        const lanes = new DataView(Uint8Array.from(reader.part(16).rest()).buffer);
        const hex = (at: number): string => `0x${lanes.getUint32(at, true).toString(16).padStart(8, "0")}`;
        return `${name} i32x4 ${[0, 4, 8, 12].map(hex).join(" ")}`;
      }
      case "i8x16.shuffle":
        return `${name} ${reader.part(16).rest().join(" ")}`;
      case "br_table":
        return [name, ...reader.list(() => this.#immediate("L")), this.#immediate("L")].join(" ");
      case "select.typed":
        return `select (result ${reader.list(() => readType(reader, names)).join(" ")})`;
      case "atomic.fence":
        return reader.takes(0) ? name : reader.refuse("a flag is unknown", reader.at);
      case "ref.test":
      case "ref.test_null":
      case "ref.cast":
      case "ref.cast_null":
        return `${name.replace("_null", "")} ${referenceTo(readHeap(reader, names), name.endsWith("_null"))}`;
      case "br_on_cast":
      case "br_on_cast_fail": {
        const [nullable, label] = [reader.byte(), this.#immediate("L")];
        return [name, label, ...[1, 2].map((bit) => referenceTo(readHeap(reader, names), !!(nullable & bit)))].join(
          " ",
        );
      }
    }
    return undefined;
  }
}
