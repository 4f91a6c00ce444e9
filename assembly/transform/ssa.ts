// The SSA builder, after Cytron and others (1991). Its user says which blocks write and read each variable, and then
// walks the dominator tree in preorder, writing and reading. A read gives the register that holds the variable there.
//
//   beginSsa(); x = newVariable(i32); noteWrite(x, a); noteWrite(x, b); noteRead(x, join); planPhis();
//   for each block: enterBlock(block); writeVariable(x, reg) or readVariable(x); leaveBlock();
//   finishSsa();
//
// Phis are planned at the iterated dominance frontier of the writes, but only below the last write that dominates all
// the reads, and a planned phi is made only if something reads it. The graph must not change from `planPhis` on.
// Cost: near linear in the function and the inputs of the planned phis.
import { Field } from "../abi/target";
import { dominates, dominators, isReachable, needDominators } from "../analysis/dominators";
import { findFrontiers, Frontier } from "../analysis/frontiers";
import { addBlockOperand, addDef, addReg, addUse, beginInstr } from "../ir/build";
import { emit, replaceOperands } from "../ir/edit";
import { Block, blocks, Edge, edges, fn, NO_INSTR, Reg, regs } from "../ir/tables";
import { scratch } from "../store/arena";
import { Column, id, indexOf } from "../store/column";
import { Opcode, RegClass, target } from "../target/target";

/** Twice a register, or one more than the address of a planned phi. 0 before the first write. */
type Value = u32;

@unmanaged
@final
class Mention {
  block: Block;
  earlier: Mention;
}

@unmanaged
@final
export class Variable {
  regClass: RegClass;
  writes: Mention;
  /** Only the blocks that read it before they write it. */
  reads: Mention;
  /** Where the walk stands. */
  value: Value;
  earlier: Variable;
}

@unmanaged
@final
class Phi {
  variable: Variable;
  block: Block;
  /** None until something reads it. */
  result: Reg;
  /** In the order of the block's edges. */
  inputs: Column<u32, Value>;
  nextInBlock: Phi;
  nextUnfinished: Phi;
}

/** What a variable held before a block changed it. */
@unmanaged
@final
class Undo {
  variable: Variable;
  value: Value;
  block: Block;
  earlier: Undo;
}

@unmanaged
class Builder {
  variables: Variable;
  phisOf: Column<Block, Phi>;
  inputCount: Column<Block, u32>;
  inputOf: Column<Edge, u32>;
  block: Block;
  undo: Undo;
  unfinished: Phi;
}

const builder = changetype<Builder>(memory.data(offsetof<Builder>()));

/** Variables last as long as `scratch`. */
export function beginSsa(): void {
  builder.variables = changetype<Variable>(0);
  builder.undo = changetype<Undo>(0);
  builder.unfinished = changetype<Phi>(0);
}

/** Its phis get this class. */
export function newVariable(regClass: RegClass): Variable {
  const variable = scratch.make<Variable>();
  variable.regClass = regClass;
  variable.earlier = builder.variables;
  return (builder.variables = variable);
}

/** Blocks may come in any order, but the reads and writes within one must be noted together and in theirs. */
export function noteWrite(variable: Variable, block: Block): void {
  variable.writes = mention(variable.writes, block);
}

export function noteRead(variable: Variable, block: Block): void {
  if (!variable.writes || variable.writes.block != block) variable.reads = mention(variable.reads, block);
}

function mention(list: Mention, block: Block): Mention {
  if (list && list.block == block) return list;
  const entry = scratch.make<Mention>();
  entry.block = block;
  entry.earlier = list;
  return entry;
}

export function planPhis(): void {
  needDominators();
  builder.phisOf = scratch.zeroed<Block, Phi>(blocks.count);
  let frontiers = changetype<Column<Block, Frontier>>(0);
  for (let variable = builder.variables; variable; variable = variable.earlier) {
    if (!variable.reads || !variable.writes || !variable.writes.earlier) continue;
    if (!frontiers) {
      frontiers = findFrontiers();
      numberInputs();
    }
    const top = lastWriteAboveReads(variable);
    for (let write = variable.writes; write; write = write.earlier) {
      if (dominates(top, write.block)) planFrom(write.block, variable, dominators.start[top], frontiers);
    }
  }
}

function numberInputs(): void {
  builder.inputOf = scratch.column<Edge, u32>(edges.count);
  builder.inputCount = scratch.column<Block, u32>(blocks.count);
  for (let at: u32 = 0; at < dominators.count; at++) {
    const block = dominators.preorder[at];
    let count: u32 = 0;
    for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) builder.inputOf[edge] = count++;
    builder.inputCount[block] = count;
  }
}

/** Control can return to the reads only through this block, so nothing outside its subtree matters to them. */
function lastWriteAboveReads(variable: Variable): Block {
  let first = u32.MAX_VALUE;
  let last: u32 = 0;
  for (let read = variable.reads; read; read = read.earlier) {
    if (!isReachable(read.block)) continue;
    first = min(first, dominators.start[read.block]);
    last = max(last, dominators.start[read.block]);
  }
  let top = first == u32.MAX_VALUE ? fn.entry : blockAboveAllMentions(variable, first, last);
  for (let write = variable.writes; write; write = write.earlier) {
    const start = dominators.start[write.block];
    if (start < first && last - start < dominators.size[write.block] && start > dominators.start[top])
      top = write.block;
  }
  return top;
}

/** A variable that carries a value into one join exists only below the join's immediate dominator. */
function blockAboveAllMentions(variable: Variable, firstRead: u32, lastRead: u32): Block {
  const above = dominators.parent[dominators.preorder[firstRead]];
  for (let write = variable.writes; write; write = write.earlier) if (!dominates(above, write.block)) return fn.entry;
  return dominates(above, dominators.preorder[lastRead]) ? above : fn.entry;
}

/** The cells that wait to be searched are linked through themselves, and each is marked so that it waits once. */
function planFrom(written: Block, variable: Variable, least: u32, frontiers: Column<Block, Frontier>): void {
  const mark = changetype<u32>(variable);
  let waiting = wait(frontiers[written], changetype<Frontier>(0), mark, least);
  while (waiting) {
    const cell = waiting;
    waiting = wait(cell.right, wait(cell.left, cell.nextWaiting, mark, least), mark, least);
    const newest = builder.phisOf[cell.block];
    if (newest && newest.variable == variable) continue;
    const phi = scratch.make<Phi>();
    phi.variable = variable;
    phi.block = cell.block;
    phi.inputs = scratch.zeroed<u32, Value>(builder.inputCount[cell.block]);
    phi.nextInBlock = newest;
    builder.phisOf[cell.block] = phi;
    waiting = wait(frontiers[cell.block], waiting, mark, least);
  }
}

function wait(cell: Frontier, waiting: Frontier, mark: u32, least: u32): Frontier {
  if (!cell || cell.depth < least || cell.mark == mark) return waiting;
  cell.mark = mark;
  cell.nextWaiting = waiting;
  return cell;
}

export function enterBlock(block: Block): void {
  let undo = builder.undo;
  for (; undo && !dominates(undo.block, block); undo = undo.earlier) undo.variable.value = undo.value;
  builder.undo = undo;
  builder.block = block;
  for (let phi = builder.phisOf[block]; phi; phi = phi.nextInBlock) assign(phi.variable, valueOf(phi));
}

/** Where all the inputs have arrived and agree, no phi is needed. */
function valueOf(phi: Phi): Value {
  const first = phi.inputs[0];
  let at = builder.inputCount[phi.block];
  while (--at && phi.inputs[at] == first);
  return first && !at ? first : changetype<u32>(phi) + 1;
}

export function writeVariable(variable: Variable, reg: Reg): void {
  assign(variable, indexOf(reg) << 1);
}

function assign(variable: Variable, value: Value): void {
  // One that no other block reads needs no way back.
  if (variable.reads) {
    const undo = scratch.make<Undo>();
    undo.variable = variable;
    undo.value = variable.value;
    undo.block = builder.block;
    undo.earlier = builder.undo;
    builder.undo = undo;
  }
  variable.value = value;
}

/** Every path must have written it. This may add a phi, which has no inputs until `finishSsa`. */
export function readVariable(variable: Variable): Reg {
  assert(variable.value, "a variable is read before it is written");
  return regOf(variable.value);
}

function regOf(value: Value): Reg {
  if (!(value & 1)) return id<Reg>(value >> 1);
  const phi = changetype<Phi>(value - 1);
  if (phi.result) return phi.result;
  phi.result = addReg(phi.variable.regClass);
  phi.nextUnfinished = builder.unfinished;
  builder.unfinished = phi;
  beginInstr();
  addDef(phi.result);
  emit(id<Opcode>(target(Field.PhiOpcode)), NO_INSTR, phi.block, blocks.first[phi.block]);
  return phi.result;
}

export function leaveBlock(): void {
  for (let edge = blocks.firstOut[builder.block]; edge; edge = edges.nextOut[edge]) {
    for (let phi = builder.phisOf[edges.to[edge]]; phi; phi = phi.nextInBlock) {
      phi.inputs[builder.inputOf[edge]] = phi.variable.value;
    }
  }
}

/** Gives the phis their inputs. On an edge that nothing reaches, a phi takes itself. */
export function finishSsa(): void {
  while (builder.unfinished) {
    const phi = builder.unfinished;
    builder.unfinished = phi.nextUnfinished;
    // Making another phi would disturb the operands of this one.
    for (let at = builder.inputCount[phi.block]; at--;) regOf(phi.inputs[at]);
    beginInstr();
    addDef(phi.result);
    for (let edge = blocks.firstIn[phi.block], at: u32 = 0; edge; edge = edges.nextIn[edge], at++) {
      const input = regOf(phi.inputs[at]);
      assert(input || !isReachable(edges.from[edge]), "a variable is read before it is written");
      addUse(input ? input : phi.result);
      addBlockOperand(edges.from[edge]);
    }
    replaceOperands(regs.def[phi.result]);
  }
}
