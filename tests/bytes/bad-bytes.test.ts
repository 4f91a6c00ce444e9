// Bad bytes get an error with their offset, or come out as invalid as they went in. The engine always goes on.
import { describe, expect, test } from "vitest";
import { createEngine, optimize, type SkippedFunction, WindlassError } from "windlass/wasm";
import { Random } from "../differential/random.js";
import { withTimeout } from "../scalar/compare.js";
import { DIALECTS, runsHere } from "./compare.js";
import { HAS_WASM_3 } from "./features.js";
import { textOf } from "./program-text.js";
import { programOf } from "./programs.js";
import { bodiesOf, type Bytes, joined, moduleOf, padded, unsigned, withBodies } from "./sections.js";
import { assemble } from "./text.js";

/** Nothing here needs more, unless a count is believed. */
const engine = createEngine({ memoryLimit: 2 ** 25 });

const ONE = assemble(
  '(memory 1) (global i32 (i32.const 0)) (func (export "run") (param i32) (result i32) (local.get 0))',
);
const BR_ON_NON_NULL = 0xd6;
const HUGE = unsigned(2 ** 32 - 1);

function messageOf(bytes: Uint8Array): string {
  expect(WebAssembly.validate(bytes as Bytes)).toBe(false);
  try {
    optimize(engine, bytes);
  } catch (error) {
    expect(error).toBeInstanceOf(WindlassError);
    return (error as Error).message;
  }
  throw new Error("the bytes were accepted");
}

test.each<[string, Uint8Array, string]>([
  ["no bytes", new Uint8Array(0), "at offset 0 (0x0): these bytes do not start as a Wasm module does"],
  ["text", Buffer.from("(module (func))"), "do not start as a Wasm module does"],
  ["a component", Uint8Array.of(0, 0x61, 0x73, 0x6d, 0x0d, 0, 1, 0), "do not start as a Wasm module does"],
  ["an unknown section", moduleOf([{ id: 30, contents: Uint8Array.of(0) }]), "at offset 8 (0x8): a section is unknown"],
  ["a section that claims 4 GB", joined(moduleOf([]), [1], HUGE), "the bytes end too early"],
  ...[1, 2, 3, 4, 5, 6, 7, 9, 10, 13].map((id): [string, Uint8Array, string] => [
    `section ${id} with four billion entries`,
    moduleOf([{ id, contents: joined(HUGE, [0, 0, 0]) }]),
    "the bytes end too early",
  ]),
])("%s is refused", (_, bytes, message) => {
  expect(messageOf(bytes)).toContain(message);
});

// The flaw is at the instruction that starts so many bytes into the code.
test.each<[string, number[], number]>([
  ["a value has the wrong type", [0x42, 0, 0x45, 0x0b], 2],
  ["a value has the wrong type", [0x00, 0x42, 0, 0x45, 0x0b], 3],
  ["there are too many or too few values", [0x20, 0, 0x6a, 0x0b], 2],
  ["there are too many or too few values", [0x20, 0, 0x20, 0, 0x0b], 4],
  ["an index is out of range", [0x20, 1, 0x0b], 0],
  ["an index is out of range", [0x20, 0, 0x0c, 1, 0x0b], 2],
  ["an alignment", [0x20, 0, 0x28, 3, 0, 0x0b], 2],
  ["a number is too large", [0x41, 0x80, 0x80, 0x80, 0x80, 0x10, 0x0b], 0],
  ["something immutable is written", [0x20, 0, 0x24, 0, 0x20, 0, 0x0b], 2],
  ["the blocks do not nest", [0x20, 0, 0x05, 0x0b], 2],
  ["the bytes end too early", [0x20, 0, 0x0e, ...HUGE, 0x0b], 2],
])("in a body: %s", (flaw, code, position) => {
  const bytes = withBodies(ONE, [[0, ...code]]);
  const offset = bytes.length - code.length + position;
  expect(messageOf(bytes)).toContain(`in function 0, at offset ${offset} (0x${offset.toString(16)}): `);
  expect(messageOf(bytes)).toContain(flaw);
});

test("a flaw counts even in a function that nothing will call", () => {
  const bytes = assemble('(func $dead (call $dead)) (func (export "run"))');
  expect(messageOf(withBodies(bytes, [[0, 0x10, 0, 0x1a, 0x0b], bodiesOf(bytes)[1]]))).toContain("in function 0");
});

/** V8 alone refuses a module that has both forms. */
function mixesExceptions(bytes: Bytes): boolean {
  try {
    return !new WebAssembly.Module(bytes);
  } catch (error) {
    return String(error).includes("mix of legacy and new");
  }
}

/** Returns whether V8 accepts the input. */
function check(input: Bytes, name: string): boolean {
  const isValid = WebAssembly.validate(input);
  let output;
  try {
    output = optimize(engine, input, { passes: input.length % 3 ? undefined : [] });
  } catch (error) {
    expect(error, name).toBeInstanceOf(WindlassError);
    expect((error as Error).message, name).toMatch(/^(in function \d+, )?at offset \d+/);
    // An older V8 takes encodings that are not standard. Node 26 still lets this branch go to a label without values.
    const opcode = input[Number(/offset (\d+)/.exec((error as Error).message)![1])];
    if (HAS_WASM_3 && opcode !== BR_ON_NON_NULL) expect(isValid, `${name}: ${error}`).toBe(false);
    return isValid;
  }
  // What an older V8 refuses may be valid Wasm 3.0.
  if (isValid || (HAS_WASM_3 && !mixesExceptions(input))) expect(WebAssembly.validate(output), name).toBe(isValid);
  return isValid;
}

describe.each(Object.entries(DIALECTS).filter(([, dialect]) => runsHere(dialect)))("with %s", (_, dialect) => {
  const MODULES = 8;
  const MUTANTS = 150;

  test("a module that is cut short anywhere", () => {
    const whole = assemble(textOf(programOf(1, dialect)), true);
    for (let length = 0; length < whole.length; length += length < 400 ? 1 : 17)
      check(whole.slice(0, length), `${length} bytes`);
  });

  test("a module with a few bytes changed", () => {
    let validCount = 0;
    for (let seed = 0; seed < MODULES; seed++) {
      const random = new Random(seed);
      const whole = assemble(textOf(programOf(seed, dialect)));
      for (let mutant = 0; mutant < MUTANTS; mutant++) {
        const bytes = whole.slice();
        for (let left = 1 + random.below(2); left; left--) {
          const at = 8 + random.below(bytes.length - 8);
          bytes[at] = random.pick([random.below(256), bytes[at] + 1, bytes[at] - 1, whole[random.below(whole.length)]]);
        }
        validCount += Number(check(bytes, `seed ${seed}, mutant ${mutant}`));
      }
    }
    expect(validCount / (MODULES * MUTANTS)).toBeGreaterThan(0.03);
    expect(optimize(engine, padded(ONE))).toEqual(ONE);
  });
});

describe("a valid function of an awkward shape does not hang the engine", () => {
  const COUNT = 20_000;
  const repeated = (code: number[]): number[] => Array.from({ length: COUNT }, () => code).flat();
  const GUARDED = assemble('(import "env" "f" (func)) (tag) (func (export "run") (param i32))');

  test.each<[string, number[]]>([
    ["blocks within blocks", [...repeated([0x02, 0x40, 0x20, 0, 0x0d, 0]), ...repeated([0x10, 0, 0x0b])]],
    ["loops within loops", [...repeated([0x03, 0x40]), ...repeated([0x10, 0, 0x20, 0, 0x0d, 0, 0x0b])]],
    ["handlers within handlers", [...repeated([0x06, 0x40, 0x10, 0]), ...repeated([0x07, 0, 0x0b])]],
    ["many calls under many clauses", [0x06, 0x40, ...repeated([0x10, 0]), ...repeated([0x07, 0]), 0x0b]],
  ])("%s", (_, code) => {
    const skips: SkippedFunction[] = [];
    const input = withBodies(GUARDED, [[0, ...code, 0x0b]]);
    const onSkip = (skipped: SkippedFunction) => void skips.push(skipped);
    const output = withTimeout(60_000, () => optimize(createEngine(), input, { onSkip }));
    expect(WebAssembly.validate(output)).toBe(true);
    // Every call lists the clauses around it, so their product has a limit.
    expect(skips).toHaveLength(code.includes(0x06) ? 1 : 0);
  });
});
