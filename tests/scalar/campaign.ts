// The long run of the comparison under V8: npm run campaign:wasm -- [--from SEED] [--functions COUNT]
// Each seed makes one module of many functions, since V8 takes longer over a module than over a small function.
import { parseArgs } from "node:util";
import { Random } from "../differential/random.js";
import { Comparison, LARGEST_CHOICE, PASSES } from "./compare.js";

const PER_SEED = 25;

const { values } = parseArgs({
  options: { from: { type: "string", default: "0" }, functions: { type: "string", default: "100000" } },
});
const from = Number(values.from);
const comparison = new Comparison();

function checkSeed(seed: number): void {
  const random = new Random(seed);
  const choices = (length: number): number[] => Array.from({ length }, () => random.below(LARGEST_CHOICE + 1));
  const declarations = choices(12);
  const functions = Array.from({ length: PER_SEED }, () => choices(60 + random.below(random.chance(10) ? 1000 : 160)));
  const shuffled = Array.from({ length: 2 + random.below(7) }, () => random.pick(PASSES));
  try {
    comparison.check(declarations, functions, seed % 3 ? [] : [shuffled]);
  } catch (error) {
    console.error(`seed ${seed} fails`);
    comparison.search({ examples: functions.map((body) => [declarations, body, shuffled]), numRuns: PER_SEED });
    throw error;
  }
}

for (let seed = from; seed < from + Number(values.functions) / PER_SEED; seed++) checkSeed(seed);
console.log(JSON.stringify(comparison.totals));
