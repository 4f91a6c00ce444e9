// Where code leaves a loop, a value that is boxed only to be stored is stored as its two halves.
//
//   i64.store [p], tag << 32 | extend(x)      =>      i32.store [p + 4], tag; i32.store [p], x
//
// The loop then keeps no box, and no register for a 64-bit tag. V8 also spills a value that nothing needs in a register,
// and a store is such a need. Elsewhere the store stays whole, since a wide load soon after two narrow stores is slow.
// Invariant: the upper half goes first, so it traps exactly when the whole would have, and with nothing written.
// Cost: linear.
import { Computes, NumberType } from "../../abi/computes";
import { Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { constantOf } from "../../analysis/constants";
import { dominators } from "../../analysis/dominators";
import { hasLoops, loops, needLoops } from "../../analysis/loops";
import { Op } from "../../generated/opcodes";
import { Counter } from "../../generated/passes";
import { addUse, beginInstr } from "../../ir/build";
import { emitLike, remove } from "../../ir/edit";
import { Block, blocks, fn, Instr, instrs, NO_REG, Operand, Reg, regs } from "../../ir/tables";
import { id, indexOf } from "../../store/column";
import { Opcode } from "../../target/target";
import { beginConstructing, constantReg } from "../../transform/construct";
import { remark } from "../../transform/remarks";
import { count } from "../../transform/settings";
import { addAddressOfHalf, canReachHalves, HALF_BYTES, valueOf } from "../../transform/subwords";

/** An exit's stores lie in its first few blocks, behind the guards of other stores. */
const MOST_BLOCKS_AFTER_LOOP = 4;

export function run(): void {
  if (!(fn.traits & Trait.Stores)) return;
  needLoops();
  if (!hasLoops()) return;
  beginConstructing();
  for (let at: u32 = 0; at < dominators.count; at++) {
    const block = dominators.preorder[at];
    if (!(blocks.traits[block] & Trait.Stores) || !followsLoop(block)) continue;
    for (let instr = blocks.first[block]; instr; instr = instrs.next[instr]) {
      if (indexOf(instr.opcode) == Op.I64Store && canReachHalves(instr)) tryToSplit(instr);
    }
  }
}

function followsLoop(block: Block): bool {
  for (let above = block, left = MOST_BLOCKS_AFTER_LOOP; above && left; left--) {
    above = dominators.parent[above];
    if (loops.innermost[above] && !loops.innermost[above].contains(block)) return true;
  }
  return false;
}

function tryToSplit(store: Instr): void {
  const box = regs.def[valueOf(store).reg];
  if (box.opcode.computes != Computes.Or) return;
  const first = box.start.next;
  const lower = extended(first) ? extended(first) : extended(first.next);
  const upper = lower ? upperHalfOf(extended(first) ? first.next : first) : NO_REG;
  if (!upper) return;
  storeHalf(store, HALF_BYTES, upper);
  storeHalf(store, 0, lower);
  remark(Remark.Halved, store);
  count(Counter.Stores);
  remove(store);
}

/** The i32 that the operand is the unsigned extension of, or none. */
function extended(op: Operand): Reg {
  const def = regs.def[op.reg];
  return def.opcode.computes == Computes.WidenUnsigned ? def.start.next.reg : NO_REG;
}

/** None unless the operand's lower half is 0. */
function upperHalfOf(op: Operand): Reg {
  const constant = constantOf(op, NumberType.I64);
  if (constant) return i32(constant.integer) ? NO_REG : constantReg(NumberType.I32, constant.integer >> 32);
  const shift = regs.def[op.reg];
  if (shift.opcode.computes != Computes.ShiftLeft) return NO_REG;
  const amount = constantOf(shift.start.plus(2), NumberType.I64);
  return amount && amount.integer == 8 * HALF_BYTES ? extended(shift.start.next) : NO_REG;
}

function storeHalf(store: Instr, start: u32, value: Reg): void {
  beginInstr();
  addAddressOfHalf(store, start);
  addUse(value);
  emitLike(store, id<Opcode>(Op.I32Store), instrs.traits[store], store.block, store);
}
