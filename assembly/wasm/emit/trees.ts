// The instructions of one block as expression trees. Walking backwards, an input is computed right where it is
// wanted if this is its only use, and doing so keeps all calls and traps in their order. Otherwise it
// goes through a local. A constant is written out again at each use.
import { Trait } from "../../abi/ir";
import { Block, blocks, Instr, instrs, operands, Reg, regs } from "../../ir/tables";
import { temporary } from "../../store/arena";
import { Column, indexOf } from "../../store/column";
import { noteRead } from "./nesting";
import { isConstant, isSequence } from "./operation";
import { prepend, Step, steps } from "./steps";
import { structure } from "./structure";

export const DROP: u32 = 0x1a;
const KEEPS_ORDER: u32 = Trait.Loads | Trait.Stores | Trait.Call | Trait.SideEffects | Trait.MayTrap;

@unmanaged
class Trees {
  block: Block;
  node: u32;
  /** The block's last instruction that keeps its order and has no steps yet, or one after it. */
  ordered: Instr;
  isDone: Column<Instr, bool>;
  wanted: Column<u32, Reg>;
}

const trees = changetype<Trees>(memory.data(offsetof<Trees>()));

export function prepareTrees(): void {
  trees.isDone = temporary.zeroed<Instr, bool>(instrs.count);
  trees.wanted = temporary.column<u32, Reg>(operands.count);
}

export function enterBlock(block: Block): void {
  trees.block = block;
  trees.node = structure.node[block];
  trees.ordered = blocks.last[block];
  trees.isDone[trees.ordered] = true;
}

/** Whether the register's definition can go right ahead of the steps so far. */
export function canComputeHere(reg: Reg): bool {
  const def = regs.def[reg];
  if (regs.useCount[reg] != 1 || def.block != trees.block || def.is(Trait.Phi | Trait.Pinned)) return false;
  if (def.start.reg != reg || (def.operandCount > 1 && def.start.next.definesVirtual)) return false;
  if (!def.is(KEEPS_ORDER)) return true;
  while (trees.isDone[trees.ordered] || !trees.ordered.is(KEEPS_ORDER)) trees.ordered = instrs.previous[trees.ordered];
  return trees.ordered == def;
}

/** Prepends steps that leave the register's value on the stack. */
export function prependValue(reg: Reg): void {
  trees.wanted[0] = reg;
  prependWanted(1);
}

/** Prepends an instruction and the steps that compute its inputs. */
export function prependTree(instr: Instr): void {
  prependWanted(prependOperation(instr, 0));
}

function prependWanted(depth: u32): void {
  while (depth) {
    const reg = trees.wanted[--depth];
    const def = regs.def[reg];
    if (isConstant(def)) {
      prepend(Step.Operate, indexOf(def));
    } else if (canComputeHere(reg)) {
      depth = prependOperation(def, depth);
    } else {
      noteRead(reg, trees.node);
      prepend(Step.Get, indexOf(reg));
    }
  }
}

/** Adds the instruction's inputs to those that are wanted, and returns how many are. */
function prependOperation(instr: Instr, depth: u32): u32 {
  trees.isDone[instr] = true;
  const isTested = isSequence(instr);
  for (let op = instr.start, end = instr.end; op != end; op = op.next) {
    if (!op.readsVirtual) continue;
    if (!isTested) trees.wanted[depth++] = op.reg;
    else if (!isConstant(regs.def[op.reg])) noteRead(op.reg, trees.node);
  }
  prepend(isTested ? Step.OperateInBounds : Step.Operate, indexOf(instr));
  return depth;
}

/** Prepends all of the block that its terminator has not taken. What has no effect and no reader is left out. */
export function prependStatements(): void {
  for (let instr = blocks.last[trees.block]; instr; instr = instrs.previous[instr]) {
    if (trees.isDone[instr] || isConstant(instr) || instr.is(Trait.Pinned)) continue;
    if (instr.is(Trait.Phi)) {
      if (steps.lastNeeded[instr.result]) prepend(Step.Define, indexOf(instr.result));
      continue;
    }
    let isNeeded = instr.is(KEEPS_ORDER);
    const start = instr.start;
    let end = start;
    for (; end != instr.end && end.definesVirtual; end = end.next) if (steps.lastNeeded[end.reg]) isNeeded = true;
    if (!isNeeded) continue;
    for (let op = start; op != end; op = op.next) {
      if (steps.lastNeeded[op.reg]) prepend(Step.Set, indexOf(op.reg));
      else prepend(Step.Byte, DROP);
    }
    prependTree(instr);
  }
}
