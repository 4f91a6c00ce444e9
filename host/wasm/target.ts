// Wasm as a target. tools/wasm-target.ts describes it and the build encodes it, so that no page has to as it starts.
import { addresses, encodingRuns, knownByHeart, wordRuns } from "#wasm-target";
import { Description } from "../machine/target/description.js";
import { isPlainLoad, listOperations } from "./operations.js";
import { VALUE_TYPES } from "./value-types.js";

export { firstOpcodes } from "#wasm-target";

export interface WasmTarget {
  readonly description: Description;
  /** By opcode: the bytes that it is written with. */
  readonly encodings: Int32Array;
}

/** `runs` has the length, and then pairs: a step from each word to the next, and how many words take it. */
function expand(runs: readonly number[]): Int32Array {
  const words = new Int32Array(runs[0]);
  for (let at = 1, start = 0, word = 0; at < runs.length; at += 2) {
    const end = start + runs[at + 1];
    if (runs[at]) while (start < end) words[start++] = word += runs[at];
    else words.fill(word, start, (start = end));
  }
  return words;
}

function decode(): WasmTarget {
  const classes = Object.fromEntries(VALUE_TYPES.map((type) => [type, {}]));
  const names = (): string[] => [
    ...knownByHeart.split(" "),
    ...listOperations().map(({ name }) => name),
    ...listOperations()
      .filter(isPlainLoad)
      .map(({ name }) => `${name}.speculated`),
  ];
  const encoded = { words: expand(wordRuns), addresses, names };
  return {
    description: new Description({ name: "wasm", opcodes: {}, classes }, [], encoded),
    encodings: expand(encodingRuns),
  };
}

let target: WasmTarget | undefined;

export function wasmTarget(): WasmTarget {
  return (target ??= decode());
}
