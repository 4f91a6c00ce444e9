// The decoder: one walk over a function's bytes validates them and writes its tape. It must refuse all that is invalid,
// since code that the passes remove or rewrite could otherwise make an invalid module valid.
// Cost: linear in the bytes, and in the values that calls and branches carry.
import { Feature, Flaw, Form, Skip, Typed, ValueClass, WasmLimit } from "../../abi/wasm";
import { Op } from "../../generated/opcodes";
import { temporary } from "../../store/arena";
import { Func, module } from "../module/entities";
import { input, readByte, readClass, readIndex, readRange, readUnsigned, require, skipBytes } from "../module/input";
import { readScalar } from "../module/read";
import { isReference } from "../module/types";
import { hasForm, inputOf, isPrefix, operationAt } from "../operations";
import { addBinary, addRecord, addUnary, clearTape, extend, setOrigin } from "../tape";
import {
  addReturn,
  branch,
  branchByTable,
  branchIf,
  closeBlock,
  fits,
  openBlock,
  openElse,
  Opener,
  openFunction,
  openIf,
  readBlockType,
  readTarget,
} from "./blocks";
import { addUnreachable, decodeCall, decodeThrow, endThrow } from "./calls";
import { delegate, openCatch, openTry, openTryTable } from "./exceptions";
import { readHints } from "./hints";
import { getLocal, readLocals, setLocal } from "./locals";
import { branchOnCast, branchOnNonNull, branchOnNull, decodeReference } from "./references";
import { classAt, clearStacks, frames, push, take } from "./stack";
import { decodePlain, decodeTyped } from "./typed";

/** The instructions that leave no operation of their own, besides those that open a block. */
const enum Byte {
  Nop = 0x01,
  Rethrow = 0x09,
  End = 0x0b,
  Delegate = 0x18,
  Drop = 0x1a,
  LocalGet = 0x20,
  LocalSet,
  LocalTee,
  FirstExtension = 0xc0,
  LastExtension = 0xc4,
  BrOnNull = 0xd5,
  BrOnNonNull,
  ObjectPrefix = 0xfb,
}

/** The same after that prefix. */
const enum Prefixed {
  BrOnCast = 0x18,
  BrOnCastFail,
}

/** The bits of four lanes that no lane of a shuffle may have. */
const PAST_LAST_LANE: u32 = 0xe0e0e0e0;

/** Writes the function's tape, unless it returns a reason to skip the function. */
export function decode(func: Func): Skip {
  clearTape();
  clearStacks();
  readHints(func);
  readRange(func.start, func.end);
  input.func = func.index;
  input.skip = func.end - func.start > usize(WasmLimit.FunctionBytes) ? Skip.PastLimit : Skip.None;
  if (fits(func.signature)) readLocals(func.signature);
  if (!input.skip) openFunction(func.signature);
  while (frames.count > 1 && !input.skip) {
    setOrigin(u32((input.item = input.at) - module.start));
    inline.always(decodeInstruction(inline.always(readByte())));
  }
  require(input.skip != Skip.None || input.at == input.end, Flaw.Nesting);
  temporary.reset();
  return input.skip;
}

function decodeInstruction(byte: u32): void {
  switch (byte) {
    case Byte.LocalGet:
      return getLocal();
    case Byte.LocalSet:
    case Byte.LocalTee:
      return setLocal(byte == Byte.LocalTee);
    case Byte.End:
      return closeBlock();
    case Byte.Nop:
      return;
    case Byte.Drop:
      take(classAt(0));
      return;
    case Opener.Block:
    case Opener.Loop:
      return openBlock(byte, readBlockType());
    case Opener.If:
      return openIf();
    case Opener.Else:
      return openElse();
    case Opener.Try:
      return openTry();
    case Opener.Catch:
    case Opener.CatchAll:
      return openCatch(byte);
    case Opener.TryTable:
      return openTryTable();
    case Byte.Delegate:
      return delegate();
    case Byte.Rethrow:
      input.skip = Skip.LegacyRethrow;
      return;
  }
  if (byte < u32(Byte.FirstExtension)) return decodeOperation(operationAt(0, byte));
  if (byte == Byte.BrOnNull) return branchOnNull();
  if (byte == Byte.BrOnNonNull) return branchOnNonNull();
  if (byte <= u32(Byte.LastExtension)) module.features |= Feature.SignExtension;
  if (!isPrefix(byte)) return decodeOperation(operationAt(0, byte));
  const number = readUnsigned();
  if (byte == Byte.ObjectPrefix) {
    module.features |= Feature.TypedReferences;
    if (number == Prefixed.BrOnCast || number == Prefixed.BrOnCastFail)
      return branchOnCast(number == Prefixed.BrOnCast);
  }
  decodeOperation(operationAt(byte, number));
}

function decodeOperation(op: Op): void {
  if (hasForm(op, Form.Plain)) return decodePlain(op);
  if (op && inputOf(op, 0) != Typed.Special) {
    decodeTyped(op);
    if (op == Op.ThrowRef) endThrow();
    return;
  }
  switch (op) {
    case Op.None:
      input.skip = Skip.UnknownOperation;
      return;
    case Op.I32Const:
    case Op.F32Const:
      return push(addUnary(op, u32(readScalar(op))), op);
    case Op.I64Const:
    case Op.F64Const: {
      const bits = readScalar(op);
      return push(addBinary(op, u32(bits), u32(bits >> 32)), op);
    }
    case Op.V128Const:
    case Op.I8x16Shuffle:
      return decodeVectorImmediate(op);
    case Op.Unreachable:
      return addUnreachable();
    case Op.Br:
      return branch();
    case Op.BrIf:
      return branchIf(readTarget(), take(ValueClass.I32));
    case Op.BrTable:
      return branchByTable();
    case Op.Return:
      return addReturn();
    case Op.Throw:
      return decodeThrow();
    case Op.Select:
    case Op.SelectTyped:
      return decodeSelect(op == Op.SelectTyped);
  }
  if (op <= Op.ReturnCallRef) decodeCall(op);
  else decodeReference(op);
}

function decodeVectorImmediate(op: Op): void {
  const record = addRecord(op, 1);
  for (let word = 0; word < 4; word++) {
    const bits = load<u32>(skipBytes(4));
    require(op == Op.V128Const || !(bits & PAST_LAST_LANE), Flaw.Index);
    extend(record, bits);
  }
  if (op == Op.I8x16Shuffle) {
    const second = take(ValueClass.V128);
    extend(record, take(ValueClass.V128));
    extend(record, second);
  }
  push(record, ValueClass.V128);
}

function decodeSelect(isTyped: bool): void {
  if (isTyped) require(readIndex(2) == 1, Flaw.Encoding);
  const valueClass = isTyped ? readClass() : max(classAt(1), classAt(2));
  require(isTyped || !isReference(valueClass), Flaw.Mismatch);
  const condition = take(ValueClass.I32);
  const second = take(valueClass);
  const record = addBinary(isReference(valueClass) ? Op.SelectTyped : Op.Select, valueClass, take(valueClass));
  extend(record, second);
  extend(record, condition);
  push(record, valueClass);
}
