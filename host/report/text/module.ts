// A module's bytes as the standard text format. It checks that they can be read, and not that they are valid.
import { Section, Segment } from "../../../assembly/abi/sections.js";
import { External, WasmLimit } from "../../../assembly/abi/wasm.js";
import { bytesOf } from "../../wasm/module-bytes.js";
import type { TextLine } from "../data.js";
import { readInstructions } from "./instructions.js";
import { type Identifiers, Names, Space } from "./names.js";
import { Reader, stringOf } from "./reader.js";
import { group, readDefinedType, readLimits, readMutable, readType, type Signature } from "./types.js";

const HEADER = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const [RECURSIVE_GROUP, TABLE_WITH_VALUE] = [0x4e, 0x40];
/** In the order of `External`. */
const KEYWORDS = ["func", "table", "memory", "global", "tag"];
const SPACES = [Space.Function, Space.Table, Space.Memory, Space.Global, Space.Tag];
const DEFINED_IN: Partial<Record<Section, External>> = {
  [Section.Table]: External.Table,
  [Section.Memory]: External.Memory,
  [Section.Global]: External.Global,
  [Section.Tag]: External.Tag,
};

export class ModuleText {
  /** By memory: the most pages that it can have, if its type says. */
  readonly mostPages: (bigint | undefined)[] = [];
  readonly #names = new Names();
  /** The long ones are made only if they are asked for. */
  readonly #fields: (string | (() => string))[] = [];
  readonly #signatures: (Signature | undefined)[] = [];
  /** By `External`: how many have been defined so far. */
  readonly #counts = KEYWORDS.map(() => 0);
  /** These two leave out the imported functions. */
  #functionTypes: number[] = [];
  #bodies: Reader[] = [];

  constructor(bytes: Uint8Array) {
    const reader = new Reader(bytes, HEADER.length, bytes.length);
    if (HEADER.some((byte, at) => bytes[at] !== byte))
      reader.refuse("these bytes do not start as a Wasm module does", 0);
    const sections: [Section, Reader][] = [];
    while (!reader.isDone) sections.push([reader.byte(), reader.part()]);
    for (const [id, { at, end }] of sections) {
      const section = new Reader(bytes, at, end);
      if (id === Section.Custom && section.name() === "name") this.#names.read(section);
    }
    for (const [id, section] of sections) {
      this.#readSection(id, section);
      if (!section.isDone) section.refuse("a section is longer than its contents", section.at);
    }
    if (this.#bodies.length !== this.#functionTypes.length) reader.refuse("there are not as many bodies as functions");
  }

  toString(): string {
    const fields = this.#fields.map((field) => `\n  ${typeof field === "string" ? field : field()}`);
    return `(module${fields.join("")}\n)\n`;
  }

  /** The index of the function whose body holds this offset. */
  functionAt(offset: number): number {
    let low = 0;
    for (let high = this.#bodies.length; high - low > 1;) {
      const middle = (low + high) >> 1;
      if (this.#bodies[middle].at <= offset) low = middle;
      else high = middle;
    }
    return this.#counts[External.Function] + low;
  }

  sizeOf(func: number): number {
    return this.#bodies[func - this.#counts[External.Function]].rest().length;
  }

  linesOf(func: number): TextLine[] {
    const own = func - this.#counts[External.Function];
    const { bytes, at: start, end } = this.#bodies[own];
    const reader = new Reader(bytes, start, end);
    const { params = [], results = [] } = this.#signatures[this.#functionTypes[own]] ?? {};
    const types: string[] = [];
    reader.list(() => {
      const [count, type] = [reader.unsigned(), readType(reader, this.#names)];
      if (types.length + count > Number(WasmLimit.Locals)) reader.refuse(`there are over ${WasmLimit.Locals} locals`);
      for (let left = count; left; left--) types.push(type);
    });
    const locals = this.#names.localsOf(func);
    const heading = `(func ${this.#names.definition(Space.Function, func)} ${this.#typeUse(this.#functionTypes[own])}`;
    const lines: TextLine[] = [[start, heading + declare("param", params, 0, locals) + group("result", results)]];
    if (types.length) lines.push([start, ` ${declare("local", types, params.length, locals)}`]);
    for (const [offset, text] of readInstructions(reader, this.#names, locals)) lines.push([offset, `  ${text}`]);
    if (!reader.isDone) reader.refuse("a function goes on after its end", reader.at);
    lines.push([end - 1, ")"]);
    return lines;
  }

  #readSection(id: Section, reader: Reader): void {
    const external = DEFINED_IN[id];
    const each = (read: (index: number) => string | (() => string)): void =>
      void reader.list((index) => this.#fields.push(read(index)));
    if (external !== undefined) each(() => this.#readEntity(reader, external, false));
    else if (id === Section.Type) each(() => this.#readTypeGroup(reader));
    else if (id === Section.Import) each(() => this.#readImport(reader));
    else if (id === Section.Export) each(() => this.#readExport(reader));
    else if (id === Section.Element) each((index) => this.#readElements(reader, index));
    else if (id === Section.Data) each((index) => this.#readData(reader, index));
    else if (id === Section.Function) this.#functionTypes = reader.list(() => reader.unsigned());
    else if (id === Section.Code) each(() => this.#readBody(reader));
    else if (id === Section.Start) this.#fields.push(`(start ${this.#names.use(Space.Function, reader.unsigned())})`);
    else if (id === Section.DataCount) reader.unsigned();
    else if (id !== Section.Custom) reader.refuse("a section is unknown", reader.at);
    else {
      const name = stringOf(reader.part().rest());
      this.#fields.push(`;; custom section ${name}, ${reader.end - reader.at} bytes`);
      reader.at = reader.end;
    }
  }

  #readTypeGroup(reader: Reader): string {
    const readOne = (): string => {
      const { text, signature } = readDefinedType(reader, this.#names);
      return `(type ${this.#names.definition(Space.Type, this.#signatures.push(signature) - 1)} ${text})`;
    };
    return reader.takes(RECURSIVE_GROUP) ? `(rec${reader.list(() => `\n    ${readOne()}`).join("")})` : readOne();
  }

  #readExternal(reader: Reader): External {
    return reader.peek() < Number(External.Count) ? reader.byte() : reader.refuse("a kind is unknown", reader.at);
  }

  #readImport(reader: Reader): string {
    const [from, name] = [0, 1].map(() => stringOf(reader.part().rest()));
    return `(import ${from} ${name} ${this.#readEntity(reader, this.#readExternal(reader), true)})`;
  }

  #readExport(reader: Reader): string {
    const [name, external] = [stringOf(reader.part().rest()), this.#readExternal(reader)];
    return `(export ${name} (${KEYWORDS[external]} ${this.#names.use(SPACES[external], reader.unsigned())}))`;
  }

  #readEntity(reader: Reader, external: External, isImported: boolean): string {
    const words = [KEYWORDS[external], this.#names.definition(SPACES[external], this.#counts[external]++)];
    if (external === External.Memory) {
      const { text, maximum } = readLimits(reader);
      this.mostPages.push(maximum);
      words.push(text);
    } else if (external === External.Global) {
      words.push(readMutable(reader, this.#names), ...(isImported ? [] : [this.#readExpression(reader)]));
    } else if (external === External.Table) {
      const hasValue = reader.takes(TABLE_WITH_VALUE) && reader.takes(0);
      const element = readType(reader, this.#names);
      words.push(readLimits(reader).text, element, ...(hasValue ? [this.#readExpression(reader)] : []));
    } else {
      if (external === External.Tag && reader.byte()) reader.refuse("a flag is unknown");
      const type = reader.unsigned();
      const { params = [], results = [] } = this.#signatures[type] ?? {};
      words.push(this.#typeUse(type) + group("param", params) + group("result", results));
    }
    return `(${words.join(" ")})`;
  }

  #readBody(reader: Reader): () => string {
    const own = this.#bodies.push(reader.part()) - 1;
    return () =>
      this.linesOf(this.#counts[External.Function] + own)
        .map(([, text]) => text)
        .join("\n  ");
  }

  #readElements(reader: Reader, index: number): string {
    const flags = reader.unsigned();
    if (flags >= 2 * Segment.HasExpressions) reader.refuse("a flag is unknown");
    const heading = `(elem ${this.#names.definition(Space.Elements, index)}${this.#readMode(reader, flags, External.Table)}`;
    const hasType = flags & (Segment.NotActive | Segment.HasTable);
    if (flags & Segment.HasExpressions) {
      const type = hasType ? readType(reader, this.#names) : "funcref";
      return `${heading} ${type}${reader.list(() => ` ${this.#readExpression(reader, "item")}`).join("")})`;
    }
    if (hasType && reader.byte()) reader.refuse("a kind is unknown");
    return `${heading} func${reader.list(() => ` ${this.#names.use(Space.Function, reader.unsigned())}`).join("")})`;
  }

  #readData(reader: Reader, index: number): () => string {
    const flags = reader.unsigned();
    if (flags > Number(Segment.HasTable)) reader.refuse("a flag is unknown");
    const [mode, contents] = [this.#readMode(reader, flags, External.Memory), reader.part().rest()];
    return () => `(data ${this.#names.definition(Space.Data, index)}${mode} ${stringOf(contents)})`;
  }

  #readMode(reader: Reader, flags: number, external: External): string {
    if (flags & Segment.NotActive) return flags & Segment.HasTable ? " declare" : "";
    const target = flags & Segment.HasTable ? [this.#names.use(SPACES[external], reader.unsigned())] : [];
    return `${group(KEYWORDS[external], target)} ${this.#readExpression(reader, "offset")}`;
  }

  /** Where it has a `keyword`, only a single instruction may do without that. */
  #readExpression(reader: Reader, keyword?: string): string {
    const parts = readInstructions(reader, this.#names).map(([, text]) => text.trim());
    if (parts.length === 1) return `(${parts[0]})`;
    return keyword ? `(${[keyword, ...parts].join(" ")})` : parts.join(" ");
  }

  #typeUse(type: number): string {
    return `(type ${this.#names.use(Space.Type, type)})`;
  }
}

/** One that has a name must stand alone, and the others share their parentheses. */
function declare(keyword: string, types: readonly string[], first: number, names: Identifiers): string {
  let text = "";
  const unnamed: string[] = [];
  types.forEach((type, at) => {
    const name = names.get(first + at);
    if (name) text += group(keyword, unnamed.splice(0)) + group(keyword, [name, type]);
    else unnamed.push(type);
  });
  return text + group(keyword, unnamed);
}

/** Any module of Wasm 3.0 in the standard text format, with the names that it records. */
export function wasmText(bytes: ArrayBufferLike | ArrayBufferView): string {
  return new ModuleText(bytesOf(bytes, "wasmText")).toString();
}
