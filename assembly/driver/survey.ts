// Writes estimates into the log of remarks: how often each block runs and what it costs, the loops, and the
// registers that each loop needs. It changes nothing. Cost: linear, since only the inner levels of a nest are measured.
import { ConstantWord, IntegerDetail } from "../abi/constants";
import { Trait } from "../abi/ir";
import { Remark } from "../abi/remarks";
import { Field } from "../abi/target";
import { effortOf } from "../analysis/cost";
import { frequency, needFrequency } from "../analysis/frequency";
import { Loop, loops, NO_LOOP } from "../analysis/loops";
import { fileOf, hasRegisterLimits, measurePressure, peakDemand, preparePressure } from "../analysis/pressure";
import { Block, blocks, fn, Instr, instrs, regs } from "../ir/tables";
import { scratch } from "../store/arena";
import { Column, id, indexOf } from "../store/column";
import { buildCost, constantWord, describesConstants, signExtend, usePrices } from "../target/immediates";
import { target } from "../target/target";
import { collectUses, Family, releaseUses, Use, uses } from "../machine/const-hoist/uses";
import { MOST_LEVELS } from "../transform/hoistable";
import { record } from "../transform/remarks";

/** Pressure needs SSA form. */
export function survey(withPressure: bool): void {
  if (!fn.entry) return;
  needFrequency();
  for (let at: u32 = 0; at < NO_LOOP.end; at++) surveyBlock(loops.order[at]);
  if (MACHINE && describesConstants()) surveyConstants();
  const measures = withPressure && hasRegisterLimits();
  if (measures) preparePressure(regs.count);
  const usedIn = scratch.zeroed<u32, Loop>(target(Field.FileCount));
  for (let index: u32 = 1; index < loops.count; index++) {
    const loop = id<Loop>(index);
    estimate(Remark.Loop, loop.header, indexOf(loop.parent.header), 0);
    if (measures && loops.height[loop] < MOST_LEVELS) surveyPressure(loop, usedIn);
  }
}

function surveyBlock(block: Block): void {
  let effort: f32 = 0;
  for (let instr = blocks.first[block]; instr; instr = instrs.next[instr]) {
    if (!instr.is(Trait.Debug | Trait.Phi | Trait.Label)) effort += effortWithConstant(instr);
  }
  const often = frequency.ofBlock[block];
  estimate(Remark.BlockFrequency, block, indexOf(loops.innermost[block].header), often);
  estimate(Remark.BlockCost, block, 0, effort * often);
}

/** A constant that its instruction cannot hold counts as built there, each time. */
function surveyConstants(): void {
  usePrices(ConstantWord.Prices);
  collectUses(1);
  for (let index: u32 = 1; index < uses.count; index++) {
    const use = id<Use>(index);
    if (use.family == Family.Global) continue;
    estimate(Remark.BlockCost, use.block, 0, f32(uses.cost[use]) * frequency.ofBlock[use.block]);
  }
  releaseUses();
}

/** What an instruction that only builds a constant costs depends on the constant. */
function effortWithConstant(instr: Instr): f32 {
  if (!MACHINE || !describesConstants() || indexOf(instr.opcode) != constantWord(ConstantWord.Build))
    return effortOf(instr);
  const literal = instr.input(0);
  if (!literal || !literal.isInteger || i32(literal.detail) >= IntegerDetail.Long) return effortOf(instr);
  const width = literal.detail ? literal.detail : constantWord(ConstantWord.Width);
  usePrices(ConstantWord.Prices);
  return f32(buildCost(signExtend(literal.integer, width), width));
}

function surveyPressure(loop: Loop, usedIn: Column<u32, Loop>): void {
  for (let at = loop.start; at < loop.end; at++) {
    for (let instr = blocks.first[loops.order[at]]; instr; instr = instrs.next[instr]) {
      for (let op = instr.start; op != instr.end; op = op.next) {
        if (op.readsVirtual || op.definesVirtual) usedIn[fileOf(op.reg)] = loop;
      }
    }
  }
  measurePressure(loop, loops.order.from(loop.start), loop.end - loop.start);
  for (let file: u32 = 1; file < target(Field.FileCount); file++) {
    if (usedIn[file] == loop) estimate(Remark.LoopPressure, loop.header, file, f32(peakDemand(file)));
  }
}

function estimate(kind: Remark, block: Block, other: u32, amount: f32): void {
  record(kind, indexOf(block), other, reinterpret<u32>(amount));
}
