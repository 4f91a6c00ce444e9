// Completes a function that has been built: drops the code that nothing reaches, checks that each value and
// variable is defined wherever it is used, and turns the variables into SSA form.
import { FunctionFlag, Trait } from "../abi/ir";
import { WasmOp } from "../abi/wasm";
import { dominates, dominators, isReachable, needDominators } from "../analysis/dominators";
import { invalidateAnalyses } from "../ir/cache";
import { discard } from "../ir/edit";
import { placeBlockBefore } from "../ir/layout";
import { Block, blocks, edges, fn, instrs, NO_BLOCK, NO_EDGE, operands, regs } from "../ir/tables";
import { scratch } from "../store/arena";
import { indexOf } from "../store/column";
import { reserve } from "../store/heap";
import { LARGE_TABLE } from "../store/table";
import { buildSsa, noteGet, noteSet, prepareVariables } from "./variables";

/** For each instruction: the least that making SSA, optimizing and emitting add to the memory. */
const BYTES_TO_COME: u32 = 40;

/**
 * Returns 0 if all is well. For a misplaced use, the upper half has its opcode and the lower that of the definition.
 * For a block without a terminator, the upper half is 0.
 */
export function wasmFinish(variableCount: u32): u32 {
  if (instrs.count >= LARGE_TABLE) reserve(instrs.count * BYTES_TO_COME);
  needDominators();
  prepareVariables(variableCount);
  const fault = checkUses();
  const hasUnreachable = dominators.count + 1 != blocks.count;
  if (!fault) {
    if (hasUnreachable) removeUnreachableBlocks();
    if (variableCount) buildSsa();
    fn.flags |= FunctionFlag.Checked;
  }
  if (hasUnreachable) invalidateAnalyses();
  scratch.reset();
  return fault;
}

/** A block is filled in one go, so within it a definition always precedes its uses. */
function checkUses(): u32 {
  for (let at: u32 = 0; at < dominators.count; at++) {
    const block = dominators.preorder[at];
    if (!blocks.last[block].is(Trait.Terminator)) return WasmOp.Br;
    for (let instr = blocks.first[block]; instr; instr = instrs.next[instr]) {
      const opcode = indexOf(instr.opcode);
      for (let op = instr.start, end = instr.end; op != end; op = op.next) {
        if (!op.readsVirtual || op.reg.block == block || dominates(op.reg.block, block)) continue;
        return (opcode << 16) | indexOf(regs.def[op.reg].opcode);
      }
      if (opcode == WasmOp.GetVariable) {
        if (!noteGet(operands.value[instr.start.next], block)) return (opcode << 16) | WasmOp.SetVariable;
      } else if (opcode == WasmOp.SetVariable) {
        if (!noteSet(i32(operands.value[instr.start]), instr)) return (opcode << 16) | WasmOp.SetVariable;
      }
    }
  }
  return 0;
}

function removeUnreachableBlocks(): void {
  let block = fn.entry;
  fn.entry = fn.lastBlock = NO_BLOCK;
  for (let next = block; block; block = next) {
    next = blocks.next[block];
    if (isReachable(block)) {
      placeBlockBefore(block, NO_BLOCK);
      dropUnreachableEdges(block);
    } else {
      while (blocks.last[block]) discard(blocks.last[block]);
      blocks.firstIn[block] = NO_EDGE;
      blocks.firstOut[block] = NO_EDGE;
      blocks.previous[block] = NO_BLOCK;
      blocks.next[block] = NO_BLOCK;
    }
  }
}

function dropUnreachableEdges(block: Block): void {
  let kept = NO_EDGE;
  for (let edge = blocks.firstIn[block], next = edge; edge; edge = next) {
    next = edges.nextIn[edge];
    if (!isReachable(edges.from[edge])) continue;
    edges.nextIn[edge] = kept;
    kept = edge;
  }
  blocks.firstIn[block] = kept;
}
