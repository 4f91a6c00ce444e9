// The hash under which an instruction is filed. Reading a function ends by making these, while its operands are
// in the cache, so that the sweep reads one word for most instructions. A digest that is out of date can only hide a match.
import { Trait } from "../../abi/ir";
import { Computes } from "../../abi/computes";
import { AddressByte } from "../../abi/target";
import { hashOfAddress } from "../../analysis/alias";
import { hashOf } from "../../analysis/expression";
import { Digest, Instr, instrs, regs } from "../../ir/tables";
import { id } from "../../store/column";
import { byteOf } from "../../target/target";
import { isOrdinaryLoad, isPlainStore, isPureExpression, isSubRegisterCopy } from "./candidates";
import { hashOfPhi, soleInput } from "./phis";

export function makeDigests(): void {
  for (let index: u32 = 1; index < instrs.count; index++) makeDigest(id<Instr>(index));
}

function makeDigest(instr: Instr): void {
  if (instr.is(Trait.CopyLike)) {
    if (instr.is(Trait.Physical)) instrs.digest[instr] = Digest.Ignored;
  } else if (instr.is(Trait.Phi) ? !soleInput(instr) : !isFiledByAddress(instr) || hasOwnBase(instr)) {
    instrs.digest[instr] = digestOf(instr);
  }
}

export function digestOf(instr: Instr): u32 {
  let hash: u32;
  if (isFiledByAddress(instr)) hash = hashOfAddress(instr);
  else if (isPureExpression(instr) || isOrdinaryLoad(instr) || isSubRegisterCopy(instr)) hash = hashOf(instr);
  else if (instr.is(Trait.Phi)) hash = hashOfPhi(instr);
  else return Digest.Ignored;
  return hash | Digest.Hashed;
}

/** A store, and the loads that may read it back, are filed together. */
function isFiledByAddress(instr: Instr): bool {
  return isPlainStore(instr) || (isOrdinaryLoad(instr) && changetype<usize>(instr.opcode.readsBack) != 0);
}

/** Otherwise the address is followed into other instructions, which may change before the sweep. */
function hasOwnBase(access: Instr): bool {
  const base = access.input(byteOf(access.opcode.address, AddressByte.Base));
  if (!base || !base.readsVirtual) return true;
  const def = regs.def[base.reg];
  if (def.is(Trait.Copy)) return def.is(Trait.Physical);
  return def.opcode.computes == Computes.Unknown;
}
