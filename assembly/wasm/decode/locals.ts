// A function's locals. Each becomes a variable of the tape when it is first used, so those that are only declared cost
// next to nothing.
import { Flaw, Skip, ValueClass, WasmLimit } from "../../abi/wasm";
import { Op } from "../../generated/opcodes";
import { temporary } from "../../store/arena";
import { Column } from "../../store/column";
import { List } from "../../store/list";
import { Type, Words } from "../module/entities";
import { input, readClass, readCount, readIndex, readUnsigned, require } from "../module/input";
import { isNonNull } from "../module/types";
import { addBinary, addUnary, addVariable, Initial } from "../tape";
import { push, take } from "./stack";

@unmanaged
@final
class Local {
  variable: u32;
  valueClass: ValueClass;
  /** It has no default, and has not been set on every path here. */
  isUnset: bool;
}

@unmanaged
class Locals {
  signature: Type;
  count: u32;
  used: Column<u32, Local>;
  /** By declaration: the index after its last local, and their class. */
  runEnd: Words;
  runClass: Words;
  runCount: u32;
  /** Those without a default that the open blocks have set. */
  set: List<Local>;
}

const locals = changetype<Locals>(memory.data(offsetof<Locals>()));

export function readLocals(type: Type): void {
  const runCount = (locals.runCount = readCount());
  locals.signature = type;
  locals.runEnd = temporary.column<u32, u32>(runCount);
  locals.runClass = temporary.column<u32, u32>(runCount);
  let count = u64(type.paramCount);
  for (let run: u32 = 0; run < runCount && !input.skip; run++) {
    count += readUnsigned();
    require(count <= u32.MAX_VALUE, Flaw.Number);
    locals.runEnd[run] = u32(count);
    locals.runClass[run] = readClass();
  }
  if (count > u64(WasmLimit.Locals)) input.skip = Skip.PastLimit;
  else locals.used = temporary.zeroed<u32, Local>((locals.count = u32(count)));
  locals.set = List.create<Local>(temporary);
}

function readLocal(): Local {
  const index = readIndex(locals.count);
  return locals.used[index] ? locals.used[index] : declare(index);
}

function declare(index: u32): Local {
  const local = (locals.used[index] = temporary.make<Local>());
  const isParam = index < locals.signature.paramCount;
  local.valueClass = isParam ? locals.signature.params[index] : declaredClassOf(index);
  local.isUnset = !isParam && isNonNull(local.valueClass);
  const initial = isParam ? Initial.Parameter + index : local.isUnset ? Initial.Nothing : Initial.Zero;
  local.variable = addVariable(local.valueClass, initial);
  return local;
}

function declaredClassOf(index: u32): ValueClass {
  let run: u32 = 0;
  for (let last = locals.runCount - 1; run < last;) {
    const middle = (run + last) >> 1;
    if (locals.runEnd[middle] <= index) run = middle + 1;
    else last = middle;
  }
  return locals.runClass[run];
}

export function getLocal(): void {
  const local = readLocal();
  require(!local.isUnset, Flaw.Uninitialized);
  push(addUnary(Op.Get, local.variable), local.valueClass);
}

export function setLocal(keepsValue: bool): void {
  const local = readLocal();
  const value = take(local.valueClass);
  addBinary(Op.Set, local.variable, value);
  if (keepsValue) push(value, local.valueClass);
  if (local.isUnset) locals.set.push(local);
  local.isUnset = false;
}

export function countSetLocals(): u32 {
  return locals.set.count;
}

/** A local counts as set only to the end of the block that has set it. */
export function forgetSetLocals(keptCount: u32): void {
  for (const set = locals.set; set.count > keptCount;) set[--set.count].isUnset = true;
}
