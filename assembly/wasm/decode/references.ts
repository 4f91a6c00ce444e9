// The operations on references whose types follow from their operands. A branch on a null or a cast becomes a test,
// a plain branch, and the cast itself on the way where it cannot fail.
import { Likelihood } from "../../abi/tape";
import { Feature, Flaw, Heap, Skip, ValueClass } from "../../abi/wasm";
import { Op } from "../../generated/opcodes";
import { module, Storage } from "../module/entities";
import { input, readHeap, readIndex, readUnsigned, require } from "../module/input";
import { heapOf, isNonNull, isSubclass, referenceTo, referenceToType, topOf, withoutNull } from "../module/types";
import { addBinary, addBranch, addLabel, addUnary, beginLabel, extend } from "../tape";
import { appendTaken, branchIf, carriedClasses, carriedCount, passValuesTo, readTarget, takeValuesFor } from "./blocks";
import { classAt, drop, Frame, MOST_TAKEN, peek, push, pushAll, referenceClassOnTop, take, taken } from "./stack";
import { readImmediate, readObjectType } from "./typed";

export function decodeReference(op: Op): void {
  if (op == Op.RefNull) {
    const heap = readHeap();
    push(addBinary(op, referenceTo(heap, false), heap), referenceTo(heap, false));
  } else if (op == Op.RefFunc) {
    const func = module.functions[readImmediate(op, 0)];
    require(func.mayBeReferenced, Flaw.Index);
    push(addBinary(op, referenceToType(func.signature, true), func.index), referenceToType(func.signature, true));
  } else if (op == Op.RefIsNull) {
    push(addUnary(op, take(referenceClassOnTop())), ValueClass.I32);
  } else if (op == Op.RefAsNonNull) {
    const valueClass = referenceClassOnTop();
    pushWithoutNull(take(valueClass), valueClass);
  } else if (op == Op.StructNew || op == Op.ArrayNewFixed) {
    decodeAllocation(op);
  } else if (op == Op.AnyConvertExtern || op == Op.ExternConvertAny) {
    const from = op == Op.AnyConvertExtern ? Heap.Extern : Heap.Any;
    const result = referenceTo(Heap.Extern + Heap.Any - from, !classAt(0) || isNonNull(classAt(0)));
    push(addBinary(op, result, take(referenceTo(from, false))), result);
  } else {
    const heap = readHeap();
    const wanted = referenceTo(heap, op == Op.RefTest || op == Op.RefCast);
    const value = take(referenceTo(topOf(heap), false));
    if (op >= Op.RefCast) push(addCast(value, wanted), wanted);
    else push(addTest(value, wanted), ValueClass.I32);
  }
}

function pushWithoutNull(value: u32, valueClass: ValueClass): void {
  module.features |= Feature.TypedReferences;
  if (!valueClass) valueClass = ValueClass.BottomReference;
  push(addBinary(Op.RefAsNonNull, withoutNull(valueClass), value), withoutNull(valueClass));
}

function addTest(value: u32, wanted: ValueClass): u32 {
  return addBinary(isNonNull(wanted) ? Op.RefTest : Op.RefTestNull, heapOf(wanted), value);
}

function addCast(value: u32, wanted: ValueClass): u32 {
  const record = addBinary(isNonNull(wanted) ? Op.RefCast : Op.RefCastNull, wanted, heapOf(wanted));
  extend(record, value);
  return record;
}

function decodeAllocation(op: Op): void {
  const type = readObjectType(op);
  const isArray = op == Op.ArrayNewFixed;
  const count = isArray ? readUnsigned() : type.paramCount;
  if (count > MOST_TAKEN) {
    input.skip = Skip.PastLimit;
    return;
  }
  for (let at: u32 = 0; at < count; at++)
    taken[at] = peek(count - 1 - at, type.params[isArray ? 0 : at] & Storage.Class);
  drop(count);
  const record = addBinary(op, referenceToType(type, true), type.index);
  if (isArray) extend(record, count);
  appendTaken(record, count);
  push(record, referenceToType(type, true));
}

export function branchOnNull(): void {
  const frame = readTarget();
  const valueClass = referenceClassOnTop();
  const value = take(valueClass);
  branchIf(frame, addUnary(Op.RefIsNull, value));
  pushWithoutNull(value, valueClass);
}

export function branchOnNonNull(): void {
  const frame = readTarget();
  const valueClass = referenceClassOnTop();
  const value = take(valueClass);
  const stay = fork(addUnary(Op.RefIsNull, value), false);
  pushWithoutNull(value, valueClass);
  leaveWithReference(frame, stay);
}

export function branchOnCast(leavesIfFits: bool): void {
  const nullable = readIndex(4);
  const frame = readTarget();
  const from = referenceTo(readHeap(), !(nullable & 1));
  const wanted = referenceTo(readHeap(), !(nullable & 2));
  require(isSubclass(wanted, from), Flaw.Mismatch);
  const value = take(from);
  const stay = fork(addTest(value, wanted), leavesIfFits);
  pushNarrowed(value, from, wanted, leavesIfFits);
  leaveWithReference(frame, stay);
  pushNarrowed(value, from, wanted, !leavesIfFits);
}

function pushNarrowed(value: u32, from: ValueClass, wanted: ValueClass, hasFitted: bool): void {
  if (hasFitted) push(addCast(value, wanted), wanted);
  else if (isNonNull(wanted)) push(value, from);
  else pushWithoutNull(value, from);
}

/** Begins the way that leaves, and returns the label of the way that stays. */
function fork(test: u32, leavesIfTrue: bool): u32 {
  const leave = addLabel();
  const stay = addLabel();
  addBranch(test, leavesIfTrue ? leave : stay, leavesIfTrue ? stay : leave, Likelihood.Unknown);
  beginLabel(leave);
  return stay;
}

/** The reference on top of the stack is the last of the values that the branch carries. The others stay. */
function leaveWithReference(frame: Frame, stay: u32): void {
  require(carriedCount(frame) > 0, Flaw.StackHeight);
  takeValuesFor(frame);
  addUnary(Op.Br, passValuesTo(frame));
  beginLabel(stay);
  pushAll(taken, carriedClasses(frame), carriedCount(frame) - 1);
}
