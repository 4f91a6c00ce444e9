// The instruction set of a small register machine, as windlass needs to know it.
import { defineTarget, type SpecOf } from "windlass";

/** An instruction holds 12 bits. Any other constant has to be built in a register first. */
const SHORT = { signed: 12 };

export const REGISTER_COUNT = 12;

export const machine = defineTarget({
  name: "register-machine",
  opcodes: {
    argument: { pure: true },
    constant: { cheap: true, rematerializable: true },
    add: { commutes: true, immediates: { 1: SHORT } },
    multiply: { commutes: true, latency: 3, immediates: { 1: SHORT } },
    divide: { mayTrap: true, latency: 20 },
    load: { loads: true, address: { base: 0, offset: 1 }, immediates: { 0: SHORT } },
    store: { stores: true, address: { base: 1, offset: 2 }, immediates: { 0: SHORT, 1: SHORT } },
    jump: { jump: true },
    branchIfLess: { branch: true, immediates: { 0: SHORT, 1: SHORT } },
    return: { returns: true },
  },
  classes: { integer: { limit: REGISTER_COUNT } },
  constants: {
    width: 32,
    build: "constant",
    costs: [{ ...SHORT, cost: 1 }, { cost: 2 }],
    add: "add",
    addImmediates: SHORT,
    addressOffsets: SHORT,
  },
});

export type Machine = SpecOf<typeof machine>;
