// A stack pointer in memory becomes phis and additions of constants. Where pushes and pops balance on every path, each
// of those phis is one value plus a constant, and the stack's slots then have addresses that do not vary.
//
//   sp = phi(start, (sp + 8) - 8); store [sp + 4]      =>      store [start + 4]
import { Computes } from "../../abi/computes";
import { Trait } from "../../abi/ir";
import { constantOf } from "../../analysis/constants";
import { isFloat, normalized } from "../../analysis/evaluate";
import { firstOrdinary } from "../../ir/layout";
import { Instr, NO_INSTR, NO_REG, operands, Reg, regs } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column, id, indexOf } from "../../store/column";
import { spend } from "../../transform/budget";
import { compute, constantReg, constructAt, giveWay } from "../../transform/construct";
import { typeOf } from "../../transform/subwords";

/** A phi that is assumed to be `offset` more than the first of its web. */
@unmanaged
@final
class Member {
  offset: i64;
  phi: Instr;
  web: Member;
  next: Member;
}

/** How many uses of a value are looked at, and how many sums are followed, to see whether it is an address. */
const MOST_USES = 8;
const MOST_SUMS: u32 = 2;

let members = changetype<Column<Reg, Member>>(0);

export function isUsedAsAddress(reg: Reg, depth: u32): bool {
  let left = MOST_USES;
  for (let use = regs.firstUse[reg]; use && left--; use = operands.nextUse[use]) {
    const user = operands.user[use];
    if (user.opcode.address && use == user.input(0)) return true;
    if (depth < MOST_SUMS && addendOf(user) && isUsedAsAddress(user.result, depth + 1)) return true;
  }
  return false;
}

/** The constant that the instruction adds to its first input, or 0. */
function addendOf(instr: Instr): i64 {
  const type = instr.opcode.numberType;
  if (instr.opcode.computes != Computes.Add || isFloat(type)) return 0;
  const constant = constantOf(instr.start.plus(2), type);
  return constant ? constant.integer : 0;
}

/** Among the registers from `first` on. Returns whether any phi went. */
export function removeBalancedPhis(first: u32): bool {
  const end = regs.count;
  members = scratch.zeroed<Reg, Member>(end);
  let hasChanged = false;
  for (let index = first; index < end; index++) {
    const phi = regs.def[id<Reg>(index)];
    if (phi.is(Trait.Phi) && !members[phi.result] && typeOf(phi.result) && tryWeb(phi, first, end)) hasChanged = true;
  }
  return hasChanged;
}

function addMember(phi: Instr, offset: i64, after: Member): Member {
  const member = (members[phi.result] = scratch.make<Member>());
  member.phi = phi;
  member.offset = offset;
  member.web = after ? after.web : member;
  if (!after) return member;
  member.next = after.next;
  return (after.next = member);
}

/** Follows the phis that this one's value comes from. All must lead to one source, with offsets that agree. */
function tryWeb(phi: Instr, first: u32, end: u32): bool {
  const type = typeOf(phi.result);
  const web = addMember(phi, 0, changetype<Member>(0));
  let source = NO_REG;
  let sourceOffset: i64 = 0;
  for (let member = web; member; member = member.next) {
    for (let op = member.phi.start.next; op != member.phi.end; op = op.plus(2)) {
      let reg = op.reg;
      let offset = member.offset;
      for (; addendOf(regs.def[reg]); reg = regs.def[reg].start.next.reg) {
        if (!spend(1)) return false;
        offset = normalized(offset - addendOf(regs.def[reg]), type);
      }
      if (indexOf(reg) - first < end - first && regs.def[reg].is(Trait.Phi)) {
        const other = members[reg] ? members[reg] : addMember(regs.def[reg], offset, member);
        if (other.web != web || other.offset != offset) return false;
      } else if (source && (reg != source || offset != sourceOffset)) {
        return false;
      } else {
        source = reg;
        sourceOffset = offset;
      }
    }
  }
  for (let member = web; member && source; member = member.next) {
    const distance = normalized(member.offset - sourceOffset, type);
    constructAt(member.phi.block, firstOrdinary(member.phi.block), NO_INSTR);
    giveWay(member.phi, distance ? compute(Computes.Add, type, source, constantReg(type, distance)) : source);
  }
  return source != NO_REG;
}
