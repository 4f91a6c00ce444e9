// A small instruction set with at least one opcode or register for every property that a target can declare.
import type { TargetSpec } from "windlass";

const fixed = ["hoist", "sink", "merge", "duplicate"] as const;
const address = { base: 0, offset: 1 };
const storeAddress = { base: 1, offset: 2 };

export const TOY: TargetSpec = {
  name: "toy",
  traps: "avoid",
  opcodes: {
    // A value from nowhere and a user for it. They touch no memory and stay put, so a test shows only its subject.
    any: { pure: true, never: fixed },
    use: { pure: true, results: 0, never: fixed },

    const: { rematerializable: true, cheap: true },
    big: { rematerializable: true, cost: 2 },
    move: { pure: true, cheap: true },
    quick: { pure: true, latency: 1 },
    add: { commutes: true },
    addi: { addsImmediate: true },
    sub: { pure: true },
    mul: { commutes: true, latency: 3 },
    less: { commutes: { inputs: [0, 1], opcode: "greater" } },
    greater: { commutes: { inputs: [0, 1], opcode: "less" } },
    select: { commutes: { inputs: [0, 1], flips: { input: 2, bits: 1 } } },
    pair: { pure: true, results: 2 },
    sqrt: { pure: true, latency: 20 },
    div: { mayTrap: true },
    fadd: { fpException: true },
    ballot: { convergent: true },
    unique: { rematerializable: true, never: ["duplicate"] },
    nohoist: { pure: true, never: ["hoist"] },
    nosink: { pure: true, never: ["sink"] },
    zext8: { pure: true },

    cmp: { results: 0, writes: ["flags"] },
    addf: { writes: ["flags"] },
    adc: { reads: ["flags"], writes: ["flags"] },
    zero: { rematerializable: true, writes: ["flags"] },

    load: { plainLoad: true, address, readsBack: [{ store: "store" }] },
    load8: { plainLoad: true, address, readsBack: [{ store: "store8", convert: "zext8" }] },
    literal: { plainLoad: true, address, rematerializable: true },
    store: { stores: true, address: storeAddress, storedInput: 0 },
    store8: { stores: true, address: storeAddress, storedInput: 0 },
    guard: { loads: true, never: ["merge"] },
    call: { call: true, results: 0 },
    fence: { sideEffects: true, results: 0 },

    jmp: { jump: true },
    br: { branch: true },
    switch: { jump: true, indirect: true },
    ret: { returns: true },

    UNDEF: { role: "undefined" },
    WIDEN: { role: "widen" },
    TUPLE: { role: "aggregate" },
    DEBUG: { role: "debug" },
    LABEL: { role: "label" },
    PINNED: { role: "pinned" },
  },
  registers: {
    r0: {},
    r1: {},
    r2: {},
    r3: {},
    lo: {},
    hi: {},
    wide: { parts: ["lo", "hi"] },
    flags: { allocatable: false },
    zero: { constant: true },
    pc: { reserved: true },
    sp: { reserved: true },
    mode: { control: true },
    table: { reserved: true, restored: true },
    thread: { reserved: true, checkedPerLoop: true },
    exception: { exception: true },
  },
  classes: {
    gpr: { limit: 16, preserved: 8 },
    low: { subclassOf: ["gpr"] },
    high: { subclassOf: ["gpr"] },
    double: { countsAs: "gpr", weight: 2 },
    fpr: { limit: 16 },
  },
  conventions: {
    keeps_none: [],
    keeps_some: ["r2", "r3", "lo"],
  },
};

/** With instructions that compute from memory. On such a target, a load with one user counts as free. */
export const FOLDING_TOY: TargetSpec = {
  ...TOY,
  opcodes: {
    ...TOY.opcodes,
    addm: { loads: true, address: storeAddress, unfold: { load: "load", compute: "add", class: "gpr", size: 8 } },
    pairm: {
      results: 2,
      loads: true,
      address: storeAddress,
      unfold: { load: "load", compute: "pair", class: "gpr", size: 8 },
    },
  },
};
