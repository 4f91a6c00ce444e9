// After a loop has been copied, a use beyond it may get its value from the loop or from the copy. The two can first
// meet only at the gates: the blocks outside the loop whose immediate dominator was inside it. A use takes its
// value from a phi at the gate that dominates it, and that phi from the loop, the copy or other gates.
import { OperandBit, Trait } from "../abi/ir";
import { Field } from "../abi/target";
import { dominators, isReachable } from "../analysis/dominators";
import { loops } from "../analysis/loops";
import { addBlockOperand, addDef, addReg, addUse, beginInstr } from "../ir/build";
import { clearKills, emit } from "../ir/edit";
import { Block, blocks, edges, instrs, NO_REG, operands, Reg, regs } from "../ir/tables";
import { redirectUse, undefineUse } from "../ir/uses";
import { scratch } from "../store/arena";
import { Column, id } from "../store/column";
import { Opcode, target } from "../target/target";
import { copies } from "./loop-copy";
import { isIn, isNew } from "./loop-shape";

@unmanaged
class Gates {
  count: u32;
  /** In the order of the dominator tree. */
  block: Column<u32, Block>;
  /** The phi of the value at hand, or none. */
  phi: Column<u32, Reg>;
  /** The gates that have such a phi. */
  used: Column<u32, u32>;
  usedCount: u32;
}

const gates = changetype<Gates>(memory.data(offsetof<Gates>()));

export function prepareGates(): void {
  gates.block = scratch.column<u32, Block>(dominators.count);
  gates.phi = scratch.zeroed<u32, Reg>(dominators.count);
  gates.used = scratch.column<u32, u32>(dominators.count);
}

/** For the loop that was copied last. */
export function joinValues(): void {
  const loop = copies.loop;
  gates.count = 0;
  for (let at = dominators.start[loop.header], end = at + dominators.size[loop.header]; at < end;) {
    const block = dominators.preorder[at];
    if (!loop.contains(block)) gates.block[gates.count++] = block;
    at += loop.contains(block) ? 1 : dominators.size[block];
  }
  for (let at = loop.start; at < loop.end; at++) {
    for (let instr = blocks.first[loops.order[at]]; instr; instr = instrs.next[instr]) {
      for (let op = instr.start; op != instr.end; op = op.next) if (op.definesVirtual) joinValue(op.reg);
    }
  }
}

function joinValue(reg: Reg): void {
  gates.usedCount = 0;
  for (let use = regs.firstUse[reg], next = use; use; use = next) {
    next = operands.nextUse[use];
    const user = operands.user[use];
    const block = user.is(Trait.Phi) ? use.next.block : user.block;
    if (isNew(block) || isIn(copies.loop, block) || !isReachable(block) || use.has(OperandBit.Undef)) continue;
    if (user.is(Trait.Debug)) undefineUse(use);
    else redirectUse(use, valueAtEnd(reg, block));
  }
  for (let at: u32 = 0; at < gates.usedCount; at++) emitPhi(reg, gates.used[at]);
  for (let at: u32 = 0; at < gates.usedCount; at++) gates.phi[gates.used[at]] = NO_REG;
  if (gates.usedCount) clearKills(reg);
}

function valueAtEnd(reg: Reg, block: Block): Reg {
  if (isNew(block)) return copies.ofReg[reg];
  if (isIn(copies.loop, block) || !isReachable(block)) return reg;
  let gate: u32 = 0;
  for (let end = gates.count; end - gate > 1;) {
    const middle = (gate + end) >> 1;
    if (dominators.start[gates.block[middle]] <= dominators.start[block]) gate = middle;
    else end = middle;
  }
  if (!gates.phi[gate]) gates.phi[(gates.used[gates.usedCount++] = gate)] = addReg(regs.regClass[reg]);
  return gates.phi[gate];
}

function emitPhi(reg: Reg, gate: u32): void {
  const block = gates.block[gate];
  beginInstr();
  addDef(gates.phi[gate]);
  for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) {
    addUse(valueAtEnd(reg, edges.from[edge]));
    addBlockOperand(edges.from[edge]);
  }
  emit(id<Opcode>(target(Field.PhiOpcode)), regs.def[reg], block, blocks.first[block]);
}
