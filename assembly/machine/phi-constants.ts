// Gives phis registers only. Each constant input becomes a copy at the end of its predecessor, which all the phis
// that take that constant from that block share. No edge is split: on the block's other paths the copy is harmless.
import { ConstantWord } from "../abi/constants";
import { OperandKind, Trait } from "../abi/ir";
import { Remark } from "../abi/remarks";
import { Counter } from "../generated/passes";
import { addCopyOf, addDef, addReg, beginInstr } from "../ir/build";
import { bottomOf } from "../ir/cfg";
import { emit, makeRegister } from "../ir/edit";
import { Block, blocks, fn, Instr, instrs, NO_INSTR, Operand, operands, regs } from "../ir/tables";
import { scratch } from "../store/arena";
import { id, indexOf } from "../store/column";
import { HashChains, mix } from "../store/hash";
import { constantWord, describesConstants } from "../target/immediates";
import { Opcode, RegClass } from "../target/target";
import { remark } from "../transform/remarks";
import { counters } from "../transform/settings";

export function run(): void {
  if (!describesConstants()) return;
  let count: u32 = 0;
  for (let block = fn.entry; block; block = blocks.next[block]) {
    for (let phi = blocks.first[block]; phi.is(Trait.Phi); phi = instrs.next[phi]) {
      for (let op = phi.start.next; op != phi.end; op = op.plus(2)) count += u32(needsCopy(op));
    }
  }
  if (!count) return;
  const copies = HashChains.create<Instr>(scratch, instrs.count + count, count);
  const bottoms = scratch.column<Block, Instr>(blocks.count);
  for (let block = fn.entry; block; block = blocks.next[block]) bottoms[block] = bottomOf(block);
  const opcode = id<Opcode>(constantWord(ConstantWord.Build));
  for (let block = fn.entry; block; block = blocks.next[block]) {
    for (let phi = blocks.first[block]; phi.is(Trait.Phi); phi = instrs.next[phi]) {
      const regClass = regs.regClass[phi.result];
      for (let op = phi.start.next; op != phi.end; op = op.plus(2)) {
        if (!needsCopy(op)) continue;
        const from = op.next.block;
        const hash = mix(mix(mix(0, indexOf(from)), operands.info[op]), operands.value[op]);
        let copy = copies.first(hash);
        while (copy && !isCopyOf(copy, op, regClass)) copy = copies.next(copy);
        if (!copy) {
          beginInstr();
          addDef(addReg(regClass));
          addCopyOf(op);
          copies.add(hash, (copy = emit(opcode, NO_INSTR, from, bottoms[from])));
          counters[Counter.Copies] += 1;
        }
        makeRegister(phi, op, copy.result);
        counters[Counter.Inputs] += 1;
        remark(Remark.PhiConstant, phi, copy);
      }
    }
  }
}

/** A block whose terminator is also a label has no place for a copy. */
function needsCopy(op: Operand): bool {
  if (!op.isInteger && op.kind != OperandKind.Symbol) return false;
  const last = blocks.last[op.next.block];
  return !(last.is(Trait.Label) && last.is(Trait.Terminator));
}

function isCopyOf(copy: Instr, op: Operand, regClass: RegClass): bool {
  const source = copy.start.next;
  return (
    copy.block == op.next.block &&
    regs.regClass[copy.result] == regClass &&
    operands.info[source] == operands.info[op] &&
    operands.value[source] == operands.value[op]
  );
}
