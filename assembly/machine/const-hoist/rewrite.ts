// Building bases and offsets, and making uses read them.
import { ConstantWord } from "../../abi/constants";
import { OperandKind } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { AddressByte, Packed } from "../../abi/target";
import { Counter } from "../../generated/passes";
import { addDef, addInteger, addReg, addUse, beginInstr } from "../../ir/build";
import { emit, emitClone, makeRegister } from "../../ir/edit";
import { accesses, Block, Instr, instrs, NO_INSTR, NO_OPERAND, Operand, operands, Reg, regs } from "../../ir/tables";
import { redirectUse } from "../../ir/uses";
import { id } from "../../store/column";
import { constantWord, inputsOf, isAddressOffset, rulesOf } from "../../target/immediates";
import { byteOf, Opcode, RegClass } from "../../target/target";
import { remark } from "../../transform/remarks";
import { counters } from "../../transform/settings";
import { Family, Use, UseKind, uses } from "./uses";

/** Whether instruction selection is still to come. It folds an addition into the address that it feeds. */
export function isSelectedLater(): bool {
  return constantWord(ConstantWord.SelectedLater) != 0;
}

export function emitConstant(detail: u32, value: i64, block: Block, site: Instr): Reg {
  beginValue();
  addInteger(detail, value);
  return emit(id<Opcode>(constantWord(ConstantWord.Build)), NO_INSTR, block, site).result;
}

export function emitOffset(use: Use, base: Reg, offset: i64, block: Block, site: Instr): Reg {
  counters[Counter.Offsets] += 1;
  beginValue();
  addUse(base);
  addInteger(use.family == Family.Global ? use.width : use.detail, offset);
  return emit(id<Opcode>(constantWord(ConstantWord.Add)), NO_INSTR, block, site).result;
}

function beginValue(): void {
  beginInstr();
  addDef(addReg(id<RegClass>(constantWord(ConstantWord.Class))));
}

/** Makes a use read `base`, through an addition of its own if `offset` is not 0. */
export function serveAtSite(use: Use, base: Reg, offset: i64): void {
  serve(use, offset ? emitOffset(use, base, offset, use.block, uses.site[use]) : base);
}

/** Makes a use read a register that holds its constant. */
export function serve(use: Use, reg: Reg): void {
  const cast = uses.cast[use];
  uses.isServed[use] = 1;
  if (!cast) return makeRegister(uses.user[use], uses.operand[use], reg);
  // A clone that left the original without users would only take its place.
  const keepsUsers = regs.useCount[cast.result] > uses.repeats[use];
  const reader = keepsUsers ? emitClone(cast, cast.block, instrs.next[cast]) : cast;
  makeRegister(reader, reader.start.next, reg);
  if (keepsUsers) redirectUse(uses.operand[use], reader.result);
}

/** Gives the uses that follow a leader the value that it got. */
export function serveFollowers(): void {
  for (let index: u32 = 1; index < uses.count; index++) {
    const use = id<Use>(index);
    const leader = uses.leader[use];
    if (leader == use || !uses.isServed[leader]) continue;
    const op = uses.operand[use];
    const reg = uses.operand[leader].reg;
    if (!op.readsVirtual) makeRegister(uses.user[use], op, reg);
    else if (op.reg != reg) redirectUse(op, reg);
  }
}

/** Counts a use that a base serves along with `sharers` in all, and says so. */
export function noteServed(use: Use, base: Reg, offset: i64, sharers: u32): void {
  counters[Counter.Uses] += uses.repeats[use];
  remark(
    offset ? Remark.Rebased : Remark.ConstantShared,
    uses.user[use],
    regs.def[base],
    offset ? i32(offset) : sharers,
  );
}

/** Whether the use is an address that takes this offset from its base at no cost. */
export function foldsOffset(use: Use, offset: i64): bool {
  if (uses.kind[use] != UseKind.Address) return false;
  const op = offsetOperand(use);
  if (!op) return isSelectedLater() && isAddressOffset(offset, accessSize(use));
  const total = op.integer * scaleOf(use) + offset;
  return total == i64(i32(total)) && total % scaleOf(use) == 0 && isAddressOffset(total, accessSize(use));
}

/** For a use and an offset that `foldsOffset` accepts. */
export function serveFolded(use: Use, base: Reg, offset: i64): void {
  const op = offsetOperand(use);
  if (!op) return serveAtSite(use, base, offset);
  operands.value[op] += u32(offset / scaleOf(use));
  serve(use, base);
}

export function accessSize(use: Use): u32 {
  const access = instrs.access[uses.user[use]];
  return access ? accesses.size[access] : 0;
}

function offsetOperand(use: Use): Operand {
  const user = uses.user[use];
  const position = byteOf(user.opcode.address, AddressByte.Offset);
  // An offset that may become a register is a use of its own, whose value must not change.
  if (position == Packed.None || uses.cast[use] || rulesOf(inputsOf(user.opcode), position)) return NO_OPERAND;
  const op = user.input(position);
  return op && op.kind == OperandKind.Immediate ? op : NO_OPERAND;
}

function scaleOf(use: Use): i64 {
  return byteOf(uses.user[use].opcode.address, AddressByte.Scale);
}
