// How often a loop of one block goes round, where a counter with a constant step meets a limit at a constant distance.
// The test is evaluated for the first two trips, which gives the count, and again for the last. Every value on the way
// is linear in the trip, so one that is in range at both ends never wraps in between.
// Cost: bounded by the depth of evaluation, and one scan of the block.
import { OperandBit, OperandKind, SubRegister, Trait } from "../../abi/ir";
import { Holds, RegisterFlag, SumWord, TestWord } from "../../abi/target";
import { Block, Instr, instrs, NO_INSTR, NO_OPERAND, NO_REG, Operand, Reg, regs } from "../../ir/tables";
import { crossesFiles } from "../../analysis/cost";
import { writesRegister } from "../../analysis/registers";

const DEEPEST: u32 = 7;
const UNKNOWN: i64 = i64.MIN_VALUE;
const LARGEST: i64 = 1 << 31;
/** Stands for the one register from outside the loop whose value need not be known, as it cancels out. */
const ANY_VALUE: i64 = 1 << 52;

let body = changetype<Block>(0);
let anyReg = NO_REG;
let counter = NO_INSTR;
let counterValue: i64 = 0;
/** The test looks at 64 bits, so a sum of 32 must fit whichever way it is extended. */
let isWide = false;
/** What the test compares. Without `left` it is the result of `setter`, and without `right` that is 0. */
let left = NO_OPERAND;
let right = NO_OPERAND;
let setter = NO_INSTR;

/** The instruction whose flags the branch that was counted last reads, or none. */
export function flagSetter(): Instr {
  return setter;
}

/** 0 if it is not known. The block must have two predecessors, and `branch` must decide whether it runs again. */
export function countTrips(branch: Instr, repeatsIfTaken: bool): u32 {
  body = branch.block;
  anyReg = NO_REG;
  counter = NO_INSTR;
  let holds = findTest(branch);
  if (!holds) return 0;
  if (!repeatsIfTaken) holds ^= Holds.Less | Holds.Equal | Holds.Greater;
  const first = difference(holds);
  if (first == UNKNOWN || !counter) return 0;
  const start = counterValue;
  const step = nextValue() - start;
  if (!step || !isSmall(step)) return 0;
  counterValue = start + step;
  const second = difference(holds);
  if (second == UNKNOWN || second == first) return 0;
  const repeats = repeatsOf(first, second - first, holds);
  if (repeats <= 0 || !isSmall(repeats * step)) return 0;
  counterValue = start + repeats * step;
  return difference(holds) != UNKNOWN && nextValue() == counterValue + step ? u32(repeats + 1) : 0;
}

/** How many of `first`, `first + change` and so on compare with 0 as `holds` says, before one does not. */
function repeatsOf(first: i64, change: i64, holds: u32): i64 {
  const toward = change > 0 ? Holds.Less : Holds.Greater;
  const distance = change > 0 ? -first : first;
  const stride = abs(change);
  holds &= ~Holds.Unsigned;
  if (holds == (Holds.Less | Holds.Greater)) return distance % stride ? 0 : distance / stride;
  if (holds == toward) return (distance + stride - 1) / stride;
  return holds == (toward | Holds.Equal) && distance >= 0 ? distance / stride + 1 : 0;
}

function isOrdered(holds: u32): bool {
  return !(holds & Holds.Less) != !(holds & Holds.Greater);
}

function isSmall(value: i64): bool {
  return value >= -LARGEST && value < LARGEST;
}

/** Returns when the branch is taken, or 0. */
function findTest(branch: Instr): u32 {
  const test = branch.opcode.test;
  setter = NO_INSTR;
  if (!test) return 0;
  if (test[TestWord.Bits]) {
    isWide = test[TestWord.Bits] == 64;
    left = branch.input(0);
    right = branch.input(1);
    if (right && right.kind == OperandKind.Block) right = NO_OPERAND;
    return left ? test[TestWord.FirstCondition] : 0;
  }
  const code = branch.input(test[TestWord.Input]);
  if (!code || !code.isInteger || u64(code.integer) >= u64(TestWord.Count - TestWord.FirstCondition)) return 0;
  const holds = test[TestWord.FirstCondition + u32(code.integer)];
  const sum = (setter = findSetter(branch)).opcode.sum;
  if (!sum) return 0;
  isWide = sum[SumWord.Bits] == 64;
  const isDifference = sum[SumWord.Plus] == 0 && sum[SumWord.FirstFactor] == 1 && sum[SumWord.SecondFactor] == -1;
  if (!isDifference) left = right = NO_OPERAND;
  else if (!(left = setter.input(0)) || !(right = setter.input(1)) || !restIsZero(right.next, setter)) return 0;
  return isDifference || !isOrdered(holds) ? holds : 0;
}

/** The last instruction before the branch to write the one physical register that the branch reads, or none. */
function findSetter(branch: Instr): Instr {
  let flags = NO_OPERAND;
  for (let op = branch.start; op != branch.end; op = op.next) {
    if (!op.isPhysical) continue;
    if (flags) return NO_INSTR;
    flags = op;
  }
  let instr = flags ? instrs.previous[branch] : NO_INSTR;
  while (instr && !writesRegister(instr, flags.physical)) instr = instrs.previous[instr];
  return instr;
}

function difference(holds: u32): i64 {
  const a = left ? valueOf(left, DEEPEST) : sumOf(setter, DEEPEST);
  const b = right ? valueOf(right, DEEPEST) : 0;
  if (a == UNKNOWN || b == UNKNOWN || !isSmall(a - b)) return UNKNOWN;
  return !isOrdered(holds) || (isSmall(a) && isSmall(b) && (!(holds & Holds.Unsigned) || min(a, b) >= 0))
    ? a - b
    : UNKNOWN;
}

function nextValue(): i64 {
  const first = counter.start.next;
  const value = valueOf(first.next.block == body ? first : first.plus(2), DEEPEST);
  return value == UNKNOWN ? counterValue : value;
}

function valueOf(op: Operand, depth: u32): i64 {
  if (op.isInteger) return isSmall(op.integer) ? op.integer : UNKNOWN;
  if (op.isPhysical) return op.physical.is(RegisterFlag.Zero) ? 0 : UNKNOWN;
  if (!op.readsVirtual || op.has(OperandBit.Undef) || op.detail > u32(SubRegister.LastLowHalf)) return UNKNOWN;
  const known = anyReg;
  let value = op.reg == known ? ANY_VALUE : depth ? resultOf(op.reg, depth - 1) : UNKNOWN;
  if (value == UNKNOWN && !known && op.reg.block != body) {
    anyReg = op.reg;
    value = ANY_VALUE;
  }
  return op.detail && isWide ? narrowed(value) : value;
}

function resultOf(reg: Reg, depth: u32): i64 {
  const def = regs.def[reg];
  if (def.result != reg || def.start.detail) return UNKNOWN;
  if (def.is(Trait.Copy)) return crossesFiles(def) ? UNKNOWN : valueOf(def.start.next, depth);
  if (def.is(Trait.Phi)) return def.block == body ? valueOfCounter(def) : UNKNOWN;
  if (!def.is(Trait.Widens)) return sumOf(def, depth);
  let source = def.start.next;
  while (source != def.end && !source.readsVirtual) source = source.next;
  return source != def.end ? narrowed(valueOf(source, depth)) : UNKNOWN;
}

/** The first phi to be met is the counter, and starts at its input from outside. */
function valueOfCounter(phi: Instr): i64 {
  if (counter) return phi == counter ? counterValue : UNKNOWN;
  counter = phi;
  const first = phi.start.next;
  return (counterValue = valueOf(first.next.block == body ? first.plus(2) : first, DEEPEST));
}

function sumOf(instr: Instr, depth: u32): i64 {
  const sum = instr.opcode.sum;
  if (!sum) return UNKNOWN;
  let total = i64(sum[SumWord.Plus]);
  let at: u32 = 0;
  for (; at < 2 && sum[SumWord.FirstFactor + at]; at++) {
    const factor = sum[SumWord.FirstFactor + at];
    const value = instr.input(at) ? valueOf(instr.input(at), depth) : UNKNOWN;
    if (value == UNKNOWN || (abs(factor) > 1 && !isSmall(value))) return UNKNOWN;
    total += value * factor;
  }
  if (!isSmall(total) && !isSmall(total - ANY_VALUE)) return UNKNOWN;
  if (instr.input(at) && !restIsZero(instr.input(at), instr)) return UNKNOWN;
  return sum[SumWord.Bits] == 32 && isWide ? narrowed(total) : total;
}

/** Further inputs, such as a shift, change nothing only if they are 0. */
function restIsZero(first: Operand, instr: Instr): bool {
  for (let op = first; op != instr.end && !op.has(OperandBit.Implicit); op = op.next) {
    if (!op.isInteger || op.integer) return false;
  }
  return true;
}

function narrowed(value: i64): i64 {
  return u64(value) < u64(LARGEST) ? value : UNKNOWN;
}
