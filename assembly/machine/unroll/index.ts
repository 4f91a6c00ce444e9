// Unrolling short loops of one block whose trip count is known. Copies of the body, without the test, go in front of
// it in the same block: as many as make the whole loop, or a number that divides the count.
// Invariant: the block's own instructions are still the last trip, so no use outside the loop changes.
// Cost: linear; a loop grows to at most the option's limit.
import { FunctionFlag, Mark, OperandBit, Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { Field, Hint } from "../../abi/target";
import { isLiveOutOf, readsRegister } from "../../analysis/registers";
import { countTrips, flagSetter } from "./trips";
import { Counter, Option } from "../../generated/passes";
import { addDef, addOperand, addReg, beginInstr } from "../../ir/build";
import { invalidateAnalyses } from "../../ir/cache";
import { isOpen } from "../../ir/cfg";
import { canStandFor, emit, emitClone, extendFor, markOtherTrip, removeFor, replaceReg } from "../../ir/edit";
import { firstOrdinary, firstTerminator } from "../../ir/layout";
import { Block, blocks, edges, fn, Instr, instrs, NO_INSTR, Operand, operands, Reg, regs } from "../../ir/tables";
import { redirectUse, setBits } from "../../ir/uses";
import { scratch } from "../../store/arena";
import { Column, id, indexOf } from "../../store/column";
import { Opcode, target } from "../../target/target";
import { remark } from "../../transform/remarks";
import {
  destinationOf,
  DOES_MORE,
  dropCutEdges,
  dropPhiInputs,
  isPlainJump,
  jumpInstead,
} from "../../transform/branches";
import { count, options } from "../../transform/settings";

const MOST_COPIES: u32 = 16;
/** A loop that stays a loop gains less from each further copy. */
const MOST_COPIES_OF_PART: u32 = 4;
/** What the weights of a block's edges add up to in MIR. */
const CERTAIN: f32 = 0x80000000;
const NEVER_COPIED: u32 = Trait.Call | Trait.Pinned | Trait.SideEffects | Trait.Convergent;

/** For a register of the loop: what stands for it in the copy at hand. */
let current = changetype<Column<Reg, Reg>>(0);
/** For the result of a phi: the same in the next copy. */
let upcoming = changetype<Column<Reg, Reg>>(0);
let leadsTo = changetype<Column<Block, Block>>(0);

export function run(): void {
  if (fn.flags & FunctionFlag.OptimizeSize || !target(Field.JumpOpcode)) return;
  current = scratch.column<Reg, Reg>(regs.count);
  upcoming = scratch.column<Reg, Reg>(regs.count);
  leadsTo = scratch.zeroed<Block, Block>(blocks.count);
  let changesGraph = false;
  for (let block = blocks.next[fn.entry]; block; block = blocks.next[block]) {
    if (blocks.first[block].is(Trait.Phi) && isSimpleLoop(block) && tryToUnroll(block)) changesGraph = true;
  }
  if (changesGraph) invalidateAnalyses();
}

/** It is entered from one other block, and goes to itself. */
function isSimpleLoop(block: Block): bool {
  const first = blocks.firstIn[block];
  const second = edges.nextIn[first];
  return !!second && !edges.nextIn[second] && (edges.from[first] == block) != (edges.from[second] == block);
}

/** Returns whether it has changed the edges or their weights. */
function tryToUnroll(block: Block): bool {
  const branch = firstTerminator(block);
  const after = instrs.next[branch];
  if (!branch.opcode.test || !onlyTests(branch) || (after && !isPlainJump(after)) || !isOpen(block)) return false;
  const taken = destinationOf(branch, 0);
  const passed = destinationOf(branch, 1);
  const size = sizeOf(block, branch);
  const trips = size && (taken == block) != (passed == block) ? countTrips(branch, taken == block) : 0;
  if (!trips) return false;
  let copies = min(options[Option.Limit] / size, MOST_COPIES);
  if (copies < trips) for (copies = min(copies, MOST_COPIES_OF_PART); copies && trips % copies;) copies--;
  copies = min(copies, trips);
  if (copies < 2) return false;
  const deadFlags = isReadOnlyBy(branch) ? flagSetter() : NO_INSTR;
  insertCopies(block, branch, copies - 1, deadFlags);
  count(Counter.Loops);
  remark(Remark.Unrolled, branch, NO_INSTR, copies);
  if (copies < trips) {
    reweigh(block, trips / copies);
    return true;
  }
  markFlagsDead(deadFlags, branch);
  jumpInstead(block, taken == block ? passed : taken);
  dropCutEdges(block);
  dropPhiInputs(block, leadsTo);
  count(Counter.Whole);
  return true;
}

/** For a loop that now goes round `trips` times. */
function reweigh(block: Block, trips: u32): void {
  for (let edge = blocks.firstOut[block]; edge; edge = edges.nextOut[edge]) {
    if (edges.weight[edge] < 0) continue;
    const share: u32 = edges.to[edge] == block ? trips - 1 : 1;
    edges.weight[edge] = (CERTAIN * f32(share)) / f32(trips);
  }
}

function onlyTests(branch: Instr): bool {
  for (let op = branch.start; op != branch.end; op = op.next) if (op.has(OperandBit.Def)) return false;
  return !branch.is(DOES_MORE & ~Trait.Physical) && !branch.opcode.hints(Hint.Indirect);
}

/** Phis and copies count as a quarter of an instruction, since most cost nothing. 0 if something cannot be copied. */
function sizeOf(block: Block, branch: Instr): u32 {
  let size: u32 = 1;
  for (let instr = blocks.first[block]; instr != branch; instr = instrs.next[instr]) {
    if (instr.is(NEVER_COPIED) || instr.opcode.hints(Hint.NotDuplicable)) return 0;
    if (!instr.is(Trait.Debug)) size += instr.is(Trait.Phi | Trait.CopyLike) ? 1 : 4;
  }
  return (size + 3) >> 2;
}

function flagsOf(branch: Instr): Operand {
  let op = branch.start;
  while (!op.isPhysical) op = op.next;
  return op;
}

/** Whether the flags of the test have no other reader. */
function isReadOnlyBy(branch: Instr): bool {
  if (!flagSetter()) return false;
  const flags = flagsOf(branch).physical;
  for (let instr = instrs.next[flagSetter()]; instr != branch; instr = instrs.next[instr]) {
    if (readsRegister(instr, flags)) return false;
  }
  return !isLiveOutOf(flags, branch.block);
}

function markFlagsDead(setter: Instr, branch: Instr): void {
  for (let op = setter.start; op != setter.end; op = op.next) {
    if (op.isPhysical && op.has(OperandBit.Def) && op.physical == flagsOf(branch).physical)
      setBits(setter, op, OperandBit.Dead);
  }
}

function insertCopies(block: Block, branch: Instr, copies: u32, deadFlags: Instr): void {
  const firstPhi = blocks.first[block];
  const first = firstOrdinary(block);
  for (let phi = firstPhi; phi != first; phi = instrs.next[phi]) {
    const result = emitClone(phi, block, firstPhi).result;
    current[phi.result] = result;
  }
  for (; copies; copies--) {
    for (let instr = first; instr != branch; instr = instrs.next[instr]) {
      if (instr.is(Trait.Debug)) continue;
      const clone = copyOf(instr, first);
      if (instr == deadFlags) markFlagsDead(clone, branch);
    }
    for (let phi = firstPhi; phi.is(Trait.Phi); phi = instrs.next[phi]) upcoming[phi.result] = carriedBy(phi, first);
    for (let phi = firstPhi; phi.is(Trait.Phi); phi = instrs.next[phi]) current[phi.result] = upcoming[phi.result];
  }
  for (let phi = firstPhi; phi.is(Trait.Phi); phi = instrs.next[phi]) {
    const last = current[phi.result];
    replaceReg(phi.result, last);
    removeFor(phi, regs.def[last]);
  }
}

function copyOf(instr: Instr, next: Instr): Instr {
  const clone = emitClone(instr, instr.block, next);
  instrs.marks[clone] = instrs.marks[instr] | Mark.Changed;
  markOtherTrip(clone);
  for (let op = instr.start, twin = clone.start; op != instr.end; op = op.next, twin = twin.next) {
    if (op.definesVirtual) current[op.reg] = twin.reg;
    else if (op.readsVirtual && op.reg.block == instr.block && !op.has(OperandBit.Undef))
      redirectUse(twin, current[op.reg]);
  }
  return clone;
}

/** A register that holds, after the copy at hand, what the phi gets from the end of the block. */
function carriedBy(phi: Instr, next: Instr): Reg {
  const input = phi.start.plus(phi.start.plus(2).block == phi.block ? 1 : 3);
  const reg = input.reg.block == phi.block ? current[input.reg] : input.reg;
  if (!input.detail && !input.has(OperandBit.Undef) && canStandFor(reg, phi.result)) {
    extendFor(reg, phi.result);
    return reg;
  }
  beginInstr();
  addDef(addReg(regs.regClass[phi.result]));
  addOperand(operands.info[input] & ~OperandBit.Kill, indexOf(reg));
  return emit(id<Opcode>(target(Field.CopyOpcode)), NO_INSTR, phi.block, next).result;
}
