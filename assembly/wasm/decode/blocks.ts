// Structured control flow, into labels and jumps. The values that a branch carries go through variables.
import { Flaw, Skip, ValueClass, WasmLimit } from "../../abi/wasm";
import { Op } from "../../generated/opcodes";
import { temporary } from "../../store/arena";
import { copyBytes } from "../../store/bytes";
import { module, Type, TypeForm, Words } from "../module/entities";
import {
  input,
  isIndexNext,
  peekByte,
  readClass,
  readCount,
  readIndex,
  readTypeIndex,
  require,
  TypeByte,
} from "../module/input";
import {
  addBinary,
  addBranch,
  addLabel,
  addRecord,
  addUnary,
  addVariable,
  beginLabel,
  extend,
  Initial,
  tape,
  VARIABLE_WORDS,
} from "../tape";
import { likelihoodHere } from "./hints";
import { countSetLocals, forgetSetLocals } from "./locals";
import {
  becomeUnreachable,
  Frame,
  frames,
  MOST_TAKEN,
  peekAll,
  popFrame,
  push,
  pushAll,
  pushFrame,
  requireEmpty,
  take,
  takeAll,
  taken,
  top,
} from "./stack";

export const enum Opener {
  Function,
  Block = 0x02,
  Loop,
  If,
  Else,
  Try,
  Catch,
  CatchAll = 0x19,
  TryTable = 0x1f,
}

/** The position of the handler that guards the code at hand, or 0. */
export let handler: u32 = 0;

export function setHandler(position: u32): void {
  handler = position;
}

/** Each guarded call will list all the clauses around it. Past this much for each byte of a body, it is skipped. */
const CLAUSE_WORDS_PER_BYTE: u64 = 64;

let guardedCount: u32 = 0;
let clauseWordsLeft: i64 = 0;

export function countGuarded(): void {
  guardedCount++;
}

const NO_VALUES = changetype<Type>(memory.data(offsetof<Type>()));

/** Whether the decoder can take the values of the type. If not, the function is skipped. */
export function fits(type: Type): bool {
  if (type.paramCount + type.resultCount >= MOST_TAKEN) input.skip = Skip.PastLimit;
  return !input.skip;
}

export function readBlockType(): Type {
  if (isIndexNext()) {
    const type = module.types[readTypeIndex()];
    require(type.form == TypeForm.Function, Flaw.Type);
    return fits(type) ? type : NO_VALUES;
  }
  if (peekByte() == TypeByte.Empty) {
    input.at++;
    return NO_VALUES;
  }
  const type = temporary.make<Type>();
  type.resultCount = 1;
  type.params = temporary.column<u32, u32>(1);
  type.params[0] = readClass();
  return type;
}

export function openFunction(type: Type): void {
  handler = guardedCount = 0;
  clauseWordsLeft = CLAUSE_WORDS_PER_BYTE * u64(input.end - input.at);
  pushFrame(newFrame(Opener.Function, type));
}

function newFrame(opener: Opener, type: Type): Frame {
  const frame = temporary.make<Frame>();
  frame.opener = opener;
  frame.type = type;
  frame.outerHandler = handler;
  frame.guardedBefore = guardedCount;
  frame.setCount = countSetLocals();
  return frame;
}

/** The parameters stay in `taken`. */
export function openBlock(opener: Opener, type: Type): void {
  takeAll(type.params, type.paramCount);
  pushFrame(newFrame(opener, type));
  if (opener != Opener.Loop) return pushAll(taken, type.params, type.paramCount);
  jumpTo(top);
  arriveAt(top);
}

export function openIf(): void {
  const type = readBlockType();
  const condition = take(ValueClass.I32);
  openBlock(Opener.If, type);
  top.params = temporary.column<u32, u32>(type.paramCount);
  copyBytes(changetype<usize>(top.params), changetype<usize>(taken), type.paramCount << 2);
  const then = addLabel();
  top.branch = addBranch(condition, then, 0, likelihoodHere());
  beginLabel(then);
}

export function openElse(): void {
  require(top.opener == Opener.If, Flaw.Nesting);
  nextArm(Opener.Else);
  const otherwise = addLabel();
  tape.code[top.branch + 2] = otherwise;
  beginLabel(otherwise);
  pushAll(top.params, top.type.params, top.type.paramCount);
}

/** Ends an arm of an `if` or a `try`, for another. */
export function nextArm(opener: Opener): void {
  endArm();
  jumpTo(top);
  top.opener = opener;
  top.isUnreachable = false;
}

function endArm(): void {
  takeAll(top.type.results, top.type.resultCount);
  requireEmpty();
  forgetSetLocals(top.setCount);
  handler = top.outerHandler;
}

export function closeBlock(): void {
  const frame = top;
  const type = frame.type;
  if (frame.opener == Opener.If && type.paramCount + type.resultCount) openElse();
  if (frame.opener == Opener.If) {
    const label = labelOf(frame);
    tape.code[frame.branch + 2] = label;
  }
  endArm();
  if (frame.label && frame.opener != Opener.Loop) {
    jumpTo(frame);
    arriveAt(frame);
  } else {
    pushAll(taken, type.results, type.resultCount);
  }
  clauseWordsLeft -= i64(guardedCount - frame.guardedBefore) * frame.clauseWords;
  if (clauseWordsLeft < 0) input.skip = Skip.ManyClauses;
  if (frame.opener == Opener.Function) addReturn();
  popFrame();
}

/** The classes of the values that a branch to the frame carries. */
export function carriedClasses(frame: Frame): Words {
  return frame.opener == Opener.Loop ? frame.type.params : frame.type.results;
}

export function carriedCount(frame: Frame): u32 {
  return frame.opener == Opener.Loop ? frame.type.paramCount : frame.type.resultCount;
}

export function labelOf(frame: Frame): u32 {
  if (frame.label) return frame.label;
  frame.variables = addVariables(carriedClasses(frame), carriedCount(frame));
  return (frame.label = addLabel());
}

/** Returns the position of the first. */
export function addVariables(classes: Words, count: u32): u32 {
  const first = tape.count;
  for (let at: u32 = 0; at < count; at++) addVariable(classes[at], Initial.Nothing);
  return first;
}

export function pushVariables(first: u32, classes: Words, count: u32): void {
  for (let at: u32 = 0; at < count; at++) push(addUnary(Op.Get, first + at * VARIABLE_WORDS), classes[at]);
}

function arriveAt(frame: Frame): void {
  beginLabel(frame.label);
  pushVariables(frame.variables, carriedClasses(frame), carriedCount(frame));
}

/**
 * Sets the frame's variables from `taken`, and returns its label. They are read only at that label, so setting them
 * ahead of a branch that is not taken does no harm.
 */
export function passValuesTo(frame: Frame): u32 {
  const label = labelOf(frame);
  for (let at: u32 = 0; at < carriedCount(frame); at++)
    addBinary(Op.Set, frame.variables + at * VARIABLE_WORDS, taken[at]);
  return label;
}

function jumpTo(frame: Frame): void {
  addUnary(Op.Br, passValuesTo(frame));
}

export function readTarget(): Frame {
  return frames.frame[frames.count - 1 - readIndex(frames.count - 1)];
}

export function takeValuesFor(frame: Frame): void {
  takeAll(carriedClasses(frame), carriedCount(frame));
}

export function branch(): void {
  const frame = readTarget();
  if (frame.opener == Opener.Function) return addReturn();
  takeValuesFor(frame);
  jumpTo(frame);
  becomeUnreachable();
}

export function branchIf(frame: Frame, condition: u32): void {
  takeValuesFor(frame);
  const then = passValuesTo(frame);
  const otherwise = addLabel();
  addBranch(condition, then, otherwise, likelihoodHere());
  beginLabel(otherwise);
  pushAll(taken, carriedClasses(frame), carriedCount(frame));
}

export function branchByTable(): void {
  const index = take(ValueClass.I32);
  const count = readCount();
  if (count > u32(WasmLimit.TableTargets)) input.skip = Skip.PastLimit;
  const targets = input.at;
  for (let at: u32 = 0, arity: u32 = 0; at <= count; at++) {
    const frame = readTarget();
    require(!at || carriedCount(frame) == arity, Flaw.StackHeight);
    arity = carriedCount(frame);
    if (frame.passedAt == targets) continue;
    frame.passedAt = targets;
    peekAll(carriedClasses(frame), arity);
    passValuesTo(frame);
  }
  input.at = targets;
  const table = addRecord(Op.BrTable, 1);
  for (let at: u32 = 0; at <= count; at++) extend(table, readTarget().label);
  extend(table, index);
  becomeUnreachable();
}

export function functionType(): Type {
  return frames.frame[1].type;
}

export function addReturn(): void {
  const type = functionType();
  takeAll(type.results, type.resultCount);
  appendTaken(addRecord(Op.Return, 1), type.resultCount);
  becomeUnreachable();
}

export function appendTaken(record: u32, count: u32): void {
  for (let at: u32 = 0; at < count; at++) extend(record, taken[at]);
}
