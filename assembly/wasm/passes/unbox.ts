// Lets a boxed value go round a loop, or through a join, in its own type. A box is a reinterpreted number, or an i64
// that is put together from two halves. The phis that carry it are made anew for the contents, each input is unboxed,
// and each use boxes the value again. The simplifier then cancels the pairs, and `prove` finds a half that is constant.
//
//   v = phi(box(0.5), box(unbox(v) * k)); store(v)    =>    x = phi(0.5, x * k); store(box(x))
//
// Invariant: boxing gives back the very bits that were unboxed, so any phi may be taken apart; only the gain is weighed.
// Cost: linear. It needs one register class for each type, so it works only on Wasm.
import { Computes, NumberType } from "../../abi/computes";
import { Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { constantOf } from "../../analysis/constants";
import { dominators, needDominators } from "../../analysis/dominators";
import { inputTypeOf } from "../../analysis/evaluate";
import { frequency, needFrequency } from "../../analysis/frequency";
import { Counter } from "../../generated/passes";
import { edits, emitClone, removeFor } from "../../ir/edit";
import { firstTerminator } from "../../ir/layout";
import {
  Block,
  blocks,
  Instr,
  instrs,
  NO_INSTR,
  NO_OPERAND,
  NO_REG,
  Operand,
  operands,
  Reg,
  regs,
} from "../../ir/tables";
import { redirectUse } from "../../ir/uses";
import { scratch } from "../../store/arena";
import { Column, id, indexOf } from "../../store/column";
import { RegClass, wasmTypeOf } from "../../target/target";
import { beginRewriting, compute, constantReg, constructAt, settle } from "../../transform/construct";
import { remark } from "../../transform/remarks";
import { count } from "../../transform/settings";

/** A box or an unboxing that goes is worth this many that come, since it lay on the path of the value itself. */
const WORTH_OF_SAVING: f32 = 2;

/** A phi that copies another has a box for its input only once that has been unboxed. */
const MOST_ROUNDS = 3;

const enum Box {
  None,
  Reinterpreted,
  Halves,
}

/** A web is a phi and the phis that its value comes from. */
@unmanaged
@final
class Member {
  phi: Instr;
  /** The first member of its web. */
  web: Member;
  next: Member;
  contents: Reg;
  upperHalf: Reg;
}

/** None until a box has been found. A phi that is newer has been unboxed already. */
let members = changetype<Column<Reg, Member>>(0);
let regCount: u32 = 0;

export function run(): void {
  needDominators();
  for (let left = MOST_ROUNDS; left && unboxAll();) left--;
}

/** Returns whether it has changed anything. */
function unboxAll(): bool {
  const editsBefore = edits;
  members = changetype<Column<Reg, Member>>(0);
  regCount = regs.count;
  for (let at: u32 = 0; at < dominators.count; at++) {
    const block = dominators.preorder[at];
    for (let phi = blocks.first[block]; phi.is(Trait.Phi); phi = instrs.next[phi]) {
      if (phi.block && indexOf(phi.result) < regCount && !memberOf(phi.result) && touchesBox(phi)) tryWeb(phi);
    }
  }
  for (let at: u32 = 0; at < dominators.count && edits != editsBefore; at++) {
    for (let instr = blocks.first[dominators.preorder[at]]; instr; instr = instrs.next[instr]) settle(instr);
  }
  return edits != editsBefore;
}

function memberOf(reg: Reg): Member {
  return members && indexOf(reg) < regCount ? members[reg] : changetype<Member>(0);
}

function isIn(web: Member, reg: Reg): bool {
  return memberOf(reg) ? memberOf(reg).web == web : false;
}

function computesOf(op: Operand): Computes {
  return regs.def[op.reg].opcode.computes;
}

function boxMadeBy(input: Operand): Box {
  const operation = computesOf(input);
  const first = regs.def[input.reg].start.next;
  if (operation == Computes.Reinterpret) return Box.Reinterpreted;
  if (operation != Computes.Or) return Box.None;
  return isLowerHalf(first) || isLowerHalf(first.next) ? Box.Halves : Box.None;
}

function isLowerHalf(op: Operand): bool {
  return computesOf(op) == Computes.WidenUnsigned || computesOf(op) == Computes.Extend32Unsigned;
}

function boxOpenedBy(user: Instr): Box {
  const operation = user.opcode.computes;
  if (operation == Computes.Reinterpret) return Box.Reinterpreted;
  const shift = operation == Computes.ShiftRightUnsigned ? constantOf(user.start.plus(2), NumberType.I64) : NO_OPERAND;
  return operation == Computes.Wrap || (shift && shift.integer == 32) ? Box.Halves : Box.None;
}

function touchesBox(phi: Instr): bool {
  for (let op = phi.start.next; op != phi.end; op = op.plus(2)) if (boxMadeBy(op)) return true;
  for (let use = regs.firstUse[phi.result]; use; use = operands.nextUse[use]) {
    if (boxOpenedBy(operands.user[use])) return true;
  }
  return false;
}

function tryWeb(phi: Instr): void {
  if (!members) {
    members = scratch.zeroed<Reg, Member>(regCount);
    needFrequency();
    beginRewriting();
  }
  const web = scratch.make<Member>();
  web.phi = phi;
  members[phi.result] = web.web = web;
  for (let member = web; member; member = member.next) {
    for (let op = member.phi.start.next; op != member.phi.end; op = op.plus(2)) {
      const def = regs.def[op.reg];
      // Its result exists only on the edge, where nothing can unbox it.
      if (def.is(Trait.Terminator)) return;
      if (!def.is(Trait.Phi) || indexOf(op.reg) >= regCount || members[op.reg]) continue;
      const added = (members[op.reg] = scratch.make<Member>());
      added.phi = def;
      added.web = web;
      added.next = member.next;
      member.next = added;
    }
  }
  const ofHalves = gainOf(web, Box.Halves);
  const ofReinterpreted = gainOf(web, Box.Reinterpreted);
  if (max(ofHalves, ofReinterpreted) > 0) unbox(web, ofHalves > ofReinterpreted);
  else remark(Remark.Cheap, phi);
}

function blockOf(use: Operand): Block {
  return operands.user[use].is(Trait.Phi) ? use.next.block : operands.user[use].block;
}

/** It is 0 if no such box comes into the web. */
function gainOf(web: Member, box: Box): f32 {
  let gain: f32 = 0;
  let isBoxed = false;
  let isMixed = false;
  let isOpened = false;
  for (let member = web; member; member = member.next) {
    for (let op = member.phi.start.next; op != member.phi.end; op = op.plus(2)) {
      if (isIn(web, op.reg) || computesOf(op) == Computes.Constant) continue;
      if (boxMadeBy(op) == box) isBoxed = true;
      else isMixed = true;
      gain += frequency.ofBlock[blockOf(op)] * (boxMadeBy(op) == box ? WORTH_OF_SAVING : -1);
    }
    let opened: f32 = 0;
    let needed: f32 = 0;
    for (let use = regs.firstUse[member.phi.result]; use; use = operands.nextUse[use]) {
      const user = operands.user[use];
      if (boxOpenedBy(user) == box) opened += frequency.ofBlock[blockOf(use)];
      else if (!isIn(web, user.result)) needed += frequency.ofBlock[blockOf(use)];
    }
    if (opened > 0) isOpened = true;
    // Uses share their work, so it is done at most once for each value. To take a half costs next to nothing.
    const most = frequency.ofBlock[member.phi.block];
    gain += min(opened, most) * (box == Box.Halves ? 1 : WORTH_OF_SAVING) - min(needed, most);
  }
  // An upper half that varies takes a second register, which a value that is only stored does not repay.
  return isBoxed && (isOpened || !isMixed || box != Box.Halves) ? gain : 0;
}

function clonePhi(phi: Instr, type: NumberType): Reg {
  const result = emitClone(phi, phi.block, phi).result;
  regs.regClass[result] = id<RegClass>(type);
  return result;
}

function constructFor(use: Operand): void {
  const user = operands.user[use];
  constructAt(blockOf(use), user.is(Trait.Phi) ? firstTerminator(blockOf(use)) : user, NO_INSTR);
}

function unbox(web: Member, isHalves: bool): void {
  const boxType = wasmTypeOf(regs.regClass[web.phi.result]);
  const type = isHalves ? NumberType.I32 : inputTypeOf(Computes.Reinterpret, boxType);
  const shift = isHalves ? constantReg(NumberType.I64, 32) : NO_REG;
  for (let member = web; member; member = member.next) {
    member.contents = clonePhi(member.phi, type);
    if (isHalves) member.upperHalf = clonePhi(member.phi, type);
  }
  for (let member = web; member; member = member.next) {
    for (let at: u32 = 1; at < member.phi.operandCount; at += 2) {
      const op = member.phi.start.plus(at);
      const source = isIn(web, op.reg) ? members[op.reg] : changetype<Member>(0);
      constructFor(op);
      redirectUse(
        regs.def[member.contents].start.plus(at),
        source ? source.contents : compute(isHalves ? Computes.Wrap : Computes.Reinterpret, type, op.reg, NO_REG),
      );
      if (!isHalves) continue;
      redirectUse(
        regs.def[member.upperHalf].start.plus(at),
        source
          ? source.upperHalf
          : compute(Computes.Wrap, type, compute(Computes.ShiftRightUnsigned, boxType, op.reg, shift), NO_REG),
      );
    }
  }
  for (let member = web; member; member = member.next) {
    for (let use = regs.firstUse[member.phi.result], next = use; use; use = next) {
      next = operands.nextUse[use];
      if (isIn(web, operands.user[use].result)) continue;
      constructFor(use);
      let box = compute(isHalves ? Computes.WidenUnsigned : Computes.Reinterpret, boxType, member.contents, NO_REG);
      if (isHalves) {
        const upper = compute(Computes.WidenUnsigned, boxType, member.upperHalf, NO_REG);
        box = compute(Computes.Or, boxType, compute(Computes.ShiftLeft, boxType, upper, shift), box);
      }
      redirectUse(use, box);
    }
  }
  for (let member = web; member; member = member.next) {
    removeFor(member.phi, regs.def[member.contents]);
    remark(Remark.Unboxed, member.phi);
    count(Counter.Phis);
  }
}
