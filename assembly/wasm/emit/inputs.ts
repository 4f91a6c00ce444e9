// Puts values on the stack that wait in locals or are constant.
import { Instr, Reg, regs } from "../../ir/tables";
import { makeRoom } from "../output";
import { writeGet } from "./access";
import { isConstant, writeOperation } from "./operation";

export function writeInput(reg: Reg): void {
  makeRoom();
  if (isConstant(regs.def[reg])) writeOperation(regs.def[reg]);
  else writeGet(reg);
}

export function writeInputs(instr: Instr): void {
  for (let operand = instr.start; operand != instr.end; operand = operand.next)
    if (operand.readsVirtual) writeInput(operand.reg);
}
