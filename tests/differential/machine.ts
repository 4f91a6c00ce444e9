// The test target, as it is described to windlass. interpreter.ts says what its opcodes really do.
import { defineTarget, type OpcodeSpec, type Target, type TargetSpec } from "windlass";
import type { Variant } from "./program.js";

export const AREA_SIZE = 32;

/**
 * Memory is these areas in a row. `left` and `right` lie within the region `heap`. Nothing writes `constants`, only
 * the register `table` points to `saved`, and `frame` is slot 1. Slots 2 and 3 are spill slots, which have no address.
 */
export const AREAS = ["left", "right", "other", "constants", "saved", "frame"];
export const startOf = (area: string): number => AREAS.indexOf(area) * AREA_SIZE;
export const SLOT_COUNT = 3;

export const DATA_REGISTERS = ["r0", "r1", "r2", "r3", "r4", "r5", "lo", "hi", "wide", "exception"];
/** After allocation, each of these always points into its area. */
export const POINTER_REGISTERS: Record<string, string> = { left: "p0", right: "p1", other: "p2", constants: "p3" };
const pointers = Object.values(POINTER_REGISTERS);
export const CONVENTIONS: Record<string, string[]> = {
  few: pointers,
  some: [...pointers, "r3", "r4", "r5", "lo"],
  most: [...pointers, "r1", "r2", "r3", "r4", "r5", "lo", "hi", "wide", "flags", "exception"],
};

const address = { base: 0, offset: 1 };
const addressAfterValue = { base: 1, offset: 2 };
const fixed = ["hoist", "sink", "merge", "duplicate"] as const;

/** Opcodes with two inputs, each named after the operation of WebAssembly that it performs. */
export const BINARY: Record<string, OpcodeSpec> = {
  add: { commutes: true, latency: 1 },
  sub: { pure: true },
  mul: { commutes: true, latency: 3 },
  and: { commutes: true },
  or: { commutes: true },
  xor: { commutes: true },
  shl: { pure: true },
  shr_u: { pure: true },
  shr_s: { pure: true },
  eq: { commutes: true },
  ne: { commutes: true },
  lt_s: { commutes: { inputs: [0, 1], opcode: "gt_s" } },
  gt_s: { commutes: { inputs: [0, 1], opcode: "lt_s" } },
  lt_u: { pure: true },
  div_s: { mayTrap: true, latency: 20 },
  rem_u: { mayTrap: true, latency: 20 },
};

const OPCODES: Record<string, OpcodeSpec> = {
  ...BINARY,
  argument: { pure: true },
  const: { rematerializable: true, cheap: true, sum: { bits: 32, factors: [1] } },
  big: { rematerializable: true, cost: 2 },
  addImmediate: { addsImmediate: true, cheap: true, sum: { bits: 32, factors: [1, 1] } },
  select: { pure: true },
  eqz: { pure: true },
  slow: { pure: true, latency: 20, cost: 4 },
  pair: { pure: true, results: 2 },
  extend8_u: { pure: true },
  extend16_u: { pure: true },
  widen: { role: "widen" },
  fresh: { pure: true, never: ["merge"] },
  ballot: { convergent: true },
  note: { pure: true, results: 0, never: fixed },
  debug: { role: "debug" },

  compare: { results: 0, writes: ["flags"] },
  addFlags: { writes: ["flags"], commutes: true },
  addCarry: { reads: ["flags"], writes: ["flags"] },
  getFlags: { reads: ["flags"] },
  clear: { rematerializable: true, writes: ["flags"] },
  moveIf: { reads: ["flags"], commutes: { inputs: [0, 1], flips: { input: 2, bits: 1 } } },
  round: { reads: ["mode"], latency: 10 },
  inexact: { fpException: true, latency: 10 },

  load: { plainLoad: true, address, latency: 4, readsBack: [{ store: "store" }] },
  load8: { plainLoad: true, address, readsBack: [{ store: "store8", convert: "extend8_u" }] },
  // Its users, but for `widen`, look only at the lower half.
  load16: { plainLoad: true, address, readsBack: [{ store: "store16" }] },
  loadIndexed: { plainLoad: true, address: { base: 0, offset: 2, scale: 4 } },
  loadOpaque: { loads: true },
  addMemory: { loads: true, address: addressAfterValue },
  store: { stores: true, address: addressAfterValue, storedInput: 0 },
  store8: { stores: true, address: addressAfterValue, storedInput: 0 },
  store16: { stores: true, address: addressAfterValue, storedInput: 0 },
  storeOpaque: { stores: true },
  exchange: { loads: true, stores: true, results: 1, address: addressAfterValue },
  addressOf: { rematerializable: true },
  call: { call: true },
  fence: { sideEffects: true, results: 0 },

  jump: { jump: true },
  jumpIndirect: { jump: true, indirect: true },
  // It goes wherever the execution's seed says.
  branchAny: { branch: true },
  branchIf: { branch: true },
  branchIfLess: { branch: true, takenIf: { bits: 32, condition: "lt_s" } },
  branchOnFlags: { branch: true, reads: ["flags"] },
  branchOnMemory: { branch: true, loads: true },
  countDown: { branch: true, results: 1 },
  switch: { branch: true },
  return: { returns: true },
  stop: { stops: true },
};

const COMPUTES: Record<string, OpcodeSpec["computes"]> = {
  ...Object.fromEntries(
    [...Object.keys(BINARY), "const", "eqz", "extend8_u", "extend16_u"].map((op) => [op, `i32.${op}`]),
  ),
  select: "select",
  branchIf: "br_if",
  branchIfLess: "i32.lt_s",
  switch: "br_table",
};

const IMMEDIATES: Record<string, OpcodeSpec["immediates"]> = {
  ...Object.fromEntries(Object.keys(BINARY).map((name) => [name, { 0: [], 1: { signed: 4 } }])),
  note: { 0: [] },
  call: { rest: [] },
  return: { rest: [] },
  branchIfLess: { 1: { signed: 4 } },
  load: { 0: [] },
  store: { 0: [], 1: [] },
};

function describe({ traps, registers, isDetailed }: Variant): TargetSpec {
  const opcodes = { ...OPCODES };
  if (isDetailed) for (const name in COMPUTES) opcodes[name] = { ...opcodes[name], computes: COMPUTES[name] };
  // Passes treat loads differently on a target that can fold them.
  else opcodes.addMemory = { ...opcodes.addMemory, unfold: { load: "load", compute: "add", class: "gpr", size: 4 } };
  for (const name in IMMEDIATES) opcodes[name] = { ...opcodes[name], immediates: IMMEDIATES[name] };
  const limits = registers ? { limit: registers, preserved: registers >> 1 } : {};
  return {
    name: "test",
    traps,
    opcodes,
    registers: {
      ...Object.fromEntries([...DATA_REGISTERS, ...pointers].map((name) => [name, {}])),
      wide: { parts: ["lo", "hi"] },
      exception: { exception: true },
      flags: { allocatable: false },
      zero: { constant: true },
      sp: { reserved: true },
      mode: { control: true },
      table: { reserved: true, restored: true },
      thread: { reserved: true, checkedPerLoop: true },
    },
    classes: { gpr: limits, low: { subclassOf: ["gpr"] }, high: { subclassOf: ["gpr"] }, fpr: limits },
    conventions: CONVENTIONS,
    constants: {
      build: "big",
      costs: [{ signed: 8, cost: 1 }, { cost: 3 }],
      add: "addImmediate",
      addImmediates: { signed: 8 },
      addressOffsets: { unsigned: 4 },
      width: 32,
      selectedLater: !isDetailed,
    },
  };
}

const targets = new Map<string, Target>();

export function targetFor(variant: Variant): Target {
  const key = Object.values(variant).join();
  if (!targets.has(key)) targets.set(key, defineTarget(describe(variant)));
  return targets.get(key) as Target;
}
