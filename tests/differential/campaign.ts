// The long run of the differential tests: npm run campaign -- [--from SEED] [--functions COUNT]
// Each seed makes a thousand functions, so runs from different seeds can share the work.
import { parseArgs } from "node:util";
import { Tally } from "./compare.js";
import { checkPrograms } from "./property.js";

const PER_SEED = 1000;
const { values } = parseArgs({
  options: { from: { type: "string", default: "0" }, functions: { type: "string", default: "1000000" } },
});
const from = Number(values.from);
const tally = new Tally();
let failures = 0;
for (let seed = from; seed < from + Number(values.functions) / PER_SEED; seed++) {
  // One seed in four is for code after allocation.
  const failure = checkPrograms(seed, PER_SEED, seed % 4 === 3, tally);
  if (failure && ++failures) console.error(failure);
  if ((seed + 1) % 10 === 0) console.error(`up to seed ${seed}: ${tally.functions} functions, ${failures} failures`);
}
console.log(JSON.stringify({ failures, ...tally }, undefined, 1));
process.exitCode = failures ? 1 : 0;
