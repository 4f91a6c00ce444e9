// What the LLVM IR at the top of a MIR file says about functions, globals and metadata. Whatever is not
// understood is simply not known, which is always safe.
import { FunctionFlag } from "../../../assembly/abi/ir.js";

export const IR_NAME = '(?:[-\\w$.]+|"[^"\\n]*")';

/** A name without its quotes and escapes. */
export function plainName(name: string): string {
  if (!name.startsWith('"')) return name;
  const escaped = /(?:\\[0-9A-Fa-f]{2})+/g;
  const bytesOf = (run: string): Uint8Array => Uint8Array.from(run.slice(1).split("\\"), (hex) => parseInt(hex, 16));
  return name.slice(1, -1).replace(escaped, (run) => new TextDecoder().decode(bytesOf(run)));
}

/** The flags that follow from a function's header and attributes. */
export function functionFlags(attributes: string): number {
  return (
    (/\sstrictfp\b/.test(attributes) ? FunctionFlag.StrictFp : 0) |
    (/\s!prof\s/.test(attributes) ? FunctionFlag.HasProfile : 0) |
    (/\s(?:optsize|minsize)\b/.test(attributes) ? FunctionFlag.OptimizeSize : 0) |
    (/\sminsize\b/.test(attributes) ? FunctionFlag.MinimizeSize : 0)
  );
}

export interface IrFunction {
  /** From the parameters on, with the attribute groups written out. */
  readonly header: string;
  readonly body: string;
}

export interface IrGlobal {
  readonly isConstant: boolean;
  /** Defined here, and not to be replaced at link time. */
  readonly isDefinite: boolean;
}

export class IrIndex {
  readonly #text: string;
  readonly #functions = new Map<string, { header: string; start: number }>();
  readonly #attributes = new Map<string, string>();
  /** Variables only: an alias may stand for any of them. */
  readonly globals = new Map<string, IrGlobal>();
  #metadata: Map<string, string> | undefined;

  constructor(text: string) {
    this.#text = text;
    const lines = new RegExp(
      `^[ \\t]*(?:define[^@\\n]*@(${IR_NAME})(.*)|attributes (#\\d+) =(.*)|@(${IR_NAME}) = ([a-z_() ]*?)(global|constant) )`,
      "gm",
    );
    for (let found; (found = lines.exec(text));) {
      const [, name, header, group, attributes, global, linkage, kind] = found;
      if (name) this.#functions.set(plainName(name), { header, start: lines.lastIndex });
      else if (group) this.#attributes.set(group, attributes);
      else {
        const isConstant = kind === "constant" && !linkage.includes("externally_initialized");
        this.globals.set(global, { isConstant, isDefinite: !/extern|weak|common|linkonce /.test(linkage) });
      }
    }
  }

  function(name: string): IrFunction | undefined {
    const found = this.#functions.get(name);
    if (!found) return undefined;
    const closer = /^[ \t]*\}/gm;
    closer.lastIndex = found.start;
    const isOneLine = found.header.trimEnd().endsWith("}");
    return {
      header: found.header.replace(/#\d+/g, (group) => this.#attributes.get(group) ?? ""),
      body: isOneLine ? "" : this.#text.slice(found.start, closer.exec(this.#text)?.index),
    };
  }

  /** The elements of a tuple such as `!5 = !{!6, i64 0}`. */
  tuple(id: string): string[] | undefined {
    this.#metadata ??= new Map(
      Array.from(this.#text.matchAll(/^[ \t]*(!\d+) = (?:distinct )?!\{(.*)\}/gm), ([, key, elements]) => [
        key,
        elements,
      ]),
    );
    return this.#metadata.get(id)?.match(/(?:"[^"]*"|[^," ])(?:"[^"]*"|[^,"])*/g) ?? undefined;
  }
}
