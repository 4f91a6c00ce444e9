// From the table of Wasm's operations: the opcodes' numbers, the engine's tables, and the builder's families.
import { mkdirSync, writeFileSync } from "node:fs";
import { Field } from "../../assembly/abi/target.js";
import { Form, Immediate, Typed, ValueClass } from "../../assembly/abi/wasm.js";
import { describeWasm, listOperations, type Operation, SPECULATED } from "../../host/wasm/description.js";
import { OPERATIONS } from "../../host/wasm/operations.js";
import { enumOf, writeGenerated } from "./source.js";

const TABLE = "host/wasm/operations.ts";

const IMMEDIATES: Record<string, Immediate> = {
  F: Immediate.Function,
  T: Immediate.Table,
  M: Immediate.Memory,
  G: Immediate.Global,
  X: Immediate.Tag,
  Y: Immediate.Type,
  D: Immediate.Data,
  S: Immediate.Elements,
  H: Immediate.Heap,
  N: Immediate.Number,
  "#": Immediate.Byte,
};

const TYPES: Record<string, ValueClass | Typed> = {
  "": ValueClass.None,
  i: ValueClass.I32,
  l: ValueClass.I64,
  f: ValueClass.F32,
  d: ValueClass.F64,
  v: ValueClass.V128,
  a: Typed.FirstAddress,
  b: Typed.SecondAddress,
  c: Typed.SmallerAddress,
  r: Typed.TableElement,
  g: Typed.Global,
  p: Typed.FirstObject,
  q: Typed.SecondObject,
  e: Typed.Field,
  z: Typed.EqRef,
  y: Typed.I31Ref,
  w: Typed.ArrayRef,
  x: Typed.ExnRef,
  "?": Typed.Special,
  "*": Typed.Special,
};

/** What a record holds that the table does not list as immediates. assembly/abi/tape.ts has each. */
const FURTHER_WORDS: Record<string, number | undefined> = {
  "i32.const": 1,
  "f32.const": 1,
  "i64.const": 2,
  "f64.const": 2,
  "v128.const": 4,
  "i8x16.shuffle": 4,
  br: 1,
  br_if: 3,
  call_indirect: 1,
  call_ref: 1,
  return_call_indirect: 1,
  return_call_ref: 1,
};
/** A region, and the halves of an offset. */
const ADDRESS_WORDS = 3;

const isFixed = (letters: string): boolean => /^[ilfdv]*$/.test(letters);

function formOf({ name, immediates, inputs, result, isAccess, alignment }: Operation): number {
  const skipped =
    Number(!isFixed(result)) + immediates.length + (isAccess ? ADDRESS_WORDS : (FURTHER_WORDS[name] ?? 0));
  return (
    (IMMEDIATES[immediates[0]] ?? 0) |
    ((IMMEDIATES[immediates[1]] ?? 0) << Immediate.Bits) |
    (isAccess ? Form.Accesses : 0) |
    (alignment << Form.AlignmentShift) |
    (!skipped && inputs && isFixed(inputs) ? Form.Plain : 0) |
    (skipped << Form.SkipShift)
  );
}

function signatureOf({ inputs, result }: Operation): number {
  return [result, ...inputs].reduce((word, letter, at) => word | (TYPES[letter] << (at * Typed.Bits)), 0);
}

/** Pairs: a step from each word to the next, and how many words take it. */
function runsOf(words: readonly number[]): number[] {
  const runs: number[] = [];
  words.forEach((word, at) => {
    const step = (word - (words[at - 1] ?? 0)) | 0;
    if (runs.at(-2) === step) runs[runs.length - 1]++;
    else runs.push(step, 1);
  });
  return runs;
}

/** By family: its first opcode, and its rows without their codes. */
function familiesOf(operations: readonly Operation[]): Record<string, [number, string]> {
  return Object.fromEntries(
    Object.entries(OPERATIONS).map(([family, rows]) => [
      family,
      [1 + operations.findIndex((one) => one.family === family), rows.join(" ").replace(/ 0x\w+/g, "")],
    ]),
  );
}

export function generateOperations(): void {
  const operations = listOperations();
  const { words, addresses } = describeWasm();
  words[Field.IsWasm] = 1;
  const opcodeOf = (name: string): number => 1 + operations.findIndex((one) => one.name === name);
  for (const { name } of operations) {
    words[(words[Field.Speculated] >> 2) + opcodeOf(name)] = opcodeOf(name.replace(SPECULATED, "") + SPECULATED);
  }
  const columns = [({ code }: Operation): number => code, formOf, signatureOf].flatMap((wordOf) => [
    0,
    ...operations.map(wordOf),
  ]);
  const names = operations.map(({ name }) => (name === name.toUpperCase() ? name.toLowerCase() : name));
  writeGenerated("opcodes.ts", TABLE, [enumOf("Op", ["none", ...names])]);
  writeGenerated("operations.ts", TABLE, [
    `export const DESCRIPTION_WORDS: u32 = ${words.length};`,
    `export const ADDRESS_COUNT: u32 = ${addresses.length};`,
    `export const ADDRESSES = memory.data<u16>(${JSON.stringify(addresses)});`,
    `export const RUNS = memory.data<i32>(${JSON.stringify(runsOf([...words, ...columns]))});\n`,
  ]);
  mkdirSync("build", { recursive: true });
  const families = JSON.stringify(familiesOf(operations));
  writeFileSync("build/wasm-families.ts", `export const FAMILIES: Record<string, [number, string]> = ${families};\n`);
}
