// Floats that only ever hold whole numbers, as the counters of a dynamic language do. Where one is truncated or compared,
// an i64 is computed beside it and takes its place, and the float goes if nothing else needs it.
//
//   x = phi(0.0, x + 1.0); x < 100.0; load(trunc(x))    =>    i = phi(0, i + 1); i < 100; load(wrap(i))
import { Computes, NumberType } from "../../abi/computes";
import { Trait } from "../../abi/ir";
import { givesTruth, inputTypeOf, widthOf } from "../../analysis/evaluate";
import { factOf } from "../../analysis/facts";
import { emitClone } from "../../ir/edit";
import { firstOrdinary } from "../../ir/layout";
import { Instr, instrs, NO_REG, Reg, regs } from "../../ir/tables";
import { redirectUse } from "../../ir/uses";
import { scratch } from "../../store/arena";
import { Column, id } from "../../store/column";
import { RegClass } from "../../target/target";
import { compute, constantReg, constructAt, giveWay, noteFolded } from "../../transform/construct";

/** How long a chain of arithmetic and phis is followed. The float at its end is then converted. */
const LONGEST_CHAIN = 32;
/** The bits of 1.5 * 2^52. Around it, the bits of a float count up as the whole numbers do. */
const BIAS: i64 = 0x4338 << 48;

@unmanaged
@final
class Consumer {
  instr: Instr;
  earlier: Consumer;
}

let consumers = changetype<Consumer>(0);
let integers = changetype<Column<Reg, Reg>>(0);

export function resetWholes(): void {
  consumers = changetype<Consumer>(0);
}

/** Only for Wasm. The instruction stays for now, since a branch on it shows something about the float. */
export function noteIfWhole(instr: Instr): void {
  const operation = instr.opcode.computes;
  const type = instr.opcode.numberType;
  const input = instr.start.next;
  const isTruncation = operation >= Computes.TruncateF32Signed && operation <= Computes.SaturateF64Unsigned;
  if (!(isTruncation || givesTruth(operation)) || inputTypeOf(operation, type) != NumberType.F64) return;
  const fact = factOf(input, NumberType.F64);
  if (!fact.isWhole) return;
  if (isTruncation) {
    const isUnsigned = (operation - Computes.TruncateF32Signed) & 1;
    const most = i64(u64.MAX_VALUE >> max(65 - widthOf(type) - isUnsigned, 1));
    const least = isUnsigned ? 0 : ~most;
    if (fact.leastSigned < least || fact.mostSigned > most) return;
  } else if (!factOf(input.next, NumberType.F64).isWhole) {
    return;
  }
  const consumer = scratch.make<Consumer>();
  consumer.instr = instr;
  consumer.earlier = consumers;
  consumers = consumer;
}

export function useIntegers(): void {
  if (consumers) integers = scratch.zeroed<Reg, Reg>(regs.count);
  for (; consumers; consumers = consumers.earlier) {
    const instr = consumers.instr;
    const operation = instr.opcode.computes;
    let result = integerOf(instr.start.next.reg, LONGEST_CHAIN);
    const other = givesTruth(operation) ? integerOf(instr.start.plus(2).reg, LONGEST_CHAIN) : NO_REG;
    constructAt(instr.block, instr, instr);
    if (other) result = compute(operation, NumberType.I64, result, other);
    else if (instr.opcode.numberType == NumberType.I32) result = compute(Computes.Wrap, NumberType.I32, result, NO_REG);
    noteFolded(instr, giveWay(instr, result));
  }
}

/** Whatever reaches a whole sum, product or phi is whole too, so the integer is wrong only on edges that are never taken. */
function integerOf(reg: Reg, stepsLeft: i32): Reg {
  const def = regs.def[reg];
  const operation = def.opcode.computes;
  if (regs.def[integers[reg]]) return integers[reg];
  if (def.is(Trait.Terminator)) return constantReg(NumberType.I64, 0);
  if (def.is(Trait.Phi) && stepsLeft) {
    const phi = emitClone(def, def.block, def);
    regs.regClass[(integers[reg] = phi.result)] = id<RegClass>(NumberType.I64);
    for (let op = phi.start.next; op != phi.end; op = op.plus(2)) redirectUse(op, integerOf(op.reg, stepsLeft - 1));
    return phi.result;
  }
  const isArithmetic = stepsLeft && operation >= Computes.Add && operation <= Computes.Multiply;
  const a = isArithmetic ? integerOf(def.start.next.reg, stepsLeft - 1) : NO_REG;
  const b = isArithmetic ? integerOf(def.start.plus(2).reg, stepsLeft - 1) : NO_REG;
  // The way round a loop may have led here already.
  if (regs.def[integers[reg]]) return integers[reg];
  constructAt(def.block, def.is(Trait.Phi) ? firstOrdinary(def.block) : instrs.next[def], def);
  const integer = isArithmetic ? compute(operation, NumberType.I64, a, b) : converted(reg);
  integers[reg] = integer;
  return integer;
}

/** A truncation could trap, and the module may not have those that saturate. */
function converted(reg: Reg): Reg {
  const def = regs.def[reg];
  const widening = def.opcode.computes - Computes.ConvertI32Signed;
  if (u32(widening) < 2) return compute(Computes.WidenSigned + widening, NumberType.I64, def.start.next.reg, NO_REG);
  const biased = compute(Computes.Add, NumberType.F64, reg, constantReg(NumberType.F64, BIAS));
  const bits = compute(Computes.Reinterpret, NumberType.I64, biased, NO_REG);
  return compute(Computes.Subtract, NumberType.I64, bits, constantReg(NumberType.I64, BIAS));
}
