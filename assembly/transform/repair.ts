// Restores SSA form where one value has come to have several definitions, as after copying code. Each read of any of
// them is then taken to mean the one that ran last, and gets it through phis where paths join.
//
//   a: x = f()   b: y = f()   c: use(x)      =>      c: z = phi(x, y); use(z)      after addDefinition(x, y)
//
// Cost: two walks of the function, and the SSA builder's.
import { OperandBit, Trait } from "../abi/ir";
import { dominators, needDominators } from "../analysis/dominators";
import { clearKills } from "../ir/edit";
import { Block, blocks, Instr, instrs, Operand, operands, Reg, regs } from "../ir/tables";
import { redirectUse, undefineUse } from "../ir/uses";
import { scratch } from "../store/arena";
import { Column, id, indexOf } from "../store/column";
import {
  beginSsa,
  enterBlock,
  finishSsa,
  leaveBlock,
  newVariable,
  noteRead,
  noteWrite,
  planPhis,
  readVariable,
  Variable,
  writeVariable,
} from "./ssa";

@unmanaged
@final
class Definition {
  original: Reg;
  added: Reg;
  earlier: Definition;
}

@unmanaged
class Repair {
  definitions: Definition;
  /** For the registers below `regCount`. Newer ones are the phis that the repair itself makes. */
  variables: Column<Reg, Variable>;
  regCount: u32;
  /** The inputs of phis that are read at the end of each block. */
  firstInput: Column<Block, Operand>;
  nextInput: Column<Operand, Operand>;
}

const repair = changetype<Repair>(memory.data(offsetof<Repair>()));

export function beginRepair(): void {
  repair.definitions = changetype<Definition>(0);
}

/** `original` need not have a definition of its own, but some definition must come before each read on every path. */
export function addDefinition(original: Reg, added: Reg): void {
  const definition = scratch.make<Definition>();
  definition.original = original;
  definition.added = added;
  definition.earlier = repair.definitions;
  repair.definitions = definition;
}

/** If the graph has changed, its analyses must have been invalidated. */
export function finishRepair(): void {
  if (!repair.definitions) return;
  needDominators();
  beginSsa();
  const variables = (repair.variables = scratch.zeroed<Reg, Variable>((repair.regCount = regs.count)));
  for (let definition = repair.definitions; definition; definition = definition.earlier) {
    const original = definition.original;
    if (!variables[original]) variables[original] = newVariable(regs.regClass[original]);
    assert(!variables[definition.added], "a register stands for two values");
    variables[definition.added] = variables[original];
    clearKills(original);
    clearKills(definition.added);
  }
  listPhiInputs();
  walk(false);
  planPhis();
  walk(true);
  finishSsa();
}

function variableOf(op: Operand): Variable {
  return indexOf(op.reg) < repair.regCount ? repair.variables[op.reg] : changetype<Variable>(0);
}

function listPhiInputs(): void {
  repair.nextInput = scratch.column<Operand, Operand>(operands.count);
  repair.firstInput = scratch.zeroed<Block, Operand>(blocks.count);
  for (let at: u32 = 0; at < dominators.count; at++) {
    for (let phi = blocks.first[dominators.preorder[at]]; phi.is(Trait.Phi); phi = instrs.next[phi]) {
      for (let op = phi.start.next; op != phi.end; op = op.plus(2)) {
        repair.nextInput[op] = repair.firstInput[op.next.block];
        repair.firstInput[op.next.block] = op;
      }
    }
  }
}

/** Notes the reads and writes of the variables, or carries them out. */
function walk(isFinal: bool): void {
  for (let at: u32 = 0; at < dominators.count; at++) {
    const block = dominators.preorder[at];
    if (isFinal) enterBlock(block);
    for (let instr = blocks.first[block]; instr; instr = instrs.next[instr]) visit(instr, block, isFinal);
    for (let op = repair.firstInput[block]; op; op = repair.nextInput[op]) read(op, block, isFinal);
    if (isFinal) leaveBlock();
  }
}

function visit(instr: Instr, block: Block, isFinal: bool): void {
  const start = instr.start;
  // Inputs come after results, and are read before those are written.
  for (let op = instr.is(Trait.Phi) ? start.next : instr.virtualEnd; op != start;) {
    op = id<Operand>(indexOf(op) - 1);
    if (!op.definesVirtual) read(op, block, isFinal);
    else if (variableOf(op) && isFinal) writeVariable(variableOf(op), op.reg);
    else if (variableOf(op)) noteWrite(variableOf(op), block);
  }
}

function read(op: Operand, block: Block, isFinal: bool): void {
  if (!op.readsVirtual || !variableOf(op) || op.has(OperandBit.Undef)) return;
  // A debugger's view must not cause a phi.
  if (operands.user[op].is(Trait.Debug)) {
    if (op.reg.block != block) undefineUse(op);
  } else if (!isFinal) {
    noteRead(variableOf(op), block);
  } else {
    const reg = readVariable(variableOf(op));
    if (reg != op.reg) redirectUse(op, reg);
  }
}
