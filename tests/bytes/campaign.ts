// The long run of the comparison for Wasm 3.0: npm run campaign:bytes -- [--from SEED] [--modules COUNT]
// It covers what this Node runs, so use Node 26.
import { parseArgs } from "node:util";
import { Comparison, DIALECTS, runsHere } from "./compare.js";

const { values } = parseArgs({
  options: { from: { type: "string", default: "0" }, modules: { type: "string", default: "10000" } },
});
const from = Number(values.from);
const dialects = Object.values(DIALECTS).filter(runsHere);
const comparison = new Comparison();

for (let seed = from; seed < from + Number(values.modules); seed++)
  comparison.check(seed, dialects[seed % dialects.length]);
console.log(JSON.stringify(comparison.totals));
