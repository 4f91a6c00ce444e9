// Runs a loop on trial, trip by trip, with what is known before it starts. That shows whether it ends after a constant
// number of trips, which way its branches go, and how much code would be left once the trips had been folded.
// Invariant: a branch is decided only from constants, along edges that the decisions so far leave open.
// Cost: the loop's size for each trip, from the pass's budget.
import { Computes } from "../../../abi/computes";
import { Trait } from "../../../abi/ir";
import { effortOf } from "../../../analysis/cost";
import { evaluate, evaluated, normalized } from "../../../analysis/evaluate";
import { Loop, loops } from "../../../analysis/loops";
import { Op } from "../../../generated/opcodes";
import { Block, blocks, edges, Instr, instrs, NO_BLOCK, operands, Reg, regs } from "../../../ir/tables";
import { scratch } from "../../../store/arena";
import { Column, indexOf } from "../../../store/column";
import { mix } from "../../../store/hash";
import { List } from "../../../store/list";
import { decidingBranch, destinationOf, DOES_MORE } from "../../../transform/branches";
import { spend } from "../../../transform/budget";

/** Repeated expressions are found in a table of this many bits' worth of hashes, which forgets on a collision. */
const SEEN_BITS: u32 = 10;
/** What lies further below a condition than this is taken to be constant, for the trial to find out. */
const DEEPEST_CONDITION: u32 = 4;
/** In simple instructions, with a guess for the callee. */
const CALL_AND_CALLEE: f32 = 30;

const enum Kind {
  Constant = 1,
  /** It depends on the trip, so `licm` could not hoist it. */
  Varies = 2,
}

@unmanaged
@final
class Value {
  /** The constant, or else a hash of the expression. The hashes serve only the estimates. */
  bits: i64;
  kind: u32;
}

@unmanaged
class Trial {
  loop: Loop;
  trips: u32;
  /** In instructions: what is left of all trips together, and the most that one trip has run. */
  size: u32;
  bodySize: u32;
  tripSize: u32;
  /** What all trips cost as a loop, and unrolled. */
  effortBefore: f32;
  effortAfter: f32;
  /** Each decided branch as three words: its trip from 1, its block, and the position of its destination. */
  decisions: List<u32>;

  /** Counts the trips of all trials. By block: the last in which it ran, and where it then went, if that is known. */
  clock: u32;
  ranAt: Column<Block, u32>;
  wentTo: Column<Block, Block>;
  values: usize;
  /** By the result of a phi: its value in the coming trip. */
  coming: usize;
  seen: Column<u32, u32>;
}

export const trial = changetype<Trial>(memory.data(offsetof<Trial>()));

const VALUE_BYTES: u32 = 16;

export function prepareTrials(): void {
  trial.clock = 0;
  trial.ranAt = scratch.zeroed<Block, u32>(blocks.count);
  trial.wentTo = scratch.column<Block, Block>(blocks.count);
  trial.values = scratch.take(regs.count * VALUE_BYTES);
  trial.coming = scratch.take(regs.count * VALUE_BYTES);
  trial.seen = scratch.zeroed<u32, u32>(1 << SEEN_BITS);
}

/** Most loops fail this test, which takes a fraction of the time of a trial: some branch may depend on constants alone. */
export function mayDecideBranch(loop: Loop): bool {
  for (let at = loop.start; at < loop.end; at++) {
    const branch = decidingBranch(loops.order[at]);
    if (branch && mayBeConstant(branch.start.reg, loop, DEEPEST_CONDITION)) return true;
  }
  return false;
}

function mayBeConstant(reg: Reg, loop: Loop, levels: u32): bool {
  const def = regs.def[reg];
  if (def.opcode.computes == Computes.Constant) return true;
  if (!loop.contains(def.block)) return false;
  if (def.is(Trait.Phi) || !levels) return true;
  if (def.opcode.computes < Computes.Constant) return false;
  for (let op = def.start.next; op != def.end; op = op.next) if (!mayBeConstant(op.reg, loop, levels - 1)) return false;
  return true;
}

/** Returns whether the loop, which must hold no other, is sure to end within so many trips. */
export function runOnTrial(loop: Loop, mostTrips: u32): bool {
  trial.loop = loop;
  trial.size = trial.bodySize = 0;
  trial.effortBefore = trial.effortAfter = 0;
  trial.decisions = List.create<u32>(scratch);
  for (trial.trips = 1; trial.trips <= mostTrips; trial.trips++) {
    trial.clock++;
    trial.tripSize = 0;
    const decided = trial.decisions.count;
    let repeats = false;
    for (let at = loop.start; at < loop.end; at++) {
      const block = loops.order[at];
      if (block != loop.header && !isEntered(block)) continue;
      if (!runBlock(block)) return false;
      for (let edge = blocks.firstOut[block]; edge; edge = edges.nextOut[edge]) {
        const to = edges.to[edge];
        if (to == loop.header) repeats = repeats || goes(block, to, trial.clock);
        // A cycle with several entries is no loop, but its blocks may run more than once in a trip.
        else if (loop.contains(to) && loops.position[to] <= at) return false;
      }
    }
    trial.bodySize = max(trial.bodySize, trial.tripSize);
    if (!repeats) return true;
    if (decided == trial.decisions.count) break;
  }
  return false;
}

function goes(from: Block, to: Block, clock: u32): bool {
  return trial.ranAt[from] == clock && (!trial.wentTo[from] || trial.wentTo[from] == to);
}

function isEntered(block: Block): bool {
  for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) {
    if (goes(edges.from[edge], block, trial.clock)) return true;
  }
  return false;
}

function valueOf(reg: Reg): Value {
  const value = changetype<Value>(trial.values + indexOf(reg) * VALUE_BYTES);
  if (trial.loop.contains(reg.block)) return value;
  const def = regs.def[reg];
  value.kind = def.opcode.computes == Computes.Constant && def.opcode.numberType ? Kind.Constant : 0;
  value.bits = value.kind ? normalized(def.start.next.integer, def.opcode.numberType) : indexOf(reg);
  return value;
}

function comingValueOf(phi: Instr): Value {
  return changetype<Value>(trial.coming + indexOf(phi.result) * VALUE_BYTES);
}

/** False if the budget is spent. */
function runBlock(block: Block): bool {
  let instr = blocks.first[block];
  for (; instr.is(Trait.Phi); instr = instrs.next[instr]) choose(instr, comingValueOf(instr));
  for (let phi = blocks.first[block]; phi != instr; phi = instrs.next[phi]) {
    valueOf(phi.result).kind = comingValueOf(phi).kind;
    valueOf(phi.result).bits = comingValueOf(phi).bits;
  }
  for (; !instr.is(Trait.Terminator); instr = instrs.next[instr]) {
    if (!spend(1)) return false;
    runInstr(instr);
    trial.tripSize++;
  }
  trial.ranAt[block] = trial.clock;
  trial.wentTo[block] = indexOf(instr.opcode) == Op.Br ? NO_BLOCK : decide(instr);
  return spend(instr.operandCount);
}

function choose(phi: Instr, result: Value): void {
  const isHeader = phi.block == trial.loop.header;
  result.kind = 0;
  for (let op = phi.start.next; op != phi.end; op = op.plus(2)) {
    const from = op.next.block;
    const isFirstTrip = isHeader && trial.trips == 1;
    if (isFirstTrip ? trial.loop.contains(from) : !goes(from, phi.block, trial.clock - u32(isHeader))) continue;
    const input = valueOf(op.reg);
    const agrees = !result.kind || (result.kind == (input.kind | Kind.Varies) && result.bits == input.bits);
    if (!agrees) return makeUnique(result, phi.result);
    result.kind = input.kind | Kind.Varies;
    result.bits = input.bits;
  }
  spend(phi.operandCount);
}

function makeUnique(value: Value, reg: Reg): void {
  value.kind = Kind.Varies;
  value.bits = mix(trial.clock, indexOf(reg));
}

function runInstr(instr: Instr): void {
  let hash = mix(indexOf(trial.loop), indexOf(instr.opcode));
  let all: u32 = Kind.Constant;
  let any: u32 = 0;
  for (let op = instr.firstInput; op != instr.end; op = op.next) {
    const bits = op.readsVirtual ? valueOf(op.reg).bits : operands.value[op];
    hash = mix(mix(hash, u32(bits)), u32(bits >> 32));
    all &= op.readsVirtual ? valueOf(op.reg).kind : 0;
    any |= op.readsVirtual ? valueOf(op.reg).kind : 0;
  }
  const isFolded = all != 0 && fold(instr);
  const isPlain = !instr.is(DOES_MORE & ~Trait.MayTrap);
  for (let op = instr.start; op != instr.end && op.definesVirtual; op = op.next) {
    const value = valueOf(op.reg);
    value.kind = (any & Kind.Varies) | u32(isFolded);
    value.bits = isFolded ? evaluated : hash;
    if (!isPlain) makeUnique(value, op.reg);
  }
  const slot = hash >> (32 - SEEN_BITS);
  const stays = !isFolded && (!isPlain || trial.seen[slot] != hash);
  trial.seen[slot] = hash;
  trial.size += u32(stays);
  if (isPlain && !(any & Kind.Varies)) return;
  const effort = instr.is(Trait.Call) ? CALL_AND_CALLEE : effortOf(instr);
  trial.effortBefore += effort;
  if (stays) trial.effortAfter += effort;
}

/** For an instruction whose inputs are all constant. */
function fold(instr: Instr): bool {
  const operation = instr.opcode.computes;
  if (operation <= Computes.Constant || operation == Computes.Select || instr.operandCount > 3) return false;
  return evaluate(
    operation,
    instr.opcode.numberType,
    valueOf(instr.start.next.reg).bits,
    valueOf(instr.end.plus(-1).reg).bits,
  );
}

function decide(branch: Instr): Block {
  const condition = valueOf(branch.start.reg);
  trial.effortBefore += 1;
  trial.tripSize++;
  if (!(condition.kind & Kind.Constant) || !decidingBranch(branch.block)) {
    trial.effortAfter += 1;
    trial.size += 1;
    return NO_BLOCK;
  }
  const position = indexOf(branch.opcode) == Op.BrIf ? u32(!u32(condition.bits)) : u32(condition.bits);
  trial.decisions.push(trial.trips);
  trial.decisions.push(indexOf(branch.block));
  trial.decisions.push(position);
  return destinationOf(branch, position);
}
