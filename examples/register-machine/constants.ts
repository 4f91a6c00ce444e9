// Shares the wide constants of one kernel, and runs it before and after: npx tsx examples/register-machine/constants.ts
import { createEngine } from "windlass";
import { buildDriver, SUM } from "./driver.js";
import { emit } from "./emit.js";

const fn = buildDriver(createEngine());
const asWritten = emit(fn);
console.log(`As written:\n${fn.print()}`);

const { bases, offsets } = fn.run(["const-hoist", "phi-constants"])["const-hoist"];
const optimized = emit(fn);
console.log(`With ${bases} bases and ${offsets} offsets:\n${fn.print()}`);
fn.dispose();

const ROUNDS = 1000;
console.log(`Instructions run as written: ${asWritten(new Int32Array(SUM + 1), ROUNDS)}`);
console.log(`Instructions run optimized:  ${optimized(new Int32Array(SUM + 1), ROUNDS)}`);
