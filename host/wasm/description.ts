// Wasm as a target, from the table of operations. The build encodes it into the engines, and reports take names and
// traits from it. A JIT's bundle does not have it.
import { type Computation, computations } from "../machine/target/computes.js";
import { Description } from "../machine/target/description.js";
import type { OpcodeSpec, ReadBackSpec } from "../machine/target/spec.js";
import { INTERNAL_OPERATIONS, IRREGULAR_OPERATIONS, OPERATIONS, TAPE_RECORDS } from "./operations.js";

export interface Operation {
  readonly name: string;
  /** The key of its rows in `OPERATIONS`, if it has fixed types. */
  readonly family?: string;
  /** Negative if it has none. */
  readonly code: number;
  /** These three are letters. An access has its address among its inputs. */
  readonly immediates: string;
  readonly inputs: string;
  readonly result: string;
  readonly isAccess: boolean;
  /** The logarithm of the size of an access or of a lane. */
  readonly alignment: number;
  readonly spec: OpcodeSpec;
}

/** Ends the name of a load's twin, which tests its bounds, for where the program would not have run it. */
export const SPECULATED = ".speculated";

const ADDRESS = { base: 0, offset: 1 };
const COMMUTING = /\.(?:add|mul|and|or|xor|eq|ne)$/;
const TRAPPING = /^i\d\d\.(?:div_|rem_|trunc_f)/;
const SLOW = /\.(?:div|sqrt)$/;
const LOAD = /^([iflv]\d+)\.load(?:(\d+)(_[su]))?$/;
const VECTOR_BYTES = 16;

function readBackOf(name: string): ReadBackSpec[] | undefined {
  const [, type, bits, sign] = LOAD.exec(name) ?? [];
  if (!type) return undefined;
  return [
    bits ? { store: `${type}.store${bits}`, convert: `${type}.extend${bits}${sign}` } : { store: `${type}.store` },
  ];
}

function specOf(name: string, isAccess: boolean, hasLane: boolean, result: string): OpcodeSpec {
  if (name.includes("atomic")) return { sideEffects: true, mayTrap: true };
  if (isAccess && !result) return { stores: true, address: ADDRESS, storedInput: hasLane ? undefined : 2 };
  if (isAccess) return { loads: true, plainLoad: !hasLane, address: ADDRESS, latency: 4, readsBack: readBackOf(name) };
  if (TRAPPING.test(name)) return { mayTrap: true, latency: 15 };
  return { pure: true, commutes: COMMUTING.test(name), latency: SLOW.test(name) ? 15 : undefined };
}

function operationsOf(family: string, row: string): Operation[] {
  const [types, ...words] = row.split(" ");
  const [, size, letters, result] = /^(?:m(\d))?(.*):(.*)$/.exec(types) as string[];
  const isAccess = size !== undefined;
  const hasLane = letters.includes("#");
  const alignment = isAccess ? Number(size) : hasLane ? Math.log2(VECTOR_BYTES / Number(family.split("x")[1])) : 0;
  const inputs = (isAccess ? "a" : "") + letters.replace("#", "");
  let next = 0;
  return words.flatMap((word) => {
    if (word.startsWith("0x")) return ((next = codeOf(word)), []);
    const name = `${family}.${word}`;
    const spec = specOf(name, isAccess, hasLane, result);
    return [{ name, family, code: next++, immediates: hasLane ? "#" : "", inputs, result, isAccess, alignment, spec }];
  });
}

/** A prefix goes above 16 bits. */
function codeOf(text: string): number {
  return text.length > 4 ? (parseInt(text.slice(2, 4), 16) << 16) | parseInt(text.slice(4), 16) : Number(text);
}

function listed(table: typeof IRREGULAR_OPERATIONS): Operation[] {
  return Object.entries(table).map(([name, [code, signature, spec]]) => {
    const [immediates, inputs, result] = signature.split(/[ :]/);
    // The byte of a fence must be 0, as the lane of a vector with one lane is.
    const alignment = immediates === "#" ? Math.log2(VECTOR_BYTES) : 0;
    return {
      name,
      code: code > 0xff ? codeOf(`0x${code.toString(16)}`) : code,
      immediates,
      inputs,
      result,
      isAccess: false,
      alignment,
      spec,
    };
  });
}

/** In the order of their opcodes, from 1. */
export function listOperations(): Operation[] {
  const regular = Object.entries(OPERATIONS).flatMap(([family, rows]) =>
    rows.flatMap((row) => operationsOf(family, row)),
  );
  const records = listed(Object.fromEntries(TAPE_RECORDS.map((name) => [name, [-1, " ?:", { role: "pinned" }]])));
  const speculated = regular
    .filter(({ spec }) => spec.plainLoad)
    .map(({ family, ...load }) => ({ ...load, name: load.name + SPECULATED }));
  return [...listed(IRREGULAR_OPERATIONS), ...regular, ...listed(INTERNAL_OPERATIONS), ...speculated, ...records];
}

export function describeWasm(): Description {
  const opcodes = listOperations().map(({ name, spec }): [string, OpcodeSpec] => [
    name,
    computations().has(name) ? { ...spec, computes: name as Computation } : spec,
  ]);
  const classes = { i32: {}, i64: {}, f32: {}, f64: {}, v128: {} };
  return new Description({ name: "wasm", opcodes: {}, classes, uniformMemory: true }, opcodes);
}
