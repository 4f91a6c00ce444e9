// Variables into SSA form, after Cytron and others (1991): phis at the iterated dominance frontier of the sets,
// then one walk of the dominator tree. A variable matters only below the last set that dominates all its gets, so no
// phi is planned outside that part of the tree, and a planned phi is made only if something reads it.
// Cost: near linear in the function and the inputs of the planned phis.
import { WasmOp } from "../abi/wasm";
import { dominates, dominators } from "../analysis/dominators";
import { addBlockOperand, addDef, addReg, addUse, beginInstr, endInstr } from "../ir/build";
import { discard } from "../ir/edit";
import { insertBefore } from "../ir/layout";
import { Block, blocks, Edge, edges, Instr, instrs, operands, Reg, regs } from "../ir/tables";
import { redirectAllUses } from "../ir/uses";
import { scratch } from "../store/arena";
import { Column, id, indexOf } from "../store/column";
import { Opcode } from "../target/target";
import { findFrontiers, Frontier } from "../analysis/frontiers";

@unmanaged
@final
class Variable {
  declaration: Instr;
  lastSet: Instr;
  /** The blocks of its first and its last get, in preorder. None if it is never read. */
  firstGet: Block;
  lastGet: Block;
  /** Where the walk stands. */
  value: Reg;
}

@unmanaged
@final
class PlannedPhi {
  variable: Variable;
  block: Block;
  result: Reg;
  /** In the order of the block's edges. */
  inputs: Column<u32, Reg>;
  nextInBlock: PlannedPhi;
  nextNeeded: PlannedPhi;
  isNeeded: bool;
}

/** What a variable held before a block changed it. */
@unmanaged
@final
class Undo {
  variable: Variable;
  value: Reg;
  block: Block;
  earlier: Undo;
}

let variables: usize = 0;
let variableCount: u32 = 0;
let earlierSet = changetype<Column<Instr, Instr>>(0);
let planned = changetype<Column<Block, PlannedPhi>>(0);
let undo = changetype<Undo>(0);

function variableAt(number: u32): Variable {
  return changetype<Variable>(variables + number * offsetof<Variable>());
}

export function prepareVariables(count: u32): void {
  variableCount = count;
  variables = scratch.takeZeroed((count + 1) * offsetof<Variable>());
  earlierSet = scratch.column<Instr, Instr>(instrs.count);
}

/** Blocks must be noted after those that dominate them. Returns whether the variable exists there. */
export function noteGet(number: u32, block: Block): bool {
  const variable = variableAt(number);
  if (!variable.firstGet) variable.firstGet = block;
  variable.lastGet = block;
  return exists(variable, block);
}

/** The same. The set that declares a variable has its number negated. */
export function noteSet(number: i32, set: Instr): bool {
  const variable = variableAt(abs(number));
  if (number < 0) variable.declaration = set;
  earlierSet[set] = variable.lastSet;
  variable.lastSet = set;
  return exists(variable, set.block);
}

function exists(variable: Variable, block: Block): bool {
  return indexOf(variable.declaration) != 0 && dominates(variable.declaration.block, block);
}

export function buildSsa(): void {
  const firstPhi = regs.count;
  const inputOf = scratch.column<Edge, u32>(edges.count);
  const inputCount = scratch.zeroed<Block, u32>(blocks.count);
  for (let at: u32 = 1; at < dominators.count; at++) {
    const block = dominators.preorder[at];
    for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) {
      inputOf[edge] = inputCount[block];
      inputCount[block] += 1;
    }
  }
  planPhis(inputCount);
  undo = changetype<Undo>(0);
  for (let at: u32 = 0; at < dominators.count; at++) rename(dominators.preorder[at], inputOf);
  makeNeededPhis(firstPhi);
}

function planPhis(inputCount: Column<Block, u32>): void {
  const frontiers = findFrontiers();
  planned = scratch.zeroed<Block, PlannedPhi>(blocks.count);
  for (let number: u32 = 1; number <= variableCount; number++) {
    const variable = variableAt(number);
    if (!variable.firstGet) continue;
    const top = topOf(variable);
    for (let set = variable.lastSet; set; set = earlierSet[set]) {
      if (dominates(top, set.block)) planAt(frontiers[set.block], number, dominators.start[top], frontiers, inputCount);
    }
  }
}

/** A get in the block of a set comes before that set, since the host answers the later ones. */
function topOf(variable: Variable): Block {
  const first = variable.firstGet;
  for (let set = variable.lastSet; set; set = earlierSet[set]) {
    if (set.block != first && dominates(set.block, first) && dominates(set.block, variable.lastGet)) return set.block;
  }
  return variable.declaration.block;
}

/** A cell that waits to be searched. */
@unmanaged
@final
class Waiting {
  heap: Frontier;
  next: Waiting;
}

let waiting = changetype<Waiting>(0);
let spareWaiting = changetype<Waiting>(0);

function planAt(
  start: Frontier,
  number: u32,
  least: u32,
  frontiers: Column<Block, Frontier>,
  inputCount: Column<Block, u32>,
): void {
  const variable = variableAt(number);
  waiting = spareWaiting = changetype<Waiting>(0);
  wait(start, number, least);
  while (waiting) {
    const heap = waiting.heap;
    spareWaiting = waiting;
    waiting = waiting.next;
    wait(heap.left, number, least);
    wait(heap.right, number, least);
    const block = heap.block;
    if (planned[block] && planned[block].variable == variable) continue;
    const phi = changetype<PlannedPhi>(scratch.take(offsetof<PlannedPhi>()));
    phi.variable = variable;
    phi.block = block;
    phi.result = addReg(regs.regClass[variable.declaration.start.next.reg]);
    phi.inputs = scratch.column<u32, Reg>(inputCount[block]);
    phi.nextInBlock = planned[block];
    phi.isNeeded = false;
    planned[block] = phi;
    wait(frontiers[block], number, least);
  }
}

function wait(heap: Frontier, number: u32, least: u32): void {
  if (!heap || heap.depth < least || heap.mark == number) return;
  heap.mark = number;
  const entry = spareWaiting ? spareWaiting : changetype<Waiting>(scratch.take(offsetof<Waiting>()));
  spareWaiting = changetype<Waiting>(0);
  entry.heap = heap;
  entry.next = waiting;
  waiting = entry;
}

function rename(block: Block, inputOf: Column<Edge, u32>): void {
  for (; undo && !dominates(undo.block, block); undo = undo.earlier) undo.variable.value = undo.value;
  for (let phi = planned[block]; phi; phi = phi.nextInBlock) assign(phi.variable, phi.result, block);
  for (let instr = blocks.first[block], next = instr; instr; instr = next) {
    next = instrs.next[instr];
    const opcode = indexOf(instr.opcode);
    if (opcode == WasmOp.GetVariable) redirectAllUses(instr.result, variableAt(operands.value[instr.start.next]).value);
    else if (opcode != WasmOp.SetVariable) continue;
    else assign(variableAt(abs(i32(operands.value[instr.start]))), instr.start.next.reg, block);
    discard(instr);
  }
  for (let edge = blocks.firstOut[block]; edge; edge = edges.nextOut[edge]) {
    for (let phi = planned[edges.to[edge]]; phi; phi = phi.nextInBlock) phi.inputs[inputOf[edge]] = phi.variable.value;
  }
}

function assign(variable: Variable, value: Reg, block: Block): void {
  const entry = changetype<Undo>(scratch.take(offsetof<Undo>()));
  entry.variable = variable;
  entry.value = variable.value;
  entry.block = block;
  entry.earlier = undo;
  undo = entry;
  variable.value = value;
}

function makeNeededPhis(firstPhi: u32): void {
  const phiOf = scratch.column<u32, PlannedPhi>(regs.count - firstPhi);
  let needed = changetype<PlannedPhi>(0);
  for (let at: u32 = 1; at < dominators.count; at++) {
    for (let phi = planned[dominators.preorder[at]]; phi; phi = phi.nextInBlock) {
      phiOf[indexOf(phi.result) - firstPhi] = phi;
      if (regs.useCount[phi.result]) needed = need(phi, needed);
    }
  }
  while (needed) {
    const phi = needed;
    needed = phi.nextNeeded;
    beginInstr();
    addDef(phi.result);
    for (let edge = blocks.firstIn[phi.block], at: u32 = 0; edge; edge = edges.nextIn[edge], at++) {
      const input = phi.inputs[at];
      addUse(input);
      addBlockOperand(edges.from[edge]);
      if (indexOf(input) >= firstPhi) needed = need(phiOf[indexOf(input) - firstPhi], needed);
    }
    const opcode = id<Opcode>(WasmOp.Phi);
    insertBefore(endInstr(opcode, opcode.traits, 0), phi.block, blocks.first[phi.block]);
  }
}

function need(phi: PlannedPhi, list: PlannedPhi): PlannedPhi {
  if (phi.isNeeded) return list;
  phi.isNeeded = true;
  phi.nextNeeded = list;
  return phi;
}
