import type { Exports } from "../runtime/runtime.js";

/** See assembly/wasm. */
export interface WasmExports extends Exports {
  wasmBlock(): number;
  wasmCompute(block: number, opcode: number, result: number, a: number, b: number, c: number): number;
  wasmNumbered(block: number, opcode: number, result: number, number: number): number;
  wasmSet(block: number, number: number, value: number, earlier: number): number;
  wasmConstant(type: number, low: number, high: number): number;
  wasmEndConstant(type: number): void;
  wasmAccess(
    block: number,
    opcode: number,
    result: number,
    base: number,
    offset: number,
    value: number,
    size: number,
    place: number,
    tag: number,
  ): number;
  wasmJump(block: number, to: number): void;
  wasmBranch(block: number, condition: number, then: number, otherwise: number): void;
  wasmNewestInstr(): number;
  wasmFinish(variableCount: number): number;
  wasmIndices(count: number): number;
  wasmEmit(paramCount: number, encodings: number): number;
}
