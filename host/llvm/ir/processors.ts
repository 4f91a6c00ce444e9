// What constants cost on the three processors: in the code that LLVM 22 generates, and under `llvm`, by the estimates
// of its own pass.
import type { ConstantsSpec, ImmediateInputs, PricedValues, Values } from "../../machine/target/immediates-spec.js";
import type { ClassSpec } from "../../machine/target/spec.js";
import type { TargetName } from "../targets/names.js";
import { DIVISIONS } from "./syntax.js";

type ByOpcode = Readonly<Record<string, ImmediateInputs | undefined>>;

interface Processor extends Omit<ConstantsSpec, "build" | "add"> {
  readonly registers: ClassSpec;
  readonly immediates: ByOpcode;
}

const ALL: Values = {};
const ZERO: Values = { from: 0, to: 0 };
const CHEAP: Values = { pattern: "cheap" };
const POWER: Values = { pattern: "power-of-two" };
const LOW_MASK: Values = { ...POWER, plus: 1 };
const ONE_CLEAR_BIT: Values = { ...POWER, negated: true, plus: -1 };
const LOW_WORD: Values = { width: 64, from: 2 ** 32 - 1, to: 2 ** 32 - 1 };
/** Multiplying by one of these takes a shift, and at most an addition or a negation. */
const NEAR_POWERS: Values[] = [POWER, { ...POWER, negated: true }, LOW_MASK, { ...POWER, plus: -1 }];

const LOGIC = ["and", "or", "xor"];
const SHIFTS = ["shl", "lshr", "ashr"];
const TAKE_REGISTERS = ["phi", "call", "select", "ret"];

const each = (opcodes: readonly string[], inputs: ImmediateInputs): ByOpcode =>
  Object.fromEntries(opcodes.map((opcode) => [opcode, inputs]));
const binary = (...held: Values[]): ImmediateInputs => ({ 0: [], 1: held });
const given = (has: boolean, ...values: Values[]): Values[] => (has ? values : []);

/** The inputs for which no processor has an immediate form. */
const COMMON: ByOpcode = {
  ...each(SHIFTS, { 0: [] }),
  ...each([...TAKE_REGISTERS, "invoke"], { rest: [] }),
  load: { 0: [] },
  getelementptr: { 0: [] },
};

/** LLVM's estimates for x86-64 and AArch64 agree on these. */
const FOLDING: ByOpcode = {
  ...each(["add", "sub", "mul", "icmp", "call.overflow", ...LOGIC], binary(CHEAP)),
  ...each(TAKE_REGISTERS, { rest: [] }),
  invoke: {},
  load: { 0: [] },
  store: { 0: CHEAP, 1: [] },
  getelementptr: { 0: { cost: 2 } },
};

function x86(features: ReadonlySet<string>): Processor {
  const field: Values = { signed: 32 };
  const addend: Values[] = [field, { ...field, negated: true }];
  const masks = [{ unsigned: 32 }, ...given(features.has("bmi"), LOW_MASK)];
  const wide = (values: Values[]): Values[] => values.map((set) => ({ ...set, width: 64 }));
  return {
    registers: { limit: 15, preserved: 6 },
    addImmediates: field,
    addressOffsets: field,
    immediates: {
      ...COMMON,
      ...each(["add", "sub"], { 0: addend, 1: addend }),
      ...each(["or", "xor"], { rest: field }),
      and: { rest: [field, ...masks] },
      mul: { rest: [field, ...NEAR_POWERS] },
      icmp: { rest: [field, POWER, LOW_MASK] },
      load: { 0: field },
      store: { rest: field },
      getelementptr: { 0: field },
    },
    llvm: {
      costs: [ZERO, { ...field, cost: 1 }, { cost: 2 }],
      immediates: {
        ...FOLDING,
        ...each(["add", "sub"], binary(CHEAP, { width: 64, from: 2 ** 31, to: 2 ** 31 })),
        and: binary(CHEAP, ...wide(masks)),
        icmp: binary(CHEAP, { ...LOW_WORD, to: 2 ** 32 }),
      },
    },
  };
}

function aarch64(features: ReadonlySet<string>): Processor {
  const addend = [0, 12].flatMap((shift) => [false, true].map((negated) => ({ from: 0, to: 4095, shift, negated })));
  const bitmask: Values = { pattern: "bitmask" };
  const pieces: PricedValues = { cost: "pieces" };
  return {
    registers: { limit: 28, preserved: 10 },
    costs: [ZERO, { ...bitmask, cost: 1 }, pieces],
    addImmediates: addend,
    orImmediates: bitmask,
    addressOffsets: [{ signed: 9 }, { from: 1, to: 4095, scaled: true }],
    immediates: {
      ...COMMON,
      // Two additions hold 24 bits.
      ...each(["add", "sub"], { 0: [], 1: { signed: 25 } }),
      ...each(LOGIC, { rest: [bitmask, { signed: 1 }] }),
      mul: { rest: [{ signed: 17 }, ...NEAR_POWERS] },
      icmp: { rest: [...addend, POWER, LOW_MASK] },
      store: { rest: [] },
    },
    llvm: {
      costs: [ZERO, { ...bitmask, width: 64 }, pieces],
      immediates: {
        ...FOLDING,
        // Unless the function is to be small, division by a constant becomes a multiplication.
        ...each(DIVISIONS, features.has("minsize") ? binary(CHEAP) : { 0: [] }),
        "call.target": { rest: [] },
      },
    },
  };
}

function riscv(features: ReadonlySet<string>): Processor {
  const field: Values = { signed: 12 };
  const hasSingleBits = features.has("zbs");
  const flips = [field, ...given(hasSingleBits, POWER)];
  const masks = [
    field,
    ...given(features.has("zbb"), { from: 0xffff, to: 0xffff }),
    ...given(features.has("zba"), LOW_WORD),
    ...given(hasSingleBits, ONE_CLEAR_BIT),
  ];
  const cheap = [ZERO, ...given(hasSingleBits, POWER).map((set) => ({ ...set, cost: 1 }))];
  return {
    registers: { limit: 27, preserved: 12 },
    // A longer sequence gives way to a load from the constant pool.
    costs: [...cheap, { cost: "shift-add", upTo: 5 }, { cost: 2 }],
    addImmediates: field,
    addressOffsets: field,
    immediates: {
      ...COMMON,
      // Two additions hold 13 bits, and two shifts make a mask.
      ...each(["add", "sub"], { 0: [], 1: { signed: 13 } }),
      ...each(["or", "xor"], { rest: flips }),
      and: { rest: [...masks, LOW_MASK, { ...POWER, negated: true }] },
      mul: { rest: [field, ...NEAR_POWERS] },
      icmp: { rest: [field, POWER, LOW_MASK] },
      load: { 0: field },
      store: { 0: [], 1: field },
    },
    llvm: {
      costs: [...cheap, { cost: "shift-add" }],
      immediates: {
        ...each([...TAKE_REGISTERS, "invoke", "icmp", "getelementptr"], { rest: ALL }),
        ...each(["sub", ...SHIFTS], binary(field)),
        ...each(["or", "xor"], { rest: flips }),
        add: { rest: field },
        and: { rest: masks },
        mul: { rest: [field, ...NEAR_POWERS] },
        load: { 0: [] },
        store: { rest: [] },
      },
    },
  };
}

export const PROCESSORS: Readonly<Record<TargetName, (features: ReadonlySet<string>) => Processor>> = {
  x86_64: x86,
  aarch64,
  riscv64: riscv,
};
