// Loads at joins: where the value is already at hand at the end of a block's predecessors, from a store or an
// earlier load, a phi takes the place of the load. A predecessor that lacks the value gets a load of its own, if
// it runs rarely enough. At a loop's header, that carries a value round the loop in a register.
//
//   a: store [p], x    b: ...    c: y = load [p]      =>      b: z = load [p]    c: y = phi(x, z)
//
// Cost: linear; each load looks at a bounded number of predecessors and accesses.
import { OperandBit, Trait } from "../abi/ir";
import { Remark } from "../abi/remarks";
import { Field, Hint } from "../abi/target";
import { isBarrier, WRITES_MEMORY } from "../analysis/alias";
import { MAY_STOP, mayStop } from "../analysis/certainty";
import { isFoldedLoad } from "../analysis/cost";
import { dominates, dominators, isReachable } from "../analysis/dominators";
import { areSameExpression } from "../analysis/expression";
import { frequency, needFrequency } from "../analysis/frequency";
import { mayChangeBetween, mayChangeSinceStart, noteAtEnd, prepareMemoryPaths } from "../analysis/memory-paths";
import { addBlockOperand, addDef, addReg, addUse, beginInstr } from "../ir/build";
import { isOpen, mayBeSkipped, solePredecessor, soleSuccessor } from "../ir/cfg";
import {
  canMerge,
  clearKills,
  cloneOnTrial,
  discard,
  emit,
  markOtherTrip,
  merge,
  removeFor,
  replaceReg,
} from "../ir/edit";
import { firstTerminator } from "../ir/layout";
import { Block, blocks, edges, fn, Instr, instrs, NO_BLOCK, NO_INSTR, operands, regs } from "../ir/tables";
import { redirectUse } from "../ir/uses";
import { scratch } from "../store/arena";
import { Column, id, indexOf } from "../store/column";
import { HashChains } from "../store/hash";
import { Opcode, target } from "../target/target";
import { isOrdinaryLoad, isPlainStore } from "../analysis/candidates";
import { Counter } from "../generated/passes";
import { currentDigest } from "../analysis/digest";
import { canForward, forward, isWidened, needsConversion } from "../transform/forward";
import { remark } from "../transform/remarks";
import { count } from "../transform/settings";

/** A join with more ways in seldom has the value on enough of them. */
const MOST_PREDECESSORS: u32 = 4;
/** How many accesses with the same digest are tried as a source. */
const MOST_PROBES: u32 = 8;
/** The new loads may run this often, as a share of the one that they replace. */
const MOST_ADDED: f32 = 0.8;
/** How many blocks may lie between the join and the load. */
const MOST_BLOCKS_BELOW: u32 = 3;

/** By predecessor: a load on trial at its end, and the access that makes it redundant, if there is one. */
const trials = changetype<Column<u32, Instr>>(memory.data(MOST_PREDECESSORS * sizeof<u32>()));
const sources = changetype<Column<u32, Instr>>(memory.data(MOST_PREDECESSORS * sizeof<u32>()));
let table = changetype<HashChains<Instr>>(0);
let capacity: u32 = 0;

export function run(): void {
  needFrequency();
  if (dominators.count < 3 || !(fn.traits & Trait.Loads)) return;
  const end = instrs.count;
  capacity = end + end / 8 + 256;
  prepareMemoryPaths(capacity);
  table = HashChains.create<Instr>(scratch, end, end >> 2);
  for (let index: u32 = 1; index < end; index++) {
    const instr = id<Instr>(index);
    if (!instr.is(Trait.Loads | Trait.Stores) || !instr.block) continue;
    if (isPlainStore(instr) || isCandidate(instr)) table.add(currentDigest(instr), instr);
  }
  for (let at: u32 = 1; at < dominators.count; at++) {
    const block = dominators.preorder[at];
    if (!(blocks.traits[block] & Trait.Loads)) continue;
    const join = joinAbove(block);
    let isCertain = join == block;
    for (let instr = blocks.first[block], next = instr; join && instr; instr = next) {
      next = instrs.next[instr];
      if (!instr.is(MAY_STOP)) continue;
      if (isBarrier(instr)) break;
      if (indexOf(instr) < end && isCandidate(instr) && tryToRemove(instr, join, isCertain)) continue;
      if (mayStop(instr)) isCertain = false;
    }
  }
}

function isCandidate(instr: Instr): bool {
  if (!isOrdinaryLoad(instr) || !instr.result || instr.is(Trait.Convergent | Trait.MayTrap)) return false;
  return instr.opcode.address != 0 && instr.opcode.hints(Hint.PlainLoad) && !instr.is(Trait.Physical);
}

/** The block with several predecessors that alone leads to this one, or none. */
function joinAbove(block: Block): Block {
  for (let steps: u32 = 0; solePredecessor(block); block = solePredecessor(block))
    if (++steps > MOST_BLOCKS_BELOW) return NO_BLOCK;
  let count: u32 = 0;
  for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) {
    const from = edges.from[edge];
    if (++count > MOST_PREDECESSORS || !isReachable(from) || !isOpen(from) || !endsQuietly(from)) return NO_BLOCK;
  }
  return block == fn.entry ? NO_BLOCK : block;
}

/** The loads on trial go before the terminators, which must not write memory or define what they read. */
function endsQuietly(block: Block): bool {
  for (let instr = firstTerminator(block); instr; instr = instrs.next[instr]) {
    if (instr.is(WRITES_MEMORY | Trait.MayTrap | Trait.Loads) || instr.result) return false;
  }
  return true;
}

function tryToRemove(load: Instr, join: Block, isCertain: bool): bool {
  if (instrs.count + 2 * MOST_PREDECESSORS > capacity || !isWorthTrying(load, join) || mayChangeSinceStart(join, load))
    return false;
  const instrCount = instrs.count;
  const operandCount = operands.count;
  const regCount = regs.count;
  let made: u32 = 0;
  let added: f32 = 0;
  for (let edge = blocks.firstIn[join]; edge; edge = edges.nextIn[edge], made++) {
    const from = edges.from[edge];
    const trial = (trials[made] = emitTrial(load, from, join));
    const source = (sources[made] = findSource(trial));
    if (source) added += source.is(Trait.Stores) && needsConversion(source, trial) ? frequency.ofBlock[from] : 0;
    else added += isCertain && soleSuccessor(from) ? frequency.ofBlock[from] : f32.MAX_VALUE;
  }
  if (added >= frequency.ofBlock[load.block] * MOST_ADDED) {
    while (made--) {
      if (sources[made]) remark(Remark.NotColder, load, sources[made]);
      discard(trials[made]);
    }
    // Most trials fail, and their rows would make the tables grow.
    instrs.count = instrCount;
    operands.count = operandCount;
    regs.count = regCount;
    return false;
  }
  const result = addReg(regs.regClass[load.result]);
  beginInstr();
  addDef(result);
  for (let at: u32 = 0; at < made; at++) {
    addUse(trials[at].result);
    addBlockOperand(trials[at].block);
  }
  const phi = emit(id<Opcode>(target(Field.PhiOpcode)), load, join, blocks.first[join]);
  for (let at: u32 = 0; at < made; at++) keepTrial(trials[at], sources[at]);
  replaceReg(load.result, result);
  remark(Remark.Joined, load, phi);
  removeFor(load, phi);
  count(Counter.Removed);
  return true;
}

/** Whether the address can be formed in the predecessors, and some other access may have it. */
function isWorthTrying(load: Instr, join: Block): bool {
  let varies = false;
  for (let op = load.start.next; op != load.end; op = op.next) {
    if (!op.readsVirtual) continue;
    if (op.reg.block == join && hasPlainInputs(regs.def[op.reg])) varies = true;
    else if (dominates(join, op.reg.block)) return false;
  }
  if (isWidened(load.result) || isFoldedLoad(load)) return false;
  const first = table.first(currentDigest(load));
  return varies || first != load || table.next(first) != NO_INSTR;
}

function hasPlainInputs(phi: Instr): bool {
  if (!phi.is(Trait.Phi)) return false;
  for (let op = phi.start.next; op != phi.end; op = op.plus(2)) {
    if (
      op.detail ||
      op.has(OperandBit.Undef) ||
      regs.regClass[op.reg].commonSubclass(regs.regClass[phi.result]) != regs.regClass[op.reg]
    )
      return false;
  }
  return true;
}

/** The load as it would be at the end of `from`, with each phi of the join replaced by its input from there. */
function emitTrial(load: Instr, from: Block, join: Block): Instr {
  const trial = cloneOnTrial(load, from, firstTerminator(from));
  for (let op = trial.start.next; op != trial.end; op = op.next) {
    if (!op.readsVirtual || op.reg.block != join) continue;
    const phi = regs.def[op.reg];
    let input = phi.start.next;
    while (input.next.block != from) input = input.plus(2);
    redirectUse(op, input.reg);
  }
  markOtherTrip(trial);
  noteAtEnd(trial);
  return trial;
}

function findSource(trial: Instr): Instr {
  let probes = MOST_PROBES;
  for (let other = table.first(currentDigest(trial)); other && probes--; other = table.next(other)) {
    if (!other.block || !dominates(other.block, trial.block) || mayBeSkipped(other)) continue;
    const fits = other.is(Trait.Stores)
      ? canForward(other, trial)
      : areSameExpression(other, trial) && canMerge(trial, other);
    if (fits && !mayChangeBetween(other, trial)) return other;
  }
  return NO_INSTR;
}

function keepTrial(trial: Instr, source: Instr): void {
  if (source.is(Trait.Stores)) return forward(source, trial);
  if (source) return merge(trial, source);
  for (let op = trial.start; op != trial.end; op = op.next) if (op.readsVirtual) clearKills(op.reg);
}
