// The long run of compare.ts: npm run campaign:simplify -- [--from SEED] [--functions COUNT]
import { parseArgs } from "node:util";
import { findDifference, seedsFrom } from "./compare.js";

const PER_MODULE = 50;

const { values } = parseArgs({
  options: { from: { type: "string", default: "0" }, functions: { type: "string", default: "50000" } },
});
const from = Number(values.from);
for (let first = from; first < from + Number(values.functions); first += PER_MODULE) {
  let difference;
  try {
    difference = findDifference(seedsFrom(first, PER_MODULE));
  } catch (cause) {
    throw new Error(`one of the ${PER_MODULE} programs from ${first} fails`, { cause });
  }
  if (difference) throw new Error(difference);
}
console.log(`${values.functions} programs agree`);
