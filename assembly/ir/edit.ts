// The changes that passes make to instructions. Each keeps the use lists right and is counted.
import { Mark, OperandBit, Trait } from "../abi/ir";
import { Field } from "../abi/target";
import { id, indexOf } from "../store/column";
import { Opcode, RegClass, target } from "../target/target";
import {
  addAccessLike,
  addBlockOperand,
  addCopyOf,
  addOperand,
  addReg,
  attachOperands,
  beginInstr,
  endInstr,
  makeUse,
  pendingAccesses,
  shareAccesses,
  withMemoryTraits,
} from "./build";
import { insertBefore, unlink } from "./layout";
import {
  accesses,
  Block,
  Digest,
  Instr,
  instrs,
  NO_ACCESS,
  NO_INSTR,
  Operand,
  operands,
  Reg,
  regs,
  UseHint,
} from "./tables";
import { clearBits, markChanged, redirectAllUses, undefineUse, unlinkUse } from "./uses";

export let edits: u32 = 0;

export function noteEdit(): void {
  edits++;
}

/** Moves an instruction to another block. Its source line no longer applies, and its inputs may die elsewhere. */
export function moveBefore(instr: Instr, block: Block, next: Instr): void {
  unlink(instr);
  insertBefore(instr, block, next);
  instrs.marks[instr] |= Mark.LocationDropped;
  for (let op = instr.start; MACHINE && op != instr.end; op = op.next) clearBits(instr, op, OperandBit.Kill);
  noteEdit();
}

/** Removes an instruction whose results have no uses but debug ones. */
export function remove(instr: Instr): void {
  discard(instr);
  noteEdit();
}

/** The same, for one that a pass made on trial, whose removal is no change to the function. */
export function discard(instr: Instr): void {
  for (let op = instr.start, end = instr.virtualEnd; op != end; op = op.next) {
    if (op.readsVirtual) inline.always(unlinkUse(op));
  }
  for (let op = instr.start, end = instr.virtualEnd; op != end; op = op.next) {
    if (!op.definesVirtual || regs.def[op.reg] != instr) continue;
    while (regs.firstUse[op.reg]) undefineUse(regs.firstUse[op.reg]);
    regs.def[op.reg] = NO_INSTR;
  }
  unlink(instr);
}

/** Removes an instruction, and records which one does its work now. */
export function removeFor(instr: Instr, survivor: Instr): void {
  remove(instr);
  instrs.previous[instr] = survivor;
}

/** Makes an instruction that a pass has given operands since `beginInstr`. */
export function emit(opcode: Opcode, origin: Instr, block: Block, next: Instr): Instr {
  const instr = endInstr(opcode, opcode.traits, Mark.Changed);
  instr.origin = origin.origin;
  insertBefore(instr, block, next);
  noteEdit();
  return instr;
}

/** The same, for one that does the work of `origin` in another place, with these traits. It keeps its promises. */
export function emitLike(origin: Instr, opcode: Opcode, traits: u32, block: Block, next: Instr): Instr {
  const instr = endInstr(opcode, traits, (instrs.marks[origin] & Mark.Promises) | Mark.Changed | Mark.LocationDropped);
  instr.origin = origin.origin;
  insertBefore(instr, block, next);
  noteEdit();
  return instr;
}

/** While an instruction is pinned nothing moves it, merges it or looks through it. */
export function setPinned(instr: Instr, isPinned: bool): void {
  const traits = instrs.traits[instr] & ~(Trait.Pinned | Trait.Copy | Trait.CopyLike);
  instrs.traits[instr] = isPinned ? traits | Trait.Pinned : traits;
}

/** For an instruction that is to run where the program would not have run it. */
export function markSpeculated(instr: Instr): void {
  instrs.traits[instr] |= Trait.Speculated;
}

/** Gives an instruction another opcode, and the operands and accesses added since `beginInstr`. */
export function rewriteAs(instr: Instr, opcode: Opcode): void {
  const access = (instrs.access[instr] = pendingAccesses());
  instrs.opcode[instr] = opcode;
  const speculated = instrs.traits[instr] & Trait.Speculated;
  instrs.traits[instr] = access ? withMemoryTraits(opcode.traits | speculated, access) : opcode.traits;
  regs.def[instr.result] = NO_INSTR;
  replaceOperands(instr);
}

export function emitJump(from: Block, to: Block): void {
  beginInstr();
  addBlockOperand(to);
  emit(id<Opcode>(target(Field.JumpOpcode)), NO_INSTR, from, NO_INSTR);
}

/** A copy of an instruction with fresh results and no source line. */
export function emitClone(instr: Instr, block: Block, next: Instr): Instr {
  noteEdit();
  return cloneOnTrial(instr, block, next);
}

/** The same, for a clone that is either discarded or kept along with another edit. */
export function cloneOnTrial(instr: Instr, block: Block, next: Instr): Instr {
  beginInstr();
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (op.definesVirtual) addOperand(operands.info[op], indexOf(addReg(regs.regClass[op.reg])));
    else addCopyOf(op);
  }
  shareAccesses(instr);
  const clone = endInstr(instr.opcode, instrs.traits[instr], instrs.marks[instr] | Mark.Changed | Mark.LocationDropped);
  clone.origin = instr.origin;
  insertBefore(clone, block, next);
  return clone;
}

/** For a clone that does the work of another trip round its loop. Scopes and named pointers hold within one trip. */
export function markOtherTrip(clone: Instr): void {
  instrs.traits[clone] |= Trait.Speculated;
  instrs.marks[clone] |= Mark.OtherTrip;
}

/** Gives an instruction the operands added since `beginInstr`, in place of its own. */
export function replaceOperands(instr: Instr): void {
  for (let op = instr.start; op != instr.end; op = op.next) if (op.readsVirtual) unlinkUse(op);
  attachOperands(instr);
  markChanged(instr);
  noteEdit();
}

/** Gives a load another opcode with the same operands, and takes these flags from its accesses. */
export function changeLoad(load: Instr, opcode: Opcode, lost: u32): void {
  beginInstr();
  for (let access = instrs.access[load]; access; access = accesses.next[access]) {
    addAccessLike(access, accesses.flags[access] & ~lost);
  }
  instrs.opcode[load] = opcode;
  instrs.access[load] = pendingAccesses();
  instrs.traits[load] = withMemoryTraits(instrs.traits[load], instrs.access[load]);
  markChanged(load);
  noteEdit();
}

/** Puts a virtual register in the place of a constant. */
export function makeRegister(user: Instr, op: Operand, reg: Reg): void {
  makeUse(op, user, reg);
  markChanged(user);
  if (instrs.digest[user] != u32(Digest.Ignored)) instrs.digest[user] = Digest.Unknown;
  noteEdit();
}

export function narrow(reg: Reg, regClass: RegClass): void {
  if (regs.regClass[reg] == regClass) return;
  regs.regClass[reg] = regClass;
  if (regs.def[reg]) markChanged(regs.def[reg]);
}

/** Whether `to` can be narrowed to a class that the users of `from` accept. */
export function canStandFor(to: Reg, from: Reg): bool {
  return changetype<u32>(regs.regClass[to].commonSubclass(regs.regClass[from])) != 0;
}

/** Prepares `to` for new uses that `from` had: narrows it, and drops the marks that say where it dies. */
export function extendFor(to: Reg, from: Reg): void {
  if (!MACHINE) return;
  assert(canStandFor(to, from), "no class suits both registers");
  narrow(to, regs.regClass[to].commonSubclass(regs.regClass[from]));
  clearKills(to);
  const def = regs.def[to];
  if (def.is(Trait.Phi)) return clearBits(def, def.start, OperandBit.Dead);
  for (let op = def.start, end = def.virtualEnd; op != end; op = op.next) {
    if (op.definesVirtual && op.reg == to) clearBits(def, op, OperandBit.Dead);
  }
}

export function clearKills(reg: Reg): void {
  if (!MACHINE || !(regs.hints[reg] & UseHint.Kill)) return;
  regs.hints[reg] &= ~UseHint.Kill;
  for (let use = regs.firstUse[reg]; use; use = operands.nextUse[use]) {
    clearBits(operands.user[use], use, OperandBit.Kill);
  }
}

export function replaceReg(from: Reg, to: Reg): void {
  if (regs.useCount[from]) extendFor(to, from);
  redirectAllUses(from, to);
}

/** Whether the results of two instructions of the same expression can share registers. */
export function canMerge(redundant: Instr, survivor: Instr): bool {
  for (
    let op = redundant.start, twin = survivor.start, end = redundant.virtualEnd;
    op != end;
    op = op.next, twin = twin.next
  ) {
    if (op.definesVirtual && !canStandFor(twin.reg, op.reg)) return false;
  }
  return true;
}

/** Lets `survivor` do the work of both. It keeps only the promises and memory facts that hold for both. */
export function merge(redundant: Instr, survivor: Instr): void {
  for (
    let op = redundant.start, twin = survivor.start, end = redundant.virtualEnd;
    op != end;
    op = op.next, twin = twin.next
  ) {
    if (op.definesVirtual) replaceReg(op.reg, twin.reg);
  }
  const lost = instrs.marks[survivor] & ~instrs.marks[redundant] & Mark.Promises;
  if (lost) instrs.marks[survivor] = (instrs.marks[survivor] & ~lost) | Mark.Changed;
  // What Wasm's declarations say of a load that the program runs stays true, whoever else uses its result.
  if (survivor.is(target(Field.IsWasm) ? Trait.Speculated : Trait.Loads)) keepAccessesOfBoth(redundant, survivor);
  removeFor(redundant, survivor);
}

/** Past this many accesses the facts are dropped altogether, which every reader takes as "unknown". */
const MOST_ACCESSES = 8;

function keepAccessesOfBoth(redundant: Instr, survivor: Instr): void {
  if (!instrs.access[survivor]) return;
  for (let access = instrs.access[redundant]; access; access = accesses.next[access]) {
    let count = 0;
    let kept = instrs.access[survivor];
    for (; kept && accesses.tag[kept] != accesses.tag[access]; kept = accesses.next[kept]) count++;
    if (kept) continue;
    beginInstr();
    shareAccesses(survivor);
    addAccessLike(access, accesses.flags[access]);
    const list = count < MOST_ACCESSES ? pendingAccesses() : NO_ACCESS;
    instrs.access[survivor] = list;
    instrs.traits[survivor] = withMemoryTraits(instrs.traits[survivor], list);
    markChanged(survivor);
    if (!list) return;
  }
}
