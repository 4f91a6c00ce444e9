// What this Node runs. Node 20 has tail calls and the legacy exceptions; the rest of Wasm 3.0 is tested on Node 26.
const validates = (...sections: number[][]) =>
  WebAssembly.validate(Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, ...sections.flat()));

const STRUCT_AND_EXNREF = [1, 7, 2, 0x5f, 0, 0x60, 1, 0x69, 0];
const TWO_MEMORIES_ONE_WIDE = [5, 5, 2, 0, 0, 4, 0];

export const HAS_WASM_3 = validates(STRUCT_AND_EXNREF, TWO_MEMORIES_ONE_WIDE);

// A run that is meant to cover these features must not pass by skipping them.
if (process.env.WINDLASS_NEEDS_WASM_3 && !HAS_WASM_3) throw new Error(`Node ${process.version} lacks Wasm 3.0`);
