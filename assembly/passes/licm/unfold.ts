// Splitting an instruction that loads a constant and computes with it, so that the load alone can leave a loop.
import { Mark, Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { AddressByte, Hint, UnfoldWord } from "../../abi/target";
import { Loop } from "../../analysis/loops";
import { Counter } from "../../generated/passes";
import { addCopyOf, addDef, addOperand, addReg, addUse, beginInstr, endInstr, shareAccesses } from "../../ir/build";
import { discard, replaceOperands } from "../../ir/edit";
import { insertBefore } from "../../ir/layout";
import { accesses, Instr, instrs, NO_ACCESS, NO_INSTR, Operand, operands } from "../../ir/tables";
import { id } from "../../store/column";
import { byteOf, Opcode, RegClass } from "../../target/target";
import { remark } from "../../transform/remarks";
import { count } from "../../transform/settings";

/**
 * Puts the load that `instr` contains just before it, on trial, or returns none if there is no such load with
 * an invariant address. `instr` is not changed until `finishUnfolding`; `cancelUnfolding` takes the load away.
 */
export function beginUnfolding(instr: Instr, loop: Loop): Instr {
  const entry = instr.opcode.unfold;
  if (!entry || !instr.is(Trait.ConstantLoad) || instr.opcode.hints(Hint.PlainLoad)) return NO_INSTR;
  if (instr.is(Trait.Call | Trait.Terminator | Trait.Pinned | Trait.SideEffects | Trait.NoMerge)) return NO_INSTR;
  // A wider load than the original could run off the end of the constant.
  if (accesses.size[instrs.access[instr]] != entry[UnfoldWord.Size]) return NO_INSTR;
  const start = addressOf(instr);
  const end = start.plus(instr.opcode.addressLength);
  if (!start || changetype<u32>(end) > changetype<u32>(instr.end)) return NO_INSTR;
  for (let op = start; op != end; op = op.next) if (op.readsVirtual && loop.contains(op.reg.block)) return NO_INSTR;

  const opcode = id<Opcode>(entry[UnfoldWord.Load]);
  beginInstr();
  addDef(addReg(id<RegClass>(entry[UnfoldWord.Class])));
  for (let op = start; op != end; op = op.next) addCopyOf(op);
  shareAccesses(instr);
  const load = endInstr(opcode, opcode.traits, Mark.Changed);
  load.origin = instr.origin;
  insertBefore(load, instr.block, instr);
  return load;
}

export function cancelUnfolding(load: Instr): void {
  discard(load);
}

export function finishUnfolding(instr: Instr, load: Instr): void {
  const opcode = id<Opcode>(instr.opcode.unfold[UnfoldWord.RegisterForm]);
  const address = addressOf(instr);
  beginInstr();
  for (let op = instr.start; op != instr.end; op = op.plus(op == address ? instr.opcode.addressLength : 1)) {
    if (op == address) addUse(load.result);
    else addOperand(operands.info[op], operands.value[op]);
  }
  replaceOperands(instr);
  instrs.opcode[instr] = opcode;
  instrs.traits[instr] =
    (instrs.traits[instr] & ~(Trait.Loads | Trait.ConstantLoad | Trait.Commutes)) | (opcode.traits & Trait.Commutes);
  instrs.access[instr] = NO_ACCESS;
  count(Counter.Unfolded);
  remark(Remark.Unfolded, instr);
}

function addressOf(instr: Instr): Operand {
  return instr.input(byteOf(instr.opcode.address, AddressByte.Base));
}
