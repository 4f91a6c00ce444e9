// The instruction set of a small register machine, as windlass needs to know it.
import { defineTarget, type Target } from "windlass";

export const machine = defineTarget({
  name: "register-machine",
  opcodes: {
    argument: {},
    constant: { cheap: true, rematerializable: true },
    add: { commutes: true },
    multiply: { commutes: true, latency: 3 },
    divide: { mayTrap: true, latency: 20 },
    load: { loads: true },
    store: { stores: true },
    jump: { jump: true },
    branchIfLess: { branch: true },
    return: { returns: true },
  },
});

export type Machine = typeof machine extends Target<infer Spec> ? Spec : never;
