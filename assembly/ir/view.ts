// Shows the host where the columns of the open function are.
import { View } from "../abi/ir";
import { Column } from "../store/column";
import { accesses, blocks, derived, edges, fn, instrs, liveIns, operands, regs, wides } from "./tables";

const views = changetype<Column<View, usize>>(memory.data(View.Count * sizeof<usize>()));

/** The address of a list of the function's columns, indexed by `View`. It holds until the function changes. */
export function viewColumns(): usize {
  views[View.InstrOpcode] = changetype<usize>(instrs.opcode);
  views[View.InstrMarks] = changetype<usize>(instrs.marks);
  views[View.InstrOperands] = changetype<usize>(instrs.operands);
  views[View.InstrOperandsEnd] = changetype<usize>(instrs.operandsEnd);
  views[View.InstrBlock] = changetype<usize>(instrs.block);
  views[View.InstrNext] = changetype<usize>(instrs.next);
  views[View.InstrSurvivor] = changetype<usize>(instrs.previous);
  views[View.DerivedOrigin] = changetype<usize>(derived.origin);
  views[View.InstrAccess] = changetype<usize>(instrs.access);
  views[View.OperandInfo] = changetype<usize>(operands.info);
  views[View.OperandValue] = changetype<usize>(operands.value);
  views[View.RegClass] = changetype<usize>(regs.regClass);
  views[View.RegDef] = changetype<usize>(regs.def);
  views[View.BlockFirst] = changetype<usize>(blocks.first);
  views[View.BlockNext] = changetype<usize>(blocks.next);
  views[View.BlockFirstOut] = changetype<usize>(blocks.firstOut);
  views[View.BlockLiveIn] = changetype<usize>(blocks.liveIn);
  views[View.EdgeTo] = changetype<usize>(edges.to);
  views[View.EdgeNextOut] = changetype<usize>(edges.nextOut);
  views[View.EdgeWeight] = changetype<usize>(edges.weight);
  views[View.LiveInRegister] = changetype<usize>(liveIns.register);
  views[View.LiveInNext] = changetype<usize>(liveIns.next);
  views[View.AccessTag] = changetype<usize>(accesses.tag);
  views[View.AccessNext] = changetype<usize>(accesses.next);
  views[View.WideLow] = changetype<usize>(wides.low);
  views[View.WideHigh] = changetype<usize>(wides.high);
  views[View.Entry] = changetype<usize>(fn.entry);
  views[View.LastBuilt] = fn.lastBuilt;
  return changetype<usize>(views);
}
