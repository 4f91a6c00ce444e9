// What a target says of its counters and branches, so that `unroll` can count the trips of a loop.
import { Holds, TestWord } from "../../../assembly/abi/target.js";
import { type Check, listWith, oneOf, recordOf, shape, whole } from "../../runtime/shape.js";

const CONDITIONS = {
  eq: Holds.Equal,
  ne: Holds.Less | Holds.Greater,
  lt_s: Holds.Less,
  le_s: Holds.Less | Holds.Equal,
  gt_s: Holds.Greater,
  ge_s: Holds.Greater | Holds.Equal,
  lt_u: Holds.Unsigned | Holds.Less,
  le_u: Holds.Unsigned | Holds.Less | Holds.Equal,
  gt_u: Holds.Unsigned | Holds.Greater,
  ge_u: Holds.Unsigned | Holds.Greater | Holds.Equal,
};

/** A comparison of integers, under WebAssembly's name. */
export type Condition = keyof typeof CONDITIONS;

/** The sum of its first inputs, each times a factor, and of `plus`. It holds only where any further inputs are 0. */
export interface SumSpec {
  /** Where the sum wraps. A wider register holds it extended, with its sign or with zeros. */
  readonly bits: 32 | 64;
  /** At most two: `[1, -1]` subtracts, and `[1]` moves. */
  readonly factors: readonly number[];
  readonly plus?: number;
}

/**
 * With `bits`, the branch compares its first input with its second, or with 0 if that is a block.
 * With `codes`, its immediate `input` picks the condition, and it reads the flags that a `sum` has written. Those
 * compare the two inputs of a subtraction, and for any other sum say only whether it is 0.
 */
export type TestSpec =
  | { readonly bits: 32 | 64; readonly condition: Condition }
  | { readonly input: number; readonly codes: Readonly<Record<number, Condition>> };

export function sumShape(): Check {
  const amount = whole(-(2 ** 20), 2 ** 20);
  return shape<SumSpec>({ bits: oneOf(32, 64), factors: listWith(amount, 0, 2), plus: amount }, "bits", "factors");
}

export function testShape(): Check {
  const condition = oneOf(...Object.keys(CONDITIONS));
  const direct = shape({ bits: oneOf(32, 64), condition }, "bits", "condition");
  const byFlags = shape({ input: whole(0, 254), codes: recordOf(condition) }, "input", "codes");
  return (value, path) => (Object.hasOwn(value ?? {}, "codes") ? byFlags : direct)(value, path);
}

export const encodeSum = ({ bits, plus = 0, factors: [first = 0, second = 0] }: SumSpec): number[] => [
  bits,
  plus,
  first,
  second,
];

export function encodeTest(test: TestSpec): number[] {
  if (!("codes" in test)) return [test.bits, 0, CONDITIONS[test.condition]];
  const length = TestWord.Count - TestWord.FirstCondition;
  return [0, test.input, ...Array.from({ length }, (_, code) => CONDITIONS[test.codes[code]] ?? 0)];
}
