// Checked by `npm run typecheck`, and never run. Each expected error fails the check if it stops being one.
import { expectTypeOf } from "vitest";
import { createEngine, defineTarget, type Block, type PassName, type SpecOf, type Value } from "windlass";

const target = defineTarget({
  opcodes: {
    add: { writes: ["flags"] },
    divmod: { results: 2 },
    store: { stores: true },
    call: { call: true },
    jump: { jump: true },
  },
  registers: { flags: {}, r0: {} },
  classes: { int: { limit: 8 }, float: { limit: 8 } },
  conventions: { c: ["r0"] },
});
const fn = createEngine().createFunction(target);
const block = fn.block();

expectTypeOf(block).toEqualTypeOf<Block<SpecOf<typeof target>>>();

// An opcode's description decides what `emit` returns.
expectTypeOf(block.emit("add", [1, 2n, "r0"])).toEqualTypeOf<Value>();
expectTypeOf(block.emit("divmod")).toEqualTypeOf<Value[]>();
expectTypeOf(block.emit("store")).toEqualTypeOf<undefined>();
expectTypeOf(block.emit("add", [], { into: ["r0"] })).toEqualTypeOf<undefined>();
expectTypeOf(fn.read()[0].instructions[0].opcode).toEqualTypeOf<
  "add" | "divmod" | "store" | "call" | "jump" | "PHI" | "COPY"
>();

// @ts-expect-error a misspelt opcode
block.emit("ad");
// @ts-expect-error a misspelt register
block.emit("add", ["r1"]);
// @ts-expect-error a misspelt class
block.phi({ class: "integer" });
// @ts-expect-error a misspelt convention
block.emit("call", [], { convention: "fast" });
// @ts-expect-error a store has no result to use
block.emit("add", [block.emit("store")]);

// @ts-expect-error a misspelt property
defineTarget({ opcodes: { store: { store: true } } });
// @ts-expect-error a register that the target does not have
defineTarget({ opcodes: { add: { writes: ["flag"] } }, registers: { flags: {} } });
// @ts-expect-error an opcode that the target does not have
defineTarget({ opcodes: { less: { commutes: { inputs: [0, 1], opcode: "more" } } } });

// A result has the counters of the passes that ran, and no others.
const result = fn.run(["licm"], { licm: { policy: "modern" } });
expectTypeOf(result.licm.hoisted).toEqualTypeOf<number>();
expectTypeOf(result).not.toHaveProperty("cse");
// Passes that are chosen at run time may not have run.
declare const chosen: PassName[] | undefined;
expectTypeOf(fn.run(chosen).licm?.hoisted).toEqualTypeOf<number | undefined>();
// @ts-expect-error a misspelt pass
fn.run(["lcim"]);
// @ts-expect-error a misspelt option
fn.run(["licm"], { licm: { hoistcheap: true } });
// @ts-expect-error a policy that does not exist
fn.run(["cse"], { cse: { policy: "fast" } });
