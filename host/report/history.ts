// The text and the shape of one function at each step, copied out of the engine so that they outlive it.
import { View } from "../../assembly/abi/ir.js";
import { type FunctionView, isWasm, type Provenance } from "../machine/provenance.js";
import type { BlockData, Line, Step } from "./data.js";
import { wasmListing } from "./wasm-listing.js";

export class History {
  readonly lines: Line[] = [];
  readonly steps: Step[] = [];
  readonly passes: [pass: string, step: number][] = [];
  /** By instruction id: its first line and its latest. */
  readonly #first: number[] = [];
  readonly #latest: number[] = [];
  /** By instruction id: the block that it was first in. */
  readonly #homes: number[] = [];
  /** By instruction id, at the latest step. */
  #blocks = new Map<number, BlockData>();

  /** Undefined for an instruction that no step has shown. */
  firstText(instr: number): string | undefined {
    return this.lines[this.#first[instr]]?.[2];
  }

  /** Undefined once it has been removed. */
  blockOf(instr: number): BlockData | undefined {
    return this.#blocks.get(instr);
  }

  hasMoved(instr: number): boolean {
    return this.#blocks.get(instr)?.id !== this.#homes[instr];
  }

  addStep(func: FunctionView, pass: string): void {
    const provenance = func.provenance as Provenance;
    const listing = isWasm(provenance.frontEnd) ? wasmListing(func, provenance.listing()) : provenance.listing();
    const columns = func.columns();
    const earlier = this.#blocks;
    this.#blocks = new Map();
    const blocks = columns.list(columns.entry, View.BlockNext).map((id) => {
      const edges = columns.list(columns.get(View.BlockFirstOut, id), View.EdgeNextOut).reverse();
      const successors = edges.map((edge) => columns.get(View.EdgeTo, edge));
      const block = { id, name: listing.blockName(id), successors, lines: [] as number[] };
      for (const instr of columns.list(columns.get(View.BlockFirst, id), View.InstrNext)) {
        const text = listing.instruction(instr);
        if (!text) continue;
        block.lines.push(this.#lineFor(instr, columns.origin(instr), text));
        this.#blocks.set(instr, block);
        this.#homes[instr] ??= id;
      }
      return block;
    });
    const merges: [number, number][] = [];
    for (const instr of earlier.keys()) {
      let survivor = instr;
      while (survivor && !columns.get(View.InstrBlock, survivor)) survivor = columns.get(View.InstrSurvivor, survivor);
      if (survivor && survivor !== instr) merges.push([instr, survivor]);
    }
    this.steps.push({ pass, blocks, merges });
  }

  /** Gives a text to those of these instructions that went before the first step. */
  addRemoved(func: FunctionView, instrs: readonly number[]): void {
    const listing = wasmListing(func, (func.provenance as Provenance).listing());
    for (const instr of instrs) {
      const text = this.#first[instr] === undefined && listing.instruction(instr);
      if (text) this.#lineFor(instr, instr, text);
    }
  }

  /** The instructions that the latest step no longer has. */
  latestRemovals(): number[] {
    const instrs = this.steps.at(-2)?.blocks.flatMap((block) => block.lines.map((line) => this.lines[line][0]));
    return instrs?.filter((instr) => !this.#blocks.has(instr)) ?? [];
  }

  #lineFor(instr: number, origin: number, text: string): number {
    if (this.lines[this.#latest[instr]]?.[2] !== text) this.#latest[instr] = this.lines.push([instr, origin, text]) - 1;
    this.#first[instr] ??= this.#latest[instr];
    return this.#latest[instr];
  }
}
