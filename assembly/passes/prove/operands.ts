// Uses that can skip an operation, by what is known where they are and not where it is. Only for Wasm.
import { Computes, NumberType } from "../../abi/computes";
import { OperandKind } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { constantOf } from "../../analysis/constants";
import { factOf } from "../../analysis/facts";
import { Counter } from "../../generated/passes";
import { noteEdit } from "../../ir/edit";
import { Instr, operands, regs } from "../../ir/tables";
import { redirectUse } from "../../ir/uses";
import { remark } from "../../transform/remarks";
import { count } from "../../transform/settings";

/** An overflow check compares a sum with its lower half, extended. Below the check, the sum itself serves. */
export function skipCheckedExtensions(instr: Instr): void {
  for (let op = instr.start.next; op != instr.end; op = op.next) {
    let def = regs.def[op.reg];
    if (def.opcode.computes == Computes.WidenSigned) def = regs.def[def.start.next.reg];
    else if (def.opcode.computes != Computes.Extend32Signed) continue;
    if (def != regs.def[op.reg] && def.opcode.computes != Computes.Wrap) continue;
    const wide = factOf(def.start.next, NumberType.I64);
    if (wide.leastSigned < i32.MIN_VALUE || wide.mostSigned > i32.MAX_VALUE) continue;
    redirectUse(op, def.start.next.reg);
    noteEdit();
  }
}

/** The sum of an address and its offset does not wrap, so it can take over an addition that cannot either. */
export function growOffset(access: Instr): void {
  const base = access.firstInput;
  if (access.opcode.addressLength != 2 || !base.readsVirtual || base.next.kind != OperandKind.Immediate) return;
  const sum = regs.def[base.reg];
  if (sum.opcode.computes != Computes.Add || sum.opcode.numberType != NumberType.I32) return;
  const constant = constantOf(sum.start.plus(2), NumberType.I32);
  if (!constant) return;
  const step = u64(u32(constant.integer));
  const offset = step + operands.value[base.next];
  if (offset > u64(i32.MAX_VALUE) || factOf(sum.start.next, NumberType.I32).most(0) + step > u32.MAX_VALUE) return;
  operands.value[base.next] = u32(offset);
  redirectUse(base, sum.start.next.reg);
  noteEdit();
  count(Counter.Offsets);
  remark(Remark.Folded, access);
}
