// Gives each register that needs one a local, by a linear scan over the steps. A local is free again after the last
// step that needs its value. A phi and its inputs share a local where they can, which saves the copy.
// Cost: linear in the steps.
import { Trait } from "../../abi/ir";
import { ValueClass, WasmOp } from "../../abi/wasm";
import { blocks, fn, instrs, operands, Reg, regs } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column, id, indexOf } from "../../store/column";
import { Step, steps } from "./steps";

/** How many of a register's uses, and of a phi's inputs, are searched for a local to share. */
const MOST_LOOKED_AT = 6;

/** Locals are numbered from 1 here, so each is one more than its index in Wasm. */
@unmanaged
class Locals {
  /** The parameters come first. */
  count: u32;
  of: Column<Reg, u32>;
  /** The one for the label that dispatchers branch on, or 0. */
  label: u32;
  type: Column<u32, u8>;
  isBusy: Column<u32, bool>;
  /** Each class lists the locals that have been freed. One that a phi has taken since stays listed. */
  isListed: Column<u32, bool>;
  nextFree: Column<u32, u32>;
  firstFree: Column<u32, u32>;
  /** By step: the locals that are free after it. */
  firstEnding: Column<u32, u32>;
  nextEnding: Column<u32, u32>;
}

export const locals = changetype<Locals>(memory.data(offsetof<Locals>()));

export function assignLocals(paramCount: u32): void {
  const capacity = regs.count + paramCount + 1;
  locals.count = paramCount;
  locals.label = 0;
  locals.of = scratch.zeroed<Reg, u32>(regs.count);
  locals.type = scratch.column<u32, u8>(capacity);
  locals.isBusy = scratch.column<u32, bool>(capacity);
  locals.isListed = scratch.zeroed<u32, bool>(capacity);
  locals.nextFree = scratch.column<u32, u32>(capacity);
  locals.firstFree = scratch.zeroed<u32, u32>(ValueClass.Count);
  locals.firstEnding = scratch.zeroed<u32, u32>(steps.count);
  locals.nextEnding = scratch.column<u32, u32>(capacity);
  for (let instr = blocks.first[fn.entry]; instr; instr = instrs.next[instr]) {
    if (indexOf(instr.opcode) == WasmOp.Param && steps.lastNeeded[instr.result]) {
      occupy(operands.value[instr.start.next] + 1, instr.result);
    }
  }
  for (let at = steps.count; --at;) {
    const step = steps.list[at] & Step.Mask;
    if (step == Step.Define && (steps.list[at + 1] & Step.Mask) != Step.Define) shareAmongPhis(at);
    if (step == Step.Set || step == Step.Define) assign(id<Reg>(steps.list[at] >> Step.Bits));
    else if (step == Step.GetLabel && !locals.label) locals.type[(locals.label = ++locals.count)] = u8(ValueClass.I32);
    for (let local = locals.firstEnding[at]; local; local = locals.nextEnding[local]) free(local);
  }
}

/** A block's phis that can share a local choose first, so that no other takes it. */
function shareAmongPhis(at: u32): void {
  for (; (steps.list[at] & Step.Mask) == Step.Define; at--) {
    const reg = id<Reg>(steps.list[at] >> Step.Bits);
    const local = localToShare(reg);
    if (local) occupy(local, reg);
  }
}

function assign(reg: Reg): void {
  if (locals.of[reg]) return;
  let local = localToShare(reg);
  const type = indexOf(regs.regClass[reg]);
  while (!local && locals.firstFree[type]) {
    const listed = locals.firstFree[type];
    locals.firstFree[type] = locals.nextFree[listed];
    locals.isListed[listed] = false;
    if (!locals.isBusy[listed]) local = listed;
  }
  occupy(local ? local : ++locals.count, reg);
}

function occupy(local: u32, reg: Reg): void {
  locals.of[reg] = local;
  locals.type[local] = u8(indexOf(regs.regClass[reg]));
  locals.isBusy[local] = true;
  locals.nextEnding[local] = locals.firstEnding[steps.lastNeeded[reg]];
  locals.firstEnding[steps.lastNeeded[reg]] = local;
}

function free(local: u32): void {
  locals.isBusy[local] = false;
  if (locals.isListed[local]) return;
  locals.isListed[local] = true;
  locals.nextFree[local] = locals.firstFree[locals.type[local]];
  locals.firstFree[locals.type[local]] = local;
}

/** The local of a phi that the register flows into, or else of one of its own inputs, if that is free. */
function localToShare(reg: Reg): u32 {
  let left = MOST_LOOKED_AT;
  for (let use = regs.firstUse[reg]; use && left--; use = operands.nextUse[use]) {
    if (operands.user[use].is(Trait.Phi) && isFree(operands.user[use].result))
      return locals.of[operands.user[use].result];
  }
  const def = regs.def[reg];
  if (!def.is(Trait.Phi)) return 0;
  left = MOST_LOOKED_AT;
  for (let op = def.start.next; op != def.end && left--; op = op.plus(2)) if (isFree(op.reg)) return locals.of[op.reg];
  return 0;
}

function isFree(reg: Reg): bool {
  return locals.of[reg] != 0 && !locals.isBusy[locals.of[reg]];
}
