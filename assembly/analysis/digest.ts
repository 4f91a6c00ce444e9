// The hash under which an instruction is filed. Reading a function ends by making these, while its operands are
// in the cache, so that the sweep reads one word for most instructions. A digest that is out of date can only hide a match.
import { Mark, OperandBit, Trait } from "../abi/ir";
import { Computes } from "../abi/computes";
import { hashOfAddress } from "./alias";
import { hashOf, hashOfPhi, soleInput } from "./expression";
import { isInvariantRegister, writesRegister } from "./registers";
import { Digest, Instr, instrs, operands, regs } from "../ir/tables";
import { id } from "../store/column";
import { isOrdinaryLoad, isPlainStore, isPureExpression, isSubRegisterCopy, mayBeBypassed } from "./candidates";

/** Makes those that are unknown. What the sweep has more to do for than to file it stays so. */
export function makeDigests(): void {
  for (let index: u32 = 1; index < instrs.count; index++) {
    const instr = id<Instr>(index);
    if (!instr.block || instrs.digest[instr] != u32(Digest.Unknown)) continue;
    outdateUsers(instr);
    if (instr.is(Trait.Copy) ? mayBeBypassed(instr) : instr.is(Trait.Phi) && changetype<u32>(soleInput(instr)) != 0)
      continue;
    instrs.digest[instr] = digestOf(instr);
  }
}

export function currentDigest(instr: Instr): u32 {
  if (instrs.digest[instr] == u32(Digest.Unknown)) instrs.digest[instr] = digestOf(instr);
  return instrs.digest[instr];
}

export function digestOf(instr: Instr): u32 {
  let hash: u32;
  if (isFiledByAddress(instr)) hash = hashOfAddress(instr);
  else if (instr.is(Trait.Phi)) hash = hashOfPhi(instr);
  else if (!isPureExpression(instr) && !isOrdinaryLoad(instr) && !isSubRegisterCopy(instr)) return Digest.Ignored;
  else if (instr.is(Trait.Physical) && onlyUpdatesRegister(instr)) return Digest.Ignored;
  else hash = hashOf(instr);
  return hash | Digest.Hashed;
}

/** An address is followed through copies and additions, so a change to one of those changes its users' digests. */
export function outdateUsers(instr: Instr): void {
  if (!(instrs.marks[instr] & Mark.Changed) || !(instr.is(Trait.Copy) || instr.opcode.computes != Computes.Unknown))
    return;
  for (let use = regs.firstUse[instr.result]; use; use = operands.nextUse[use]) {
    const user = operands.user[use];
    if (user.is(Trait.Loads | Trait.Stores)) instrs.digest[user] = Digest.Unknown;
  }
}

/** A store, and the loads that may read it back, are filed together. */
function isFiledByAddress(instr: Instr): bool {
  return isPlainStore(instr) || (isOrdinaryLoad(instr) && changetype<usize>(instr.opcode.readsBack) != 0);
}

/** Such as the steps of the stack pointer around every call, which look alike and never merge. */
function onlyUpdatesRegister(instr: Instr): bool {
  if (instr.result) return false;
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (!op.isPhysical || op.has(OperandBit.Def) || isInvariantRegister(op.physical)) continue;
    if (writesRegister(instr, op.physical)) return true;
  }
  return false;
}
