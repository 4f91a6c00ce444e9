// Register classes. The engine does not know which class each operand of an opcode needs, so it holds passes to
// a stricter rule: an operand's class may only narrow.
import { OperandKind, Trait } from "../abi/ir";
import { Field } from "../abi/target";
import { Rule } from "../abi/verify";
import { blocks, fn, instrs, Operand, operands, regs } from "../ir/tables";
import { Arena } from "../store/arena";
import { Column, indexOf } from "../store/column";
import { RegClass, target } from "../target/target";
import { rejectOperand } from "./reject";

/** These take any class, or change which operand is where. */
const UNCONSTRAINED: u32 = Trait.Copy | Trait.Phi | Trait.Debug | Trait.Commutes;

const remembered = changetype<Arena>(memory.data(offsetof<Arena>()));
let classBefore = changetype<Column<Operand, RegClass>>(0);
let rememberedCount: u32 = 0;

export function forgetClasses(): void {
  if (rememberedCount) remembered.reset();
  rememberedCount = 0;
}

/** Compares with the previous check of this run, if there was one. */
export function checkClasses(): void {
  if (!rememberedCount) {
    classBefore = remembered.zeroed<Operand, RegClass>(operands.count);
    rememberedCount = operands.count;
  }
  for (let block = fn.entry; block; block = blocks.next[block]) {
    for (let instr = blocks.first[block]; instr; instr = instrs.next[instr]) {
      for (let op = instr.start; op != instr.end; op = op.next) {
        if (op.kind != OperandKind.Virtual) continue;
        const now = regs.regClass[op.reg];
        if (!indexOf(now) || !(now.isDescribed || target(Field.IsWasm))) rejectOperand(Rule.HasClass, instr, op);
        if (indexOf(op) >= rememberedCount || instr.is(UNCONSTRAINED)) continue;
        const before = classBefore[op];
        if (before && now.commonSubclass(before) != now) rejectOperand(Rule.ClassOnlyNarrows, instr, op);
        classBefore[op] = now;
      }
    }
  }
}
