// Sinking to cold code: an instruction that only some paths need moves to those paths, with a clone for each.
// The blocks are chosen on the dominator tree, to cover all uses at the least total frequency. Blocks and
// instructions are taken last to first, so that a chain follows its user in one sweep.
// Invariant: each new place dominates the uses that it serves, and lies in no loop that the old one was outside.
// Cost: linear, since each instruction looks at a bounded part of the tree.
import { BlockFlag, FunctionFlag, OperandBit, Trait } from "../abi/ir";
import { Remark } from "../abi/remarks";
import { Hint } from "../abi/target";
import { mayTrap, traps } from "../analysis/alias";
import { hasCallBefore, prepareCalls } from "../analysis/calls";
import { isMovable } from "../analysis/candidates";
import { dominates, dominators, isReachable } from "../analysis/dominators";
import { frequency, needFrequency } from "../analysis/frequency";
import { loops } from "../analysis/loops";
import { blamedWriter, mayChangeBefore, prepareMemoryPaths } from "../analysis/memory-paths";
import { clobbersLiveRegister, isDeadWrite, isInvariantRegister } from "../analysis/registers";
import { Counter } from "../generated/passes";
import { solePredecessor } from "../ir/cfg";
import { clearKills, emitClone, moveBefore } from "../ir/edit";
import { firstOrdinary } from "../ir/layout";
import { Block, blocks, fn, Instr, instrs, NO_INSTR, Operand, operands, Reg, regs } from "../ir/tables";
import { redirectUse, undefineUse } from "../ir/uses";
import { scratch } from "../store/arena";
import { Column } from "../store/column";
import { sortBy } from "../store/sort";
import { isWasm } from "../target/target";
import { refuse, remark } from "../transform/remarks";
import { count } from "../transform/settings";

const MOST_USES: u32 = 32;
const MOST_BLOCKS: u32 = 48;
const MOST_PLACES: u32 = 4;
/** A JIT's loop has many side exits, and a value that is kept for them alone takes a register from the loop. */
const MOST_PLACES_IN_WASM: u32 = 12;
/** Its engine schedules the code again, so a move pays for its bytes only if the new places run clearly less often. */
const SHARE_THAT_PAYS_IN_WASM: f32 = 0.9;

/** The part of the dominator tree between the instruction at hand and its uses. */
@unmanaged
class Cover {
  count: u32;
  reachedBy: Column<Block, Instr>;
  hasUse: Column<Block, bool>;
  isPicked: Column<Block, bool>;
  /** The least total frequency, and the number of places, that cover the uses below a block. */
  below: Column<Block, f32>;
  placesBelow: Column<Block, u32>;
}

const cover = changetype<Cover>(memory.data(offsetof<Cover>()));
const tree = changetype<Column<u32, Block>>(memory.data(MOST_BLOCKS * sizeof<u32>()));
const places = changetype<Column<u32, Block>>(memory.data(MOST_BLOCKS * sizeof<u32>()));

export function run(): void {
  needFrequency();
  if (dominators.count < 3) return;
  if (MACHINE) prepareCalls();
  prepareMemoryPaths(instrs.count);
  cover.reachedBy = scratch.zeroed<Block, Instr>(blocks.count);
  cover.hasUse = scratch.column<Block, bool>(blocks.count);
  cover.isPicked = scratch.column<Block, bool>(blocks.count);
  cover.below = scratch.column<Block, f32>(blocks.count);
  cover.placesBelow = scratch.column<Block, u32>(blocks.count);
  for (let at = dominators.count; at-- > 0;) {
    const block = dominators.preorder[at];
    if (dominators.size[block] == 1) continue;
    for (let instr = blocks.last[block], previous = instr; instr; instr = previous) {
      previous = instrs.previous[instr];
      if (!isMovable(instr) || isPlainlyNeeded(instr.result, block)) continue;
      if (collectTree(instr) && maySink(instr)) sink(instr);
    }
  }
}

/** A quick answer for most instructions. It also holds where there is no result, or no use. */
function isPlainlyNeeded(result: Reg, home: Block): bool {
  if (!regs.useCount[result]) return true;
  const user = operands.user[regs.firstUse[result]];
  return user.block == home && !user.is(Trait.Phi | Trait.Debug);
}

/** The block where a use needs its value: for a phi, the one that the input comes from. */
function blockOfUse(use: Operand): Block {
  const user = operands.user[use];
  return user.is(Trait.Phi) ? use.next.block : user.block;
}

function maySink(instr: Instr): bool {
  if (instr.opcode.hints(Hint.NoSink)) return refuse(Remark.Forbidden, instr);
  if (traps(instr)) return refuse(Remark.MayTrap, instr);
  if (MACHINE && instr.is(Trait.Loads) && followsImplicitNullTest(instr.block) && mayTrap(instr))
    return refuse(Remark.Forbidden, instr);
  for (let op = instr.start.next; op != instr.end; op = op.next) {
    if (op.definesVirtual) return false;
    if (op.isPhysical && !(op.has(OperandBit.Def) ? isDeadWrite(op) : isInvariantRegister(op.physical))) return false;
  }
  return true;
}

function followsImplicitNullTest(block: Block): bool {
  return (blocks.flags[solePredecessor(block)] & BlockFlag.ImplicitNullTest) != 0;
}

/** Returns false if the instruction's own block needs it, or the tree is too large. */
function collectTree(instr: Instr): bool {
  const home = instr.block;
  if (regs.useCount[instr.result] - 1 >= MOST_USES) return false;
  for (let use = regs.firstUse[instr.result]; use; use = operands.nextUse[use]) {
    if (blockOfUse(use) == home && !use.has(OperandBit.Debug)) return false;
  }
  cover.count = 0;
  for (let use = regs.firstUse[instr.result]; use; use = operands.nextUse[use]) {
    if (use.has(OperandBit.Debug)) continue;
    const used = blockOfUse(use);
    if (!isReachable(used) || operands.user[use].is(Trait.Label) || use.has(OperandBit.Undef)) return false;
    for (let block = used; block != home && cover.reachedBy[block] != instr; block = dominators.parent[block]) {
      if (cover.count == MOST_BLOCKS) return false;
      tree[cover.count++] = block;
      enter(block, instr);
    }
    cover.hasUse[used] = true;
  }
  enter(home, instr);
  return true;
}

function enter(block: Block, instr: Instr): void {
  cover.reachedBy[block] = instr;
  cover.hasUse[block] = false;
  cover.below[block] = 0;
  cover.placesBelow[block] = 0;
}

function sink(instr: Instr): void {
  const home = instr.block;
  sortBy<Block, u32>(tree, 0, cover.count, dominators.start);
  for (let at = cover.count; at-- > 0;) pick(tree[at], home);
  if (cover.placesBelow[home] > (mayClone(instr) ? (isWasm() ? MOST_PLACES_IN_WASM : MOST_PLACES) : 1)) return;
  if (cover.below[home] >= frequency.ofBlock[home] * (isWasm() ? SHARE_THAT_PAYS_IN_WASM : 1.01)) return;
  let count: u32 = 0;
  for (let at: u32 = 0; at < cover.count; at++) {
    const block = tree[at];
    if (!cover.isPicked[block] || (count && dominates(places[count - 1], block))) continue;
    if (!suits(instr, block)) return;
    places[count++] = block;
  }
  place(instr, count);
}

/** Two copies of a load could see two values, if another thread writes between them. */
function mayClone(instr: Instr): bool {
  if (instr.is(Trait.Loads) && !instr.is(Trait.ConstantLoad)) return false;
  return !instr.opcode.hints(Hint.NotDuplicable) && !(fn.flags & FunctionFlag.OptimizeSize);
}

/** A block takes over from those below it unless they run less often in all. */
function pick(block: Block, home: Block): void {
  const loop = loops.innermost[block];
  const isAllowed = (!loop || loop.contains(home)) && !block.isEnteredUnseen;
  const own = isAllowed ? frequency.ofBlock[block] : f32.MAX_VALUE;
  const isPicked = (cover.isPicked[block] = cover.hasUse[block] || own * 0.9 <= cover.below[block]);
  const parent = dominators.parent[block];
  cover.below[parent] += isPicked ? own : cover.below[block];
  cover.placesBelow[parent] += isPicked ? 1 : cover.placesBelow[block];
}

function suits(instr: Instr, block: Block): bool {
  if (clobbersLiveRegister(instr, block, firstOrdinary(block))) return refuse(Remark.PhysicalRegister, instr);
  let inputs: u32 = 0;
  for (let op = instr.start; op != instr.end; op = op.next) if (op.readsVirtual) inputs++;
  // The inputs now live as long as the result did.
  if (inputs > 2 || (MACHINE && inputs > 1 && hasCallBefore(instr, block))) return refuse(Remark.Pressure, instr);
  if (!instr.is(Trait.Loads) || (instr.is(Trait.ConstantLoad) && !mayTrap(instr))) return true;
  if (!mayChangeBefore(instr, block)) return true;
  return refuse(Remark.Clobbered, instr, blamedWriter());
}

function place(instr: Instr, placeCount: u32): void {
  const result = instr.result;
  for (let op = instr.start; op != instr.end; op = op.next) if (op.readsVirtual) clearKills(op.reg);
  for (let at = placeCount; at-- > 1;) {
    const clone = emitClone(instr, places[at], firstOrdinary(places[at]));
    for (let use = regs.firstUse[result], next = use; use; use = next) {
      next = operands.nextUse[use];
      if (dominates(places[at], blockOfUse(use))) redirectUse(use, clone.result);
    }
  }
  moveBefore(instr, places[0], firstOrdinary(places[0]));
  for (let use = regs.firstUse[result], next = use; use; use = next) {
    next = operands.nextUse[use];
    if (!dominates(places[0], blockOfUse(use))) undefineUse(use);
  }
  count(Counter.Sunk);
  remark(Remark.Sunk, instr, NO_INSTR, placeCount);
}
