// The names that a module's bytes give to its parts. They are fetched from the engine only if something needs them.
import { External, NameKind, NameWord } from "../../assembly/abi/wasm.js";
import { WindlassError } from "../runtime/errors.js";
import type { Runtime } from "../runtime/runtime.js";
import type { Source } from "./compile.js";

export interface Name {
  readonly kind: NameKind;
  readonly external: External;
  readonly index: number;
  readonly name: string;
  /** The module of an import. */
  readonly from: string;
}

/** These tests hold for the buffers of any realm. */
export function bytesOf(given: unknown, caller: string): Uint8Array {
  if (ArrayBuffer.isView(given)) return new Uint8Array(given.buffer, given.byteOffset, given.byteLength);
  const kind = Object.prototype.toString.call(given).slice(8, -1);
  if (kind.endsWith("ArrayBuffer")) return new Uint8Array(given as ArrayBuffer);
  throw new WindlassError(`${caller} needs a module's bytes, as an ArrayBuffer or a typed array, not ${kind}`);
}

export class ModuleBytes implements Source {
  /** These three are known once `names` has been called. */
  functionCount = 0;
  importedFunctionCount = 0;
  memoryCount = 0;
  #names: Name[] | undefined;
  /** By `External`, then by index. */
  readonly #best: string[][] = [];
  readonly #importPaths: string[] = [];

  constructor(
    private readonly runtime: Runtime,
    readonly bytes: Uint8Array,
  ) {}

  /** The first call must come while the module is in the engine. Recorded names come last. */
  names(): readonly Name[] {
    if (this.#names) return this.#names;
    let at = this.runtime.exports.listNames() >> 2;
    const { words, bytes } = this.runtime;
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    const textAt = (word: NameWord): string => decoder.decode(bytes.subarray(words[at + word], words[at + word + 1]));
    for (this.#names = []; words[at]; at += NameWord.Count) {
      const external = words[at] & NameKind.External;
      const [index, name] = [words[at + NameWord.Index], textAt(NameWord.Start)];
      this.#names.push({ kind: words[at] - external, external, index, name, from: textAt(NameWord.ModuleStart) });
      (this.#best[external] ??= [])[index] = name;
      if (words[at] === (NameKind.Imported | External.Function))
        this.#importPaths[index] = `${textAt(NameWord.ModuleStart)}.${name}`;
    }
    [this.functionCount, this.importedFunctionCount, this.memoryCount] = words.subarray(at + NameWord.Index);
    return this.#names;
  }

  nameOf(external: External, index: number): string | undefined {
    this.names();
    return this.#best[external]?.[index];
  }

  /** The `module.name` of an imported function. */
  importPathOf(index: number): string | undefined {
    return this.#importPaths[index];
  }

  nameOfFunction(index: number): string | undefined {
    return this.nameOf(External.Function, index);
  }

  functionName(index: number): string {
    return this.nameOfFunction(index) ?? `function ${index}`;
  }

  originOf(offset: number): number {
    return offset;
  }
}
