// Phis that are not needed: one whose inputs are all the same value, and one that repeats another of its block.
import { OperandBit, Trait } from "../../abi/ir";
import { Counter } from "../../abi/passes";
import { areSameOperand, wordOf } from "../../analysis/expression";
import { canStandFor, removeFor, replaceReg } from "../../ir/edit";
import { Block, blocks, Instr, instrs, NO_REG, Operand, Reg, regs } from "../../ir/tables";
import { indexOf } from "../../store/column";
import { HashChains, mix } from "../../store/hash";
import { count } from "../settings";

/** `seen` may hold the phis of other blocks too. */
export function removeRedundantPhis(block: Block, seen: HashChains<Instr>): void {
  for (let phi = blocks.first[block]; phi.is(Trait.Phi); phi = instrs.next[phi]) {
    let same = soleInput(phi);
    if (!same || !canStandFor(same, phi.result)) same = findTwin(phi, seen);
    if (!same) continue;
    const survivor = regs.def[same];
    replaceReg(phi.result, same);
    removeFor(phi, survivor);
    count(Counter.PhisRemoved);
  }
}

/** The one value, other than its own, that a phi can have. */
function soleInput(phi: Instr): Reg {
  let sole = NO_REG;
  for (let op = phi.start.next; op != phi.end; op = op.plus(2)) {
    if (op.detail || op.has(OperandBit.Undef) || (sole && op.reg != sole && op.reg != phi.result)) return NO_REG;
    if (op.reg != phi.result) sole = op.reg;
  }
  // A result of a terminator exists only on the edges that leave it.
  return sole && sole.block != phi.block && !regs.def[sole].is(Trait.Terminator) ? sole : NO_REG;
}

function findTwin(phi: Instr, seen: HashChains<Instr>): Reg {
  let hash = mix(0, indexOf(phi.block));
  for (let op = phi.start.next; op != phi.end; op = op.plus(2)) hash = mix(hash, op.reg == phi.result ? 0 : wordOf(op));
  for (let other = seen.first(hash); other; other = seen.next(other)) {
    if (
      other.is(Trait.Phi) &&
      other.block == phi.block &&
      areTwins(phi, other) &&
      canStandFor(other.result, phi.result)
    )
      return other.result;
  }
  seen.add(hash, phi);
  return NO_REG;
}

function areTwins(a: Instr, b: Instr): bool {
  if (a.operandCount != b.operandCount) return false;
  for (let x = a.start.next, y = b.start.next; x != a.end; x = x.next, y = y.next) {
    if (!areSameOperand(x, y) && !(keeps(a, x) && keeps(b, y))) return false;
  }
  return true;
}

function keeps(phi: Instr, input: Operand): bool {
  return input.readsVirtual && !input.detail && input.reg == phi.result;
}
