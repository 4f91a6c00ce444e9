// Accesses to memories, globals and fields. Here each declaration becomes exact facts, once and from the code as it
// was written. In an inlined callee they are only those that also hold outside its call.
import { AccessFlag, OperandBit, OperandKind, Trait } from "../../abi/ir";
import { RegionFlag } from "../../abi/tape";
import { AccessKind, AccessTag, External, Form, Immediate, ValueClass } from "../../abi/wasm";
import { Op } from "../../generated/opcodes";
import { addAccess, addInteger, addOperand, addUse } from "../../ir/build";
import { NO_PLACE, NO_REG, Place, Reg } from "../../ir/tables";
import { id } from "../../store/column";
import { Opcode } from "../../target/target";
import { constantReg } from "../../transform/construct";
import { Func, module, Region, resolve, Storage } from "../module/entities";
import { alignmentOf, hasForm, immediateOf, resultOf } from "../operations";
import { after, firstInputOf, opAt } from "../tape";
import { Activation } from "./activation";
import { addressOf, constantAddressOf, FAR, isDeclaredInBounds, isWithinMinimum, offsetOf, regionAt } from "./bounds";
import { findCell, isCell, placeAmongCells } from "./cells";
import { graph } from "./graph";
import {
  addImmediate,
  addInputs,
  addSymbol,
  asClass,
  begin,
  checkedForNull,
  endValue,
  lifter,
  valueAt,
} from "./values";

const SAFE_ANYWHERE = AccessFlag.InBounds | AccessFlag.NeverTraps;
/** No value is larger, so a global or a field counts as this many bytes. */
const VALUE_BYTES: u32 = 16;
/** The bounds test of a speculated load adds its offset to its address, which must not wrap. */
const LARGEST_TESTED_OFFSET: u64 = u32.MAX_VALUE;

export function describe(flags: u32, size: u32, place: Place, kind: AccessKind, number: u32): void {
  addAccess(
    flags,
    size,
    place,
    0,
    NO_PLACE,
    0,
    0,
    flags | (kind << AccessTag.KindShift) | (number << AccessTag.NumberShift),
  );
}

function directionOf(op: Op): u32 {
  return id<Opcode>(op).traits & Trait.Stores ? AccessFlag.Writes : AccessFlag.Reads;
}

/** For a function that has inlined calls: marks the regions that its own code names, and those around them. */
export function markNamedRegions(root: Activation): void {
  if (module.regions.count == module.memories.count) return;
  for (let position: u32 = 1; position < root.length; position = after(root.code, position)) {
    if (!hasForm(opAt(root.code, position), Form.Accesses)) continue;
    let region = regionAt(root.code, position + 1);
    for (; region && region.namedBy != root.func; region = region.parent) region.namedBy = root.func;
  }
}

function rootFunction(): Func {
  let activation = lifter.activation;
  while (activation.caller) activation = activation.caller;
  return activation.func;
}

/**
 * Two regions are apart during one call, and a caller that names neither has promised nothing about the two: it may
 * pass one address as the first and then as the second. So those that only callees name share a place.
 */
function describeRegion(region: Region, flags: u32, size: u32): void {
  let place = region.place;
  let isReadOnly = (region.flags & RegionFlag.ReadOnly) != 0;
  if (lifter.activation.caller && region.parent && region.namedBy != rootFunction()) {
    let named = region.parent;
    while (named.parent && named.namedBy != rootFunction()) named = named.parent;
    // The caller may also fill a read-only region, through any other, before the callee runs.
    place = isReadOnly ? region.memory.region.place : named.otherPlace;
    isReadOnly = false;
  }
  if (isReadOnly && size) flags |= AccessFlag.Constant;
  describeMemory(region, place, flags, size);
}

function describeMemory(region: Region, place: Place, flags: u32, size: u32): void {
  describe(region.memory.isShared ? flags : flags | AccessFlag.Unshared, size, place, AccessKind.Region, region.number);
}

export function liftAccess(op: Op, record: u32): Reg {
  const code = lifter.code;
  const func = lifter.activation.func;
  const region = regionAt(code, record + 1);
  const inputs = firstInputOf(code, record);
  const constant = constantAddressOf(op, code, record);
  const isNarrow = region.memory.addressClass == ValueClass.I32;
  // With one base for all constant addresses, their offsets alone tell them apart.
  const isAbsolute = constant <= u32.MAX_VALUE;
  const base = isAbsolute ? constantReg(region.memory.addressClass, 0) : valueAt(addressOf(op, code, record));
  const offset = isAbsolute ? constant : offsetOf(code, record);
  for (let at = inputs + 1; at < after(code, record); at++) valueAt(code[at]);
  begin(resultOf(op));
  addUse(base);
  if (isNarrow) addOperand(OperandKind.Immediate | (region.memory.index << OperandBit.DetailShift), u32(offset));
  else addInteger(region.memory.index, offset);
  addInputs(record, inputs + 1);
  if (immediateOf(op, 0) == Immediate.Byte) addImmediate(code[inputs - 1]);
  // An atomic access describes nothing, so nothing passes it.
  if (id<Opcode>(op).traits & Trait.SideEffects) return endValue(op);
  const hasCells = changetype<usize>(func.cells) != 0 && !region.memory.index;
  if (hasCells) findCell(op, record, base);
  let flags = directionOf(op);
  if (isDeclaredInBounds(func, code, record) || (hasCells && isCell())) flags |= AccessFlag.InBounds;
  if (offset > LARGEST_TESTED_OFFSET) flags &= ~AccessFlag.InBounds;
  if (isWithinMinimum(op, code, record) || (flags & AccessFlag.InBounds && constant < FAR && promisesConstants())) {
    flags |= SAFE_ANYWHERE;
  }
  if (hasCells && !lifter.activation.caller) describeMemory(region, placeAmongCells(), flags, 1 << alignmentOf(op));
  else describeRegion(region, flags, 1 << alignmentOf(op));
  return endValue(op);
}

/**
 * A builder's `inBounds` also speaks of the constant addresses that a run never reaches, while the function runs. Where
 * it grows the memory, an address may be in bounds only from then on.
 */
function promisesConstants(): bool {
  return !module.start && !lifter.activation.caller && !graph.growsMemory;
}

/** Adds the accesses of an operation that names memories by its immediates, which start at `first`. */
export function describeBulk(op: Op, first: u32): void {
  const region = regionAt(lifter.code, op == Op.MemoryInit ? first + 1 : first);
  if (op == Op.MemorySize) describeMemory(region, region.memory.sizePlace, AccessFlag.Reads | SAFE_ANYWHERE, 0);
  else if (op != Op.MemoryGrow) describeRegion(region, AccessFlag.Writes, 0);
  if (op == Op.MemoryCopy) describeRegion(regionAt(lifter.code, first + 1), AccessFlag.Reads, 0);
}

export function liftGlobal(op: Op, record: u32): Reg {
  const isGet = op == Op.GlobalGet;
  const global = module.globals[resolve(lifter.code[record + 1 + u32(isGet)])];
  const isConstant = !global.isMutable || (module.isFullyKnown && !global.isShared && !global.isWritten);
  if (isConstant && global.initialOp && lifter.folds) return constantReg(global.initialOp, global.initialBits);
  const value = isGet ? NO_REG : asClass(valueAt(lifter.code[record + 2]), global.valueClass);
  begin(isGet ? global.valueClass : ValueClass.None);
  addSymbol(External.Global, global.index);
  if (value) addUse(value);
  const flags = directionOf(op) | SAFE_ANYWHERE | AccessFlag.Unshared | (isConstant ? AccessFlag.Constant : 0);
  describe(flags, VALUE_BYTES, global.place, AccessKind.Global, global.index);
  return endValue(op);
}

/** The test for null is an operation of its own. The access takes its result, and so can trap nowhere. */
export function liftField(op: Op, record: u32): Reg {
  const isSet = op == Op.StructSet;
  const words = lifter.code.from(record + 1 + u32(!isSet));
  const type = module.types[words[0]];
  const field = type.params[words[1]];
  const value = isSet ? asClass(valueAt(words[3]), field & Storage.Class) : NO_REG;
  const object = checkedForNull(valueAt(words[2]));
  begin(isSet ? ValueClass.None : field & Storage.Class);
  addUse(object);
  addImmediate(words[1] * VALUE_BYTES);
  addImmediate(words[0]);
  addImmediate(words[1]);
  if (value) addUse(value);
  describeField(op, words[0], words[1], SAFE_ANYWHERE, VALUE_BYTES);
  return endValue(isSet && field & Storage.Packed ? Op.StructSetPacked : op);
}

export function describeField(op: Op, typeIndex: u32, field: u32, flags: u32, size: u32): void {
  const type = module.types[typeIndex];
  if (!(type.params[field] & Storage.Mutable)) flags |= AccessFlag.Constant;
  describe(flags | directionOf(op) | AccessFlag.Unshared, size, type.fieldPlaces[field], AccessKind.Other, 0);
}
