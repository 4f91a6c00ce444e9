// The lifter turns a tape into SSA form, in two walks. The first (graph.ts) finds the blocks. The second, here, follows
// the dominator tree, reads variables through the SSA builder, and hands each instruction to the constructor.
// Cost: near linear in the tape.
import { FunctionFlag, Trait } from "../../abi/ir";
import { Form, ValueClass } from "../../abi/wasm";
import { dominators } from "../../analysis/dominators";
import { Op } from "../../generated/opcodes";
import { Pass } from "../../generated/passes";
import { addBlockOperand } from "../../ir/build";
import { edits } from "../../ir/edit";
import { markAllBuilt } from "../../ir/function";
import { Block, fn, Instr, instrs, NO_REG, Reg } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { id, indexOf } from "../../store/column";
import { List } from "../../store/list";
import { beginConstructing } from "../../transform/construct";
import {
  enterBlock,
  finishSsa,
  leaveBlock,
  planPhis,
  readVariable,
  Variable,
  writeVariable,
} from "../../transform/ssa";
import { constantArgument } from "../arguments";
import { Func, newList } from "../module/entities";
import { isInPipeline, wantsOrigins } from "../module/settings";
import { hasForm } from "../operations";
import { beginInlining, inlining, prepareInlining } from "../passes/inline";
import { after, firstInputOf, firstResultOf, Initial, isConstantOp, isTerminator, opAt } from "../tape";
import { liftAccess, liftField, liftGlobal, markNamedRegions } from "./accesses";
import { activate, Activation, originOf } from "./activation";
import { liftCall } from "./calls";
import { findGraph, graph, segmentOf } from "./graph";
import { liftOperation, liftPlain } from "./operations";
import {
  addImmediate,
  addInputs,
  asClass,
  begin,
  define,
  end,
  lifter,
  prepareInputs,
  standAt,
  valueAt,
  zeroOf,
} from "./values";

/** By instruction, if origins are wanted: that of the record which it was lifted from. */
export let origins = changetype<List<u32>>(0);

export function prepareLifting(): void {
  origins = newList<u32>();
  prepareInlining();
}

/** Builds the open function, which must be empty. Returns false if its bytes have to be skipped. */
export function lift(func: Func, optimizes: bool, mayGrow: bool): bool {
  const root = activate(func);
  if (!root) return false;
  root.isSole = true;
  beginInlining(func, mayGrow);
  findGraph(root, optimizes && isInPipeline(Pass.Inline));
  if (graph.hasInlined) markNamedRegions(root);
  planPhis();
  beginConstructing();
  lifter.folds = optimizes;
  origins.count = 0;
  for (let at: u32 = 0; at < dominators.count; at++) liftBlock(dominators.preorder[at]);
  finishSsa();
  noteOrigin(0);
  markAllBuilt();
  fn.flags |= FunctionFlag.Checked;
  fn.settledAt = optimizes ? edits : u32.MAX_VALUE;
  scratch.reset();
  return true;
}

/** For all the instructions that have none yet. */
function noteOrigin(position: u32): void {
  if (!wantsOrigins()) return;
  const origin = position ? originOf(lifter.activation, position) : 0;
  while (origins.count < instrs.count) origins.push(origin);
}

function liftBlock(block: Block): void {
  const segment = segmentOf(block);
  standAt(segment.activation);
  enterBlock((lifter.block = block));
  if (block == segment.activation.entry) initializeVariables(segment.activation);
  if (segment.returnedFrom) takeResults(segment.returnedFrom);
  noteOrigin(0);
  for (let position = segment.start, goesOn = true; goesOn; position = after(lifter.code, position)) {
    goesOn = liftRecord(opAt(lifter.code, position), position);
    inline.always(noteOrigin(position));
  }
  leaveBlock();
}

function variableAt(position: u32): Variable {
  return changetype<Variable>(lifter.entities[position]);
}

function write(variable: Variable, value: Reg): void {
  const valueClass = indexOf(variable.regClass);
  writeVariable(variable, inline.always(asClass(value, valueClass)));
}

function initializeVariables(activation: Activation): void {
  for (let at: u32 = 0; at < activation.initialized.count; at++) {
    const record = activation.initialized[at];
    const valueClass = activation.code[record + 1];
    const parameter = i32(activation.code[record + 2]) - Initial.Parameter;
    write(variableAt(record), parameter < 0 ? zeroOf(valueClass) : liftParameter(parameter, valueClass));
  }
}

function liftParameter(index: u32, valueClass: ValueClass): Reg {
  const callee = lifter.activation;
  const caller = callee.caller;
  if (caller) return id<Reg>(caller.entities[caller.code[firstInputOf(caller.code, callee.call) + index]]);
  const constant = graph.mayInline ? constantArgument(callee.func, index) : NO_REG;
  if (constant) return constant;
  begin(valueClass);
  addImmediate(index);
  return end(Op.Param, 0).result;
}

function takeResults(callee: Activation): void {
  const first = firstResultOf(lifter.code, callee.call);
  for (let at: u32 = 0; at < callee.func.signature.resultCount; at++)
    define(first + at, readVariable(callee.results[at]));
}

/** Returns whether the block goes on after it. */
function liftRecord(op: Op, record: u32): bool {
  const code = lifter.code;
  if (hasForm(op, Form.Plain)) define(record, liftPlain(op, record));
  else if (op == Op.Get) define(record, readVariable(variableAt(code[record + 1])));
  else if (op == Op.Set) write(variableAt(code[record + 1]), valueAt(code[record + 2]));
  else if (hasForm(op, Form.Accesses)) define(record, liftAccess(op, record));
  else if (!isConstantOp(op) && op < Op.Label) return liftIrregular(op, record);
  return true;
}

function liftIrregular(op: Op, record: u32): bool {
  const code = lifter.code;
  if (op == Op.Call && lifter.entities[record]) {
    prepareInputs(record);
    inlining.sites.push(jumpTo(changetype<Activation>(lifter.entities[record]).entry));
    return false;
  }
  if (op <= Op.Return) liftJump(op, record);
  else if (op <= Op.ThrowRef) liftCall(op, record);
  else if (op == Op.Param) define(record, liftParameter(code[record + 2], code[record + 1]));
  else if (op == Op.GlobalGet || op == Op.GlobalSet) define(record, liftGlobal(op, record));
  else if (op >= Op.StructGet && op <= Op.StructSet) define(record, liftField(op, record));
  else define(record, liftOperation(op, record));
  return !isTerminator(op);
}

function blockAt(word: u32): Block {
  return id<Block>(lifter.entities[lifter.code[word]]);
}

function jumpTo(block: Block): Instr {
  begin(ValueClass.None);
  addBlockOperand(block);
  return end(Op.Br, 0);
}

function liftJump(op: Op, record: u32): void {
  const code = lifter.code;
  const callee = lifter.activation;
  const inputs = firstInputOf(code, record);
  if (op == Op.Br || (op == Op.BrIf && code[record + 1] == code[record + 2])) {
    jumpTo(blockAt(record + 1));
  } else if (op == Op.Return && callee.caller) {
    for (let at: u32 = 0; at < callee.func.signature.resultCount; at++)
      write(callee.results[at], valueAt(code[inputs + at]));
    jumpTo(callee.continuation);
  } else {
    prepareInputs(record);
    begin(ValueClass.None);
    addInputs(record, inputs);
    const labelsEnd = op == Op.BrIf ? record + 3 : inputs;
    for (let at = record + 1; at < labelsEnd; at++) addBlockOperand(blockAt(at));
    end(op, Trait.Barrier);
  }
}
