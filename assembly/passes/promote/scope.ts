// The part of a function in which locations are promoted: a loop with its exits, or, for cycles that are no loop,
// all that follows the entry block. Each of its blocks has a place, and a weight that says how often it runs.
import { FunctionFlag, OperandBit, Trait } from "../../abi/ir";
import { Hint } from "../../abi/target";
import { IMMOVABLE } from "../../analysis/cost";
import { dominates, dominators, isReachable } from "../../analysis/dominators";
import { frequency, needFrequency } from "../../analysis/frequency";
import { Loop, loops } from "../../analysis/loops";
import { isInvariantRegister } from "../../analysis/registers";
import { clearKills, moveBefore } from "../../ir/edit";
import { Block, blocks, edges, fn, Instr, Operand, regs } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column } from "../../store/column";

/** Without a profile, a cycle is taken to run at least this often once it is entered, however many exits it has. */
const ASSUMED_TRIPS: f32 = 16;
/** How long a chain of instructions in the scope may compute an address. */
const ADDRESS_DEPTH: u32 = 4;
const VARIES: u32 = IMMOVABLE | Trait.Loads | Trait.MayTrap | Trait.Physical | Trait.Convergent | Trait.Undefined;

@unmanaged
class Scope {
  /** None for the whole function. */
  loop: Loop;
  /** Place 0 is the preheader's. The blocks inside follow, with forward edges going to later places, then the exits. */
  block: Column<u32, Block>;
  firstExit: u32;
  count: u32;
  /** 0 for any block that is not inside or an exit. */
  place: Column<Block, u32>;
  weight: Column<u32, f32>;
  /** Above the id of any block, those that the pass adds included. */
  capacity: u32;
}

export const scope = changetype<Scope>(memory.data(offsetof<Scope>()));

export function prepareScopes(): void {
  const capacity = (scope.capacity = blocks.count + edges.count + loops.count);
  scope.block = scratch.column<u32, Block>(capacity);
  scope.weight = scratch.column<u32, f32>(capacity);
  scope.place = scratch.zeroed<Block, u32>(capacity);
  scope.count = 0;
}

export function openScope(loop: Loop): void {
  for (let at: u32 = 1; at < scope.count; at++) scope.place[scope.block[at]] = 0;
  scope.loop = loop;
  scope.count = 1;
  for (let at = loop ? loop.start : 1; at < loop.end; at++) addToScope(loops.order[at]);
  scope.firstExit = scope.count;
  for (let at: u32 = 1; at < scope.firstExit; at++) {
    for (let edge = blocks.firstOut[scope.block[at]]; edge; edge = edges.nextOut[edge]) {
      if (!scope.place[edges.to[edge]]) addToScope(edges.to[edge]);
    }
  }
}

function addToScope(block: Block): void {
  scope.place[block] = scope.count;
  scope.block[scope.count++] = block;
}

export function replaceExit(at: u32, block: Block): void {
  scope.place[scope.block[at]] = 0;
  scope.place[block] = at;
  scope.block[at] = block;
}

export function isInside(block: Block): bool {
  return scope.place[block] - 1 < scope.firstExit - 1;
}

export function weighScope(): void {
  needFrequency();
  const loop = scope.loop;
  const trips = loop ? frequency.trips[loop] : ASSUMED_TRIPS;
  const share: f32 = fn.flags & FunctionFlag.HasProfile ? 1 : min<f32>(1, trips / ASSUMED_TRIPS);
  scope.weight[0] = loop ? (share * frequency.ofBlock[loop.header]) / trips : 1;
  for (let at = scope.firstExit; at < scope.count; at++) scope.weight[at] = 0;
  // Frequencies leave out the cycles that are no loop. Such a cycle covers the places that its last edge goes back over.
  let cycleStart = scope.firstExit;
  for (let at = scope.firstExit; --at;) {
    const block = scope.block[at];
    for (let edge = blocks.firstOut[block]; edge; edge = edges.nextOut[edge]) {
      const to = scope.place[edges.to[edge]];
      if (to >= scope.firstExit) scope.weight[to] += share * frequency.ofBlock[block] * frequency.chance[edge];
      else if (to <= at && !dominates(edges.to[edge], block)) cycleStart = min(cycleStart, to);
    }
    scope.weight[at] = frequency.ofBlock[block] * (at >= cycleStart ? ASSUMED_TRIPS : 1);
  }
}

/** Whether the function has a cycle with several entries outside all its loops. */
export function hasCycleOutsideLoops(): bool {
  for (let index: u32 = 0; index < dominators.retreatCount; index++) {
    const block = dominators.retreats[index];
    const at = loops.position[block];
    for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) {
      const from = edges.from[edge];
      if (!isReachable(from) || loops.position[from] < at || dominates(block, from)) continue;
      const loop = loops.innermost[block];
      if (!(loop.header == block ? loop.parent : loop)) return true;
    }
  }
  return false;
}

/** Whether the operand holds one value throughout the scope, which `makeAvailable` can have ready before it. */
export function isFixed(op: Operand, depth: u32 = 0): bool {
  if (!op.readsVirtual) return !op.isPhysical || (!op.has(OperandBit.Def) && isInvariantRegister(op.physical));
  const def = regs.def[op.reg];
  if (op.has(OperandBit.Undef) || !isInside(def.block)) return !op.has(OperandBit.Undef) && !def.is(Trait.Terminator);
  if (depth == ADDRESS_DEPTH || def.is(VARIES) || def.opcode.hints(Hint.NoHoist) || def.operandCount > 4) return false;
  for (let input = def.start; input != def.end; input = input.next) if (!isFixed(input, depth + 1)) return false;
  return true;
}

/** Moves what computes the inputs of an instruction in the preheader to just before it. They must be fixed. */
export function makeAvailable(user: Instr): void {
  for (let op = user.start; op != user.end; op = op.next) {
    if (!op.readsVirtual) continue;
    clearKills(op.reg);
    const def = regs.def[op.reg];
    if (!isInside(def.block)) continue;
    moveBefore(def, user.block, user);
    makeAvailable(def);
  }
}
