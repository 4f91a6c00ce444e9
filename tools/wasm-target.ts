// Wasm as a target description, and the bytes that each of its opcodes is written with. The build encodes both as
// build/wasm-target.ts, which host/wasm/target.ts reads.
import { writeFileSync } from "node:fs";
import { Field } from "../assembly/abi/target.js";
import { Encoding } from "../assembly/abi/wasm.js";
import { Description } from "../host/machine/target/description.js";
import type { OpcodeSpec } from "../host/machine/target/spec.js";
import { isAtomic, isPlainLoad, listOperations, type Operation } from "../host/wasm/operations.js";
import { VALUE_TYPES } from "../host/wasm/value-types.js";
import { semanticsOf } from "./wasm-semantics.js";

const PURE: OpcodeSpec = {};
const COMMUTES: OpcodeSpec = { commutes: true };
const SLOW: OpcodeSpec = { latency: 15 };
const TRAPS: OpcodeSpec = { mayTrap: true, latency: 15 };
const CONSTANT: OpcodeSpec = { cheap: true, rematerializable: true };
const KEEPS_ORDER: OpcodeSpec = { sideEffects: true, mayTrap: true };
const KEEPS_ORDER_ONLY: OpcodeSpec = { ...KEEPS_ORDER, results: 0 };
const FILLS: OpcodeSpec = { stores: true, mayTrap: true };
const address = { base: 0, offset: 1 };
const LOAD: OpcodeSpec = { plainLoad: true, address, latency: 4 };
const LANE_LOAD: OpcodeSpec = { loads: true, address, latency: 4 };
const STORE: OpcodeSpec = { stores: true, address, storedInput: 2 };
const LANE_STORE: OpcodeSpec = { stores: true, address };

/** In the order of `WasmOp`, from 1: name, code and description. */
const KNOWN_BY_HEART: readonly (readonly [string, number, OpcodeSpec])[] = [
  ["i32.const", 0x41, { ...CONSTANT, class: "i32" }],
  ["i64.const", 0x42, { ...CONSTANT, class: "i64" }],
  ["f32.const", 0x43, { ...CONSTANT, class: "f32" }],
  ["f64.const", 0x44, { ...CONSTANT, class: "f64" }],
  ["v128.const", 0xfd0c, { ...CONSTANT, class: "v128" }],
  ["PHI", -1, { role: "phi" }],
  ["COPY", -1, { role: "copy" }],
  ["param", -1, { role: "pinned" }],
  ["variable.get", -1, { role: "pinned" }],
  ["variable.set", -1, { role: "pinned", results: 0 }],
  ["br", -1, { jump: true }],
  ["br_if", -1, { branch: true }],
  ["br_table", -1, { branch: true }],
  ["return", 0x0f, { returns: true }],
  ["unreachable", 0x00, { stops: true, mayTrap: true }],
  ["call", 0x10, { call: true }],
  ["call.pure", 0x10, { latency: 30, cost: 10 }],
  ["call_indirect", 0x11, { call: true, mayTrap: true }],
  ["global.get", 0x23, { plainLoad: true, address: { base: 0 }, latency: 4 }],
  ["global.set", 0x24, { stores: true, address: { base: 0 }, storedInput: 1 }],
  ["select", 0x1b, PURE],
  ["select.typed", 0x1c, PURE],
  ["i8x16.shuffle", 0xfd0d, PURE],
  ["ref.null", 0xd0, PURE],
  ["ref.is_null", 0xd1, PURE],
  ["ref.func", 0xd2, PURE],
  ["memory.size", 0x3f, { loads: true }],
  ["memory.grow", 0x40, KEEPS_ORDER],
  ["memory.init", 0xfc08, FILLS],
  ["data.drop", 0xfc09, KEEPS_ORDER_ONLY],
  ["memory.copy", 0xfc0a, { ...FILLS, loads: true }],
  ["memory.fill", 0xfc0b, FILLS],
  ["table.get", 0x25, KEEPS_ORDER],
  ["table.set", 0x26, KEEPS_ORDER_ONLY],
  ["table.init", 0xfc0c, KEEPS_ORDER_ONLY],
  ["elem.drop", 0xfc0d, KEEPS_ORDER_ONLY],
  ["table.copy", 0xfc0e, KEEPS_ORDER_ONLY],
  ["table.grow", 0xfc0f, KEEPS_ORDER],
  ["table.size", 0xfc10, KEEPS_ORDER],
  ["table.fill", 0xfc11, KEEPS_ORDER_ONLY],
  ["atomic.fence", 0xfe03, KEEPS_ORDER_ONLY],
  ["i32.extend8_u", 0x71, PURE],
  ["i32.extend16_u", 0x71, PURE],
  ["i64.extend8_u", 0x83, PURE],
  ["i64.extend16_u", 0x83, PURE],
  ["i64.extend32_u", 0x83, PURE],
];

const COMMUTING = new Set(["add", "mul", "and", "or", "xor", "eq", "ne"]);
const TRAPPING = /^(div_|rem_|trunc_f)/;

function specOf(operation: Operation): OpcodeSpec {
  const { member, inputs, result, alignment } = operation;
  if (isAtomic(operation)) return result ? KEEPS_ORDER : KEEPS_ORDER_ONLY;
  if (alignment >= 0) return inputs === "v#" ? (result ? LANE_LOAD : LANE_STORE) : result ? LOAD : STORE;
  if (COMMUTING.has(member)) return COMMUTES;
  return member === "div" || member === "sqrt" ? SLOW : TRAPPING.test(member) ? TRAPS : PURE;
}

function encodingOf(code: number, alignment: number): number {
  if (code < 0) return 0;
  let length = code < 0x100 ? 1 : code & 0x80 ? 3 : 2;
  // After a prefix the number is in LEB128, where one from 128 up keeps its low byte and gains a byte of 1.
  let bytes = length === 1 ? code : (code >> 8) | ((code & 0xff) << 8) | ((length - 2) << 16);
  if (alignment >= 0) bytes |= alignment << (8 * length++);
  return bytes | (length << Encoding.LengthShift);
}

/** The inverse of `expand` in host/wasm/target.ts. */
function runsOf(words: ArrayLike<number>): number[] {
  const runs = [words.length];
  for (let at = 0; at < words.length; at++) {
    const step = (words[at] - (at ? words[at - 1] : 0)) | 0;
    if (at && runs.at(-2) === step) runs[runs.length - 1]++;
    else runs.push(step, 1);
  }
  return runs;
}

export function buildWasmTarget(): void {
  const firstOpcodes: Record<string, number> = {};
  const opcodes: [string, OpcodeSpec][] = [];
  const encodings = [0];
  const add = (name: string, code: number, spec: OpcodeSpec, alignment: number): void => {
    const semantics = semanticsOf(name);
    opcodes.push([name, semantics ? { ...spec, ...semantics } : spec]);
    encodings.push(encodingOf(code, alignment));
  };
  for (const [name, code, spec] of KNOWN_BY_HEART) add(name, code, spec, -1);
  for (const operation of listOperations()) {
    firstOpcodes[operation.family] ??= encodings.length;
    add(operation.name, operation.code, specOf(operation), operation.alignment);
  }
  const speculated: [number, number][] = [];
  for (const { name, code, alignment } of listOperations().filter(isPlainLoad)) {
    const plain = opcodes.findIndex(([other]) => other === name) + 1;
    speculated.push([plain, encodings.length], [encodings.length, encodings.length]);
    add(`${name}.speculated`, code, opcodes[plain - 1][1], alignment);
  }
  const classes = Object.fromEntries(VALUE_TYPES.map((type) => [type, {}]));
  const { words, addresses } = new Description({ name: "wasm", opcodes: {}, classes, uniformMemory: true }, opcodes);
  words[Field.IsWasm] = 1;
  for (const [opcode, twin] of speculated) words[(words[Field.Speculated] >> 2) + opcode] = twin;
  const exported = (name: string, type: string, value: unknown): string =>
    `export const ${name}: ${type} = ${JSON.stringify(value)};\n`;
  writeFileSync(
    "build/wasm-target.ts",
    exported("knownByHeart", "string", KNOWN_BY_HEART.map(([name]) => name).join(" ")) +
      exported("firstOpcodes", "Record<string, number>", firstOpcodes) +
      exported("wordRuns", "number[]", runsOf(words)) +
      exported("addresses", "number[]", addresses) +
      exported("encodingRuns", "number[]", runsOf(encodings)),
  );
}
