// The Wasm function that the engine is compiling, as a recording sees any function. It holds until that one is emitted.
import { AccessFlag, OperandBit, OperandKind, View } from "../../assembly/abi/ir.js";
import { AccessKind, AccessTag, External, SymbolOperand } from "../../assembly/abi/wasm.js";
import { Columns } from "../machine/columns.js";
import type { FunctionView, Listing, Provenance, Written } from "../machine/provenance.js";
import type { Description } from "../machine/target/description.js";
import { Printer } from "../machine/text/print.js";
import { Spelling } from "../machine/text/spelling.js";
import type { Exports, Runtime } from "../runtime/runtime.js";
import { type FunctionPart, type MemoryPart, ModuleState } from "../wasm/builder/parts.js";
import { nameOfClass } from "../wasm/builder/value-types.js";
import { describeWasm } from "../wasm/description.js";
import type { ModuleBytes } from "../wasm/module-bytes.js";
import type { ModuleText } from "./text/module.js";
import { wasmListing } from "./wasm-listing.js";
import { writtenAccess } from "./written.js";

export type WasmSource = ModuleState | ModuleBytes;

const KINDS = ["function", "table", "memory", "global", "tag"];

let description: Description | undefined;

export class WasmFunction implements FunctionView {
  readonly name: string;
  readonly target = (description ??= describeWasm());
  readonly stages = ["ssa"] as const;
  readonly provenance: Provenance;
  /** By instruction id. */
  readonly stacks: (Error | undefined)[] = [];
  readonly #imports = new Map<string, string>();

  constructor(
    readonly runtime: Runtime,
    private readonly source: WasmSource,
    index: number,
    /** For a module that came as bytes. Without it, instructions have no offsets. */
    input?: ModuleText,
  ) {
    this.name = source.functionName(index);
    const start = runtime.exports.originsAddress() >> 2;
    const columns = this.columns();
    const count = columns.lastBuilt + 1;
    const origins = [...runtime.words.subarray(start, start + count)];
    const listing = (): Listing => this.#listing();
    if (source instanceof ModuleState) {
      this.stacks = origins.map((origin) => source.stacks[origin]);
      const maximums = (source.partsOf(External.Memory) as MemoryPart[]).map(({ mostPages }) => mostPages);
      this.provenance = {
        frontEnd: "wasm",
        isPastMemory: origins.map((_, instr) => writtenAccess(this, columns, maximums, instr)?.isPastMemory),
        listing,
        tags: origins.map((origin) => (origin ? source.originOf(origin) : undefined)),
      };
    } else {
      const written = origins.map((offset, instr): Written | undefined => {
        if (!offset || !input) return undefined;
        const owner = input.functionAt(offset);
        const name = source.nameOfFunction(owner);
        return {
          offset,
          owner: name === undefined ? `function ${owner}` : JSON.stringify(name),
          inlinedFrom: owner === index ? undefined : source.functionName(owner),
          access: writtenAccess(this, columns, input.mostPages, instr),
        };
      });
      this.provenance = { frontEnd: "bytes", listing, written };
    }
  }

  open(): Exports {
    return this.runtime.exports;
  }

  columns(): Columns {
    return new Columns(this.runtime);
  }

  print(): string {
    const columns = this.columns();
    const listing = wasmListing(this, this.#listing());
    const linesOf = (block: number): string[] => [
      `${listing.blockName(block)}:`,
      ...columns
        .list(columns.get(View.BlockFirst, block), View.InstrNext)
        .flatMap((instr) => listing.instruction(instr).replace(/^./, "  $&") || []),
    ];
    return `${columns.list(columns.entry, View.BlockNext).flatMap(linesOf).join("\n")}\n`;
  }

  #nameOf(external: External, index: number): string {
    const { source } = this;
    const name = source instanceof ModuleState ? source.partsOf(external)[index]?.name : source.nameOf(external, index);
    return name ?? `${KINDS[external]} ${index}`;
  }

  #importPathOf(index: number): string | undefined {
    const { source } = this;
    if (!(source instanceof ModuleState)) return source.importPathOf(index);
    const { isImported, name } = source.partsOf(External.Function)[index];
    return isImported ? name : undefined;
  }

  /** Passes add symbols and classes, so those of the moment are looked up. */
  #listing(): Listing {
    const spelling = new Spelling();
    const columns = this.columns();
    for (const block of columns.list(columns.entry, View.BlockNext)) {
      for (const instr of columns.list(columns.get(View.BlockFirst, block), View.InstrNext)) {
        for (let op = columns.get(View.InstrOperands, instr); op < columns.get(View.InstrOperandsEnd, instr); op++) {
          this.#spell(columns, op, spelling);
        }
      }
    }
    const printer = new Printer(this, spelling, (tag) => this.#describeAccess(tag));
    return Object.assign(printer, { importName: (callee: string) => this.#imports.get(callee) });
  }

  #spell(columns: Columns, op: number, spelling: Spelling): void {
    const value = columns.get(View.OperandValue, op);
    const kind: OperandKind = columns.get(View.OperandInfo, op) & OperandBit.Kind;
    if (kind === OperandKind.Virtual) {
      const valueClass = columns.get(View.RegClass, value);
      this.target.classes.names.list[valueClass] ??= nameOfClass(valueClass);
    } else if (kind === OperandKind.Symbol) {
      const external = value & ((1 << SymbolOperand.IndexShift) - 1);
      const index = value >>> SymbolOperand.IndexShift;
      const name = JSON.stringify(this.#nameOf(external, index));
      const path = external === External.Function && this.#importPathOf(index);
      if (path) this.#imports.set(name, JSON.stringify(path));
      spelling.symbols.list[value] = `@${name}`;
    }
  }

  #describeAccess(tag: number): string {
    const promises = `${tag & AccessFlag.Constant ? "read-only " : ""}${tag & AccessFlag.InBounds ? "in-bounds " : ""}`;
    const verb = tag & AccessFlag.Writes ? "store into" : "load from";
    const names = this.#placesOf((tag >> AccessTag.KindShift) & 3, tag >>> AccessTag.NumberShift);
    return names.map((name) => `(${promises}${verb} ${JSON.stringify(name)})`).join(", ") || `(${verb} what it names)`;
  }

  #placesOf(kind: AccessKind, number: number): string[] {
    const { source } = this;
    if (kind === AccessKind.Global) return [this.#nameOf(External.Global, number)];
    if (!(source instanceof ModuleState))
      return kind === AccessKind.Region ? [number ? `memory ${number}` : "memory"] : [];
    if (kind === AccessKind.Region) return [source.regions[number].name];
    const declared =
      kind === AccessKind.Callee ? (source.partsOf(External.Function)[number] as FunctionPart).declared : [];
    return (declared ?? []).map(
      (place) => (source.regions[place] ?? source.externals.find(({ symbol }) => symbol === ~place)).name,
    );
  }
}
