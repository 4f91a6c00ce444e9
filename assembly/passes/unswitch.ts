// Loop unswitching: a two-way branch on a condition from outside the loop is decided once, in the preheader, which
// chooses between two versions of the loop. Only innermost loops are copied, and each further round halves the
// size that one may have.
//
//   loop: if (c) a else b      =>      if (c) { loop: a } else { loop: b }
//
// Cost: linear; a round copies no instruction twice.
import { OperandKind, Trait } from "../abi/ir";
import { Remark } from "../abi/remarks";
import { areSameOperand } from "../analysis/expression";
import { hasLoops, Loop, loopHeadedBy, loops, needLoops, NO_LOOP } from "../analysis/loops";
import { Counter, Option } from "../generated/passes";
import { addEdge } from "../ir/build";
import { clearKills, emitClone, emitJump } from "../ir/edit";
import { firstTerminator } from "../ir/layout";
import { Block, blocks, edges, Instr, NO_INSTR, operands } from "../ir/tables";
import { scratch } from "../store/arena";
import { Column, id, indexOf } from "../store/column";
import { remark } from "../transform/remarks";
import { decidingBranch, destinationOf, jumpInstead, removeFrom } from "../transform/branches";
import { canCopy, copies, copyLoop, finishCopies, noteCopiedValues, prepareCopies } from "../transform/loop-copy";
import { beginReshaping, isIn, needPreheader } from "../transform/loop-shape";
import { count, options } from "../transform/settings";

/** Each round can double a loop, so it has at most eight versions. */
const MOST_ROUNDS: u32 = 3;

/** By loop: the branch that leaves it, if it is to be copied. */
let chosen = changetype<Column<Loop, Instr>>(0);

export function run(): void {
  for (let round: u32 = 0; round < MOST_ROUNDS; round++) {
    needLoops();
    beginReshaping();
    if (!hasLoops() || !chooseLoops(options[Option.Limit] >> round)) return;
    prepareCopies();
    for (let at: u32 = 0; at < NO_LOOP.end; at++) {
      const loop = loopHeadedBy(loops.order[at]);
      if (chosen[loop] && !split(loop)) chosen[loop] = NO_INSTR;
    }
    for (let index: u32 = 1; index < loops.count; index++) if (chosen[id<Loop>(index)]) decideBranches(id<Loop>(index));
    finishCopies();
  }
}

function chooseLoops(limit: u32): bool {
  chosen = scratch.zeroed<Loop, Instr>(loops.count);
  let any = false;
  for (let index: u32 = 1; index < loops.count; index++) {
    const loop = id<Loop>(index);
    const branch = loops.height[loop] ? NO_INSTR : findBranch(loop);
    if (!branch) continue;
    if (canCopy(loop, limit)) chosen[loop] = branch;
    else remark(Remark.OverBudget, branch);
    if (chosen[loop]) any = true;
  }
  return any;
}

function findBranch(loop: Loop): Instr {
  for (let at = loop.start; at < loop.end; at++) {
    const block = loops.order[at];
    const branch = edges.nextOut[blocks.firstOut[block]] ? decidingBranch(block) : NO_INSTR;
    if (branch && isInvariantFork(branch, loop)) return branch;
  }
  return NO_INSTR;
}

function isInvariantFork(branch: Instr, loop: Loop): bool {
  let named = 0;
  for (let op = branch.start; op != branch.end; op = op.next) {
    if (op.readsVirtual && isIn(loop, op.reg.block)) return false;
    if (op.kind == OperandKind.Block) named++;
  }
  return branch.start.readsVirtual && named == (branch.is(Trait.Barrier) ? 2 : 1);
}

/** The loop itself serves where the branch takes its first destination, and the copy where it does not. */
function split(loop: Loop): bool {
  const preheader = needPreheader(loop);
  if (!preheader) return false;
  const other = copyLoop(loop, false);
  removeFrom(firstTerminator(preheader));
  const fork = emitClone(chosen[loop], preheader, NO_INSTR);
  let to = loop.header;
  for (let op = fork.start; op != fork.end; op = op.next) {
    if (op.readsVirtual) clearKills(op.reg);
    if (op.kind != OperandKind.Block) continue;
    operands.value[op] = indexOf(to);
    to = other;
  }
  if (!fork.is(Trait.Barrier)) emitJump(preheader, other);
  edges.weight[blocks.firstOut[preheader]] = -1;
  addEdge(preheader, other, -1);
  noteCopiedValues();
  chosen[loop] = fork;
  count(Counter.Loops);
  return true;
}

function decideBranches(loop: Loop): void {
  for (let at = loop.start; at < loop.end; at++) {
    const block = loops.order[at];
    const branch = decidingBranch(block);
    if (!branch || !haveSameCondition(branch, chosen[loop])) continue;
    remark(Remark.GuardHoisted, branch);
    count(Counter.Branches);
    decide(block, 0);
    decide(copies.ofBlock[block], 1);
  }
}

function decide(block: Block, position: u32): void {
  jumpInstead(block, destinationOf(decidingBranch(block), position));
}

function haveSameCondition(a: Instr, b: Instr): bool {
  if (a.opcode != b.opcode || a.operandCount != b.operandCount) return false;
  for (let x = a.start, y = b.start; x != a.end; x = x.next, y = y.next) {
    if (x.kind != y.kind || (x.kind != OperandKind.Block && !areSameOperand(x, y))) return false;
  }
  return true;
}
