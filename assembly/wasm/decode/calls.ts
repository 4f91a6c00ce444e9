// Calls and throws.
import { Feature, Flaw, Immediate, ValueClass } from "../../abi/wasm";
import { Op } from "../../generated/opcodes";
import { module, Type } from "../module/entities";
import { readIndex, require } from "../module/input";
import { readFunctionType } from "../module/read";
import { isSubclass, referenceToType } from "../module/types";
import { immediateOf } from "../operations";
import { addRecord, addUnary, extend } from "../tape";
import { appendTaken, fits, functionType } from "./blocks";
import { guard } from "./exceptions";
import { becomeUnreachable, push, take, takeAll } from "./stack";

export function decodeCall(op: Op): void {
  const isDirect = immediateOf(op, 0) == Immediate.Function;
  const callee = isDirect ? readIndex(module.functions.count) : readFunctionType().index;
  const type = isDirect ? module.functions[callee].signature : module.types[callee];
  if (!fits(type)) return;
  const record = addUnary(op, callee);
  let target: u32 = 0;
  if (immediateOf(op, 1)) {
    const index = readIndex(module.tables.count);
    require(isSubclass(module.tables[index].elementClass, ValueClass.FuncRef), Flaw.Mismatch);
    extend(record, index);
    target = take(module.tables[index].addressClass);
  } else if (!isDirect) {
    module.features |= Feature.TypedReferences;
    target = take(referenceToType(type, false));
  }
  if (!isDirect) extend(record, 0);
  takeAll(type.params, type.paramCount);
  appendTaken(record, type.paramCount);
  if (!isDirect) extend(record, target);
  if (op >= Op.ReturnCall) return returnResultsOf(type);
  guard();
  for (let at: u32 = 0; at < type.resultCount; at++) push(addRecord(Op.Result, 1), type.results[at]);
}

function returnResultsOf(type: Type): void {
  const own = functionType();
  require(own.resultCount == type.resultCount, Flaw.StackHeight);
  for (let at: u32 = 0; at < own.resultCount; at++)
    require(isSubclass(type.results[at], own.results[at]), Flaw.Mismatch);
  becomeUnreachable();
}

export function decodeThrow(): void {
  const tag = readIndex(module.tags.count);
  const type = module.tags[tag];
  if (!fits(type)) return;
  takeAll(type.params, type.paramCount);
  appendTaken(addUnary(Op.Throw, tag), type.paramCount);
  endThrow();
}

/** To the passes a throw is a call that never comes back. */
export function endThrow(): void {
  guard();
  addUnreachable();
}

export function addUnreachable(): void {
  addRecord(Op.Unreachable, 1);
  becomeUnreachable();
}
