// Memoizing: a call of a pure import whose arguments seldom change keeps its last arguments and result in globals of its
// own, and is skipped while the arguments have the same bits. That helps where the loop is outside the function, as
// with equations that run for each vertex of a frame.
//
//   y = sin(x)        if (isEmpty | bits(x) != bits(last)) { kept = sin(x); last = x; isEmpty = 0 }  y = kept
//
// The pass only marks the call, and emit/sequences.ts writes the test, so other passes still see a pure call.
// Invariant: the callee reads nothing, so its result depends on its arguments alone. That those seldom change is a
// guess, on which only speed depends. Cost: linear.
import { Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { SymbolOperand, ValueClass } from "../../abi/wasm";
import { loopHeadedBy, loops, needLoops, NO_LOOP } from "../../analysis/loops";
import { Op } from "../../generated/opcodes";
import { Counter, Option } from "../../generated/passes";
import { addCopyOf, addDef, addInteger, addReg, beginInstr } from "../../ir/build";
import { emit, removeFor, replaceReg } from "../../ir/edit";
import { blocks, Instr, instrs, Operand, operands, Reg, regs } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { BitSet } from "../../store/bitset";
import { Column, id, indexOf } from "../../store/column";
import { Opcode } from "../../target/target";
import { remark } from "../../transform/remarks";
import { count, options } from "../../transform/settings";
import { addPrivateGlobal } from "../module/added";
import { module } from "../module/entities";
import { acceptGrowth, roomFor } from "../worth";

/** Each argument is one more comparison, and one more chance of a miss. */
const MOST_ARGUMENTS: u32 = 3;
/** Globals that are this far apart count as one in the guess. */
const WRITTEN_BITS: u32 = 1024;
/** In the code, for one with two arguments. */
const BYTES_PER_CALL: u32 = 48;
/** Half of what Wasm engines allow. */
const MOST_GLOBALS: u32 = 500_000;

export function run(): void {
  if (!module.importedFunctionCount) return;
  needLoops();
  const written = BitSet.empty(scratch, BitSet.wordsFor(WRITTEN_BITS));
  let hasCandidate = false;
  for (let at: u32 = 0; at < NO_LOOP.end; at++) {
    for (let instr = blocks.first[loops.order[at]]; instr; instr = instrs.next[instr]) {
      if (indexOf(instr.opcode) == Op.GlobalSet) written.add(entityOf(instr.start) % WRITTEN_BITS);
      else if (indexOf(instr.opcode) == Op.CallPure) hasCandidate = true;
    }
  }
  if (hasCandidate) memoizeCalls(written);
}

function entityOf(symbol: Operand): u32 {
  return operands.value[symbol] >> SymbolOperand.IndexShift;
}

function memoizeCalls(written: BitSet): void {
  let room = min(options[Option.Limit], roomFor(BYTES_PER_CALL));
  const isSteady = scratch.zeroed<Reg, bool>(regs.count + min(room, regs.count));
  for (let at: u32 = 0; at < NO_LOOP.end; at++) {
    const block = loops.order[at];
    for (let instr = blocks.first[block], next = instr; instr; instr = next) {
      next = instrs.next[instr];
      if (!instr.result || !seldomChanges(instr, isSteady, written)) continue;
      isSteady[instr.result] = true;
      if (!canMemoize(instr)) continue;
      if (!room || module.globals.count > MOST_GLOBALS) {
        remark(Remark.OverBudget, instr);
      } else {
        isSteady[memoize(instr)] = true;
        room--;
      }
    }
  }
}

/** A value is taken to be steady if it comes from constants, and from globals that the function itself never writes. */
function seldomChanges(instr: Instr, isSteady: Column<Reg, bool>, written: BitSet): bool {
  if (indexOf(instr.opcode) == Op.GlobalGet) return !written.has(entityOf(instr.start.next) % WRITTEN_BITS);
  if (instr.is(Trait.Call | Trait.SideEffects | Trait.Pinned)) return false;
  if (instr.is(Trait.Loads) && indexOf(instr.opcode) != Op.CallPure) return false;
  if (instr.is(Trait.Phi) && loopHeadedBy(instr.block)) return false;
  for (let op = instr.start; op != instr.end; op = op.next) if (op.readsVirtual && !isSteady[op.reg]) return false;
  return true;
}

/** A function of the module is seldom slow enough to gain. */
function canMemoize(call: Instr): bool {
  if (indexOf(call.opcode) != Op.CallPure || call.is(Trait.Loads)) return false;
  const callee = call.start.next;
  if (callee.definesVirtual || entityOf(callee) >= module.importedFunctionCount) return false;
  for (let op = call.start; op != call.end; op = op.next)
    if (op != callee && classOf(op) > ValueClass.F64) return false;
  return call.operandCount - 2 <= MOST_ARGUMENTS;
}

function classOf(op: Operand): ValueClass {
  return indexOf(regs.regClass[op.reg]);
}

/**
 * The new call names the first of its globals, which tells that it is empty; then come the result and the arguments.
 * Returns its result.
 */
function memoize(call: Instr): Reg {
  const first = addPrivateGlobal(ValueClass.I32, 1).index;
  addPrivateGlobal(classOf(call.start), 0);
  beginInstr();
  addDef(addReg(regs.regClass[call.result]));
  addInteger(0, first);
  for (let op = call.start.next; op != call.end; op = op.next) {
    addCopyOf(op);
    if (op.readsVirtual) addPrivateGlobal(classOf(op), 0);
  }
  const memoized = emit(id<Opcode>(Op.CallMemoized), call, call.block, call);
  remark(Remark.Memoized, call);
  replaceReg(call.result, memoized.result);
  removeFor(call, memoized);
  count(Counter.Calls);
  acceptGrowth();
  return memoized.result;
}
