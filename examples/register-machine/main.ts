// Compiles one kernel as it was written and optimized, and runs both: npx tsx examples/register-machine/main.ts
import { createEngine } from "windlass";
import { emit } from "./emit.js";
import { buildKernel } from "./kernel.js";

const fn = buildKernel(createEngine());
const asWritten = emit(fn);
console.log(`As written:\n${fn.print()}`);

const { licm } = fn.run(["licm", "cse"]);
const optimized = emit(fn);
console.log(`With ${licm.hoisted} instructions hoisted:\n${fn.print()}`);
fn.dispose();

const SAMPLE_COUNT = 1000;
const guestMemory = (): Int32Array => Int32Array.from({ length: 2 + SAMPLE_COUNT }, (_, at) => at + 3);
console.log(`Instructions run as written: ${asWritten(guestMemory(), SAMPLE_COUNT, 4)}`);
console.log(`Instructions run optimized:  ${optimized(guestMemory(), SAMPLE_COUNT, 4)}`);
