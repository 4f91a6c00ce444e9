// A fact must hold for every value that it stands for. Each is made here from a few sample values, and what is derived
// from it is checked against what those samples give.
import { Computes, NumberType } from "../../assembly/abi/computes";
import { compare, evaluate, evaluated, inputCountOf, inputTypeOf, normalized } from "../../assembly/analysis/evaluate";
import { Fact, FACT_BYTES, limitByOutcomes, outcomesOf } from "../../assembly/analysis/fact";
import { describeConstant, transfer } from "../../assembly/analysis/transfer";
import { random } from "./support";

const TRIALS = 4000;
const SAMPLES = 3;

const a = changetype<Fact>(memory.data(FACT_BYTES));
const b = changetype<Fact>(memory.data(FACT_BYTES));
const result = changetype<Fact>(memory.data(FACT_BYTES));
const samplesOfA = new StaticArray<i64>(SAMPLES);
const samplesOfB = new StaticArray<i64>(SAMPLES);

function nearEdge(): i64 {
  const power = random(3) ? i64(1) << (random(2) ? 8 * (1 + random(8)) - random(2) : random(64)) : 0;
  return (random(3) ? power : -power) + random(9) - 4;
}

function makeFact(fact: Fact, samples: StaticArray<i64>, type: NumberType): void {
  const center = nearEdge();
  const spread = random(4);
  fact.mask = 0;
  for (let at = 0; at < SAMPLES; at++) {
    const distance =
      spread == 0 ? 0 : spread == 1 ? i64(random(9)) - 4 : spread == 2 ? i64(1) << random(64) : nearEdge();
    samples[at] = normalized(center + distance, type);
    fact.join(describeConstant(result, type, samples[at]));
  }
  if (random(2)) fact.limitBits(0, fact.mask);
}

function holds(fact: Fact, value: i64): bool {
  const bits = u64(value) & fact.mask;
  if (fact.ones & ~bits || bits & ~fact.maybe || ((bits - fact.low) & fact.mask) > fact.span) return false;
  return fact.span <= fact.mask && fact.leastSigned <= value && value <= fact.mostSigned && fact.least(0) <= bits;
}

function isOnIntegers(operation: Computes, type: NumberType): bool {
  if (operation >= Computes.Extend32Signed && operation <= Computes.Extend32Unsigned) return type == NumberType.I64;
  if (operation >= Computes.Wrap && operation <= Computes.WidenUnsigned) return inputTypeOf(operation, type) != type;
  const isForFloats = operation >= Computes.Minimum && operation <= Computes.CopySign;
  return operation < Computes.Negate || (operation >= Computes.Add && !isForFloats);
}

/** How many samples break the fact of the operation's result. */
function countWrong(operation: Computes, type: NumberType): i32 {
  let wrong = 0;
  const from = inputTypeOf(operation, type);
  makeFact(a, samplesOfA, from);
  makeFact(b, samplesOfB, from);
  if (inputCountOf(operation) == 1) describeConstant(b, from, 0);
  transfer(result, operation, type, a, b);
  for (let at = 0; at < SAMPLES * SAMPLES; at++) {
    if (evaluate(operation, type, samplesOfA[at / SAMPLES], samplesOfB[at % SAMPLES]) && !holds(result, evaluated))
      wrong++;
  }
  return wrong;
}

describe("a fact", () => {
  test("of a result holds for all that the operation gives", () => {
    for (let operation = Computes.IsZero; operation < Computes.Count; operation++) {
      let wrong = 0;
      for (let trial = 0; trial < TRIALS; trial++) {
        const type = NumberType.I32 + (trial & 1);
        if (isOnIntegers(operation, type)) wrong += countWrong(operation, type);
      }
      expect(wrong).toBe(0, `operation ${operation}`);
    }
  });

  test("still holds once the outcome of a comparison is added", () => {
    let wrong = 0;
    let narrowed = 0;
    for (let trial = 0; trial < 10 * TRIALS; trial++) {
      makeFact(a, samplesOfA, NumberType.I32 + (trial & 1));
      makeFact(b, samplesOfB, NumberType.I32 + (trial & 1));
      const outcome = compare(samplesOfA[0], samplesOfB[0]);
      const span = a.span;
      limitByOutcomes(a, b, outcomesOf(a, b) & (outcome | (random(32) & random(32))));
      if (!(outcomesOf(a, b) & outcome) || !holds(a, samplesOfA[0])) wrong++;
      if (a.span < span) narrowed++;
    }
    expect(wrong).toBe(0);
    expect(narrowed).toBeGreaterThan(TRIALS / 2);
  });
});
