// The engine's own bookkeeping, which only a fault in a pass can break: the layout, the edges and the use lists.
// Every walk is bounded, and checks an id before it follows it.
import { OperandBit, OperandKind, Trait } from "../abi/ir";
import { Rule } from "../abi/verify";
import { Block, blocks, Edge, edges, fn, Instr, instrs, NO_BLOCK, NO_INSTR, NO_OPERAND } from "../ir/tables";
import { Operand, operands, Reg, regs } from "../ir/tables";
import { scratch } from "../store/arena";
import { Column, id, indexOf } from "../store/column";
import { reject, rejectBlock, rejectInstr, rejectOperand } from "./reject";

export function checkLinks(): void {
  const owners = scratch.zeroed<Operand, Instr>(operands.count);
  const uses = scratch.zeroed<Reg, u32>(regs.count);
  const listings = scratch.zeroed<Edge, u8>(edges.count);
  let previous = NO_BLOCK;
  for (let block = fn.entry; block; block = blocks.next[block]) {
    if (indexOf(block) >= blocks.count || blocks.previous[block] != previous) rejectBlock(Rule.Layout, previous);
    checkInstructions(block, owners, uses);
    checkEdgeList(block, blocks.firstOut[block], edges.nextOut, edges.from, listings, 1);
    checkEdgeList(block, blocks.firstIn[block], edges.nextIn, edges.to, listings, 2);
    previous = block;
  }
  if (fn.lastBlock != previous) rejectBlock(Rule.Layout, previous);
  for (let at: u32 = 1; at < edges.count; at++) {
    const edge = id<Edge>(at);
    if (listings[edge] == 1 || listings[edge] == 2) rejectBlock(Rule.Edges, edges.from[edge]);
  }
  for (let at: u32 = 1; at < regs.count; at++) checkUseList(id<Reg>(at), owners, uses[id<Reg>(at)]);
}

function checkInstructions(block: Block, owners: Column<Operand, Instr>, uses: Column<Reg, u32>): void {
  let previous = NO_INSTR;
  for (let instr = blocks.first[block]; instr; instr = instrs.next[instr]) {
    if (indexOf(instr) >= instrs.count || instr.block != block || instrs.previous[instr] != previous) {
      rejectBlock(Rule.Layout, block);
    }
    if (indexOf(instr.start) > indexOf(instr.end) || indexOf(instr.end) > operands.count)
      rejectBlock(Rule.Layout, block);
    for (let op = instr.start; op != instr.end; op = op.next) {
      owners[op] = instr;
      if ((op.isPhysical || op.kind == OperandKind.Mask) && !instr.is(Trait.Physical)) rejectInstr(Rule.Traits, instr);
      if (op.kind != OperandKind.Virtual) continue;
      if (indexOf(op) >= indexOf(instr.virtualEnd)) rejectInstr(Rule.Traits, instr);
      if (operands.value[op] - 1 >= regs.count - 1) rejectInstr(Rule.UseLists, instr);
      if (op.readsVirtual) uses[op.reg] += 1;
      else if (regs.def[op.reg] != instr) rejectOperand(Rule.DefinedOnce, instr, op);
    }
    previous = instr;
  }
  if (blocks.last[block] != previous) rejectBlock(Rule.Layout, block);
}

/** Sets `bit` for each edge of the list. An edge must be in the lists of both its ends. */
function checkEdgeList(
  block: Block,
  first: Edge,
  next: Column<Edge, Edge>,
  end: Column<Edge, Block>,
  listings: Column<Edge, u8>,
  bit: u8,
): void {
  for (let edge = first; edge; edge = next[edge]) {
    if (indexOf(edge) >= edges.count || end[edge] != block || listings[edge] & bit) rejectBlock(Rule.Edges, block);
    listings[edge] |= bit;
  }
}

function checkUseList(reg: Reg, owners: Column<Operand, Instr>, uses: u32): void {
  let counted: u32 = 0;
  let previous = NO_OPERAND;
  for (let op = regs.firstUse[reg]; op; op = operands.nextUse[op]) {
    const isUse = indexOf(op) < operands.count && op.readsVirtual && op.reg == reg;
    if (!isUse || !owners[op] || owners[op] != operands.user[op] || operands.previousUse[op] != previous)
      rejectList(reg);
    if (!op.has(OperandBit.Debug)) counted++;
    uses--;
    previous = op;
  }
  if (uses || counted != regs.useCount[reg]) rejectList(reg);
}

function rejectList(reg: Reg): void {
  reject(Rule.UseLists, fn.entry, NO_INSTR, OperandKind.Virtual, indexOf(reg));
}
