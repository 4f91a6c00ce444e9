// The instructions that Wasm has no one operation for: a speculated load, and a call that is memoized or that catches.
import { Catch } from "../../abi/tape";
import { Feature, ValueClass } from "../../abi/wasm";
import { Op } from "../../generated/opcodes";
import { Instr, Operand, operands, Reg } from "../../ir/tables";
import { CLAUSE_TAG_SHIFT } from "../lift/lower";
import { payloadTypeOf } from "../module/added";
import { writeClass, writeOpcode } from "../module/encoding";
import { module } from "../module/entities";
import { makeRoom, writeByte, writeBytes, writeSigned, writeUnsigned } from "../output";
import { writeSet } from "./access";
import { Code } from "./code";
import { writeInput, writeInputs } from "./inputs";
import { opOf, setsItsResults, writeInteger, writeOperationAs } from "./operation";
import { writeSpeculatedLoad } from "./speculation";
import { typeOf } from "./steps";

export function writeSequence(instr: Instr): void {
  if (setsItsResults(instr)) writeCatchingCall(instr);
  else if (opOf(instr) == Op.CallMemoized) writeMemoizedCall(instr);
  else writeSpeculatedLoad(instr);
}

/** passes/memoize.ts describes the globals. They change only after the call, which may run this code again. */
function writeMemoizedCall(call: Instr): void {
  const isEmpty = operands.value[call.start.next];
  const callee = call.start.plus(2);
  writeGlobal(Op.GlobalGet, isEmpty);
  for (let op = callee.next, global = isEmpty + 2; op != call.end; op = op.next) {
    const type = typeOf(op.reg);
    writeInput(op.reg);
    writeBits(type);
    writeGlobal(Op.GlobalGet, global++);
    writeBits(type);
    writeOpcode(type == ValueClass.I32 || type == ValueClass.F32 ? Op.I32Ne : Op.I64Ne);
    writeOpcode(Op.I32Or);
  }
  writeBytes(Code.If | (Code.NoResult << 8), 2);
  writeInputs(call);
  writeOperationAs(Op.CallPure, call, callee);
  writeGlobal(Op.GlobalSet, isEmpty + 1);
  for (let op = callee.next, global = isEmpty + 2; op != call.end; op = op.next) {
    writeInput(op.reg);
    writeGlobal(Op.GlobalSet, global++);
  }
  writeInteger(Op.I32Const, 0);
  writeGlobal(Op.GlobalSet, isEmpty);
  writeByte(Code.End);
  writeGlobal(Op.GlobalGet, isEmpty + 1);
}

function writeGlobal(op: Op, index: u32): void {
  writeOpcode(op);
  writeUnsigned(index);
}

/** As floats, the two zeros would be equal, and a NaN would never be. */
function writeBits(type: u32): void {
  if (type >= u32(ValueClass.F32)) writeOpcode(type == ValueClass.F32 ? Op.I32ReinterpretF32 : Op.I64ReinterpretF64);
}

function kindOf(clause: Operand): Catch {
  return operands.value[clause] & (Catch.All | Catch.WithReference);
}

function tagOf(clause: Operand): u32 {
  return operands.value[clause] >> CLAUSE_TAG_SHIFT;
}

function valueCountOf(clause: Operand): u32 {
  return (
    (kindOf(clause) & Catch.All ? 0 : module.tags[tagOf(clause)].paramCount) + (kindOf(clause) & Catch.WithReference)
  );
}

/** The call is alone in a `try` or a `try_table`, each way out of which sets its values and its number. */
function writeCatchingCall(instr: Instr): void {
  const heading = instr.firstInput;
  const count = operands.value[heading.next];
  const clauses = heading.plus(2);
  const isLegacy = !(module.features & Feature.TryTable);
  let values = heading;
  for (let at: u32 = 0; at < count; at++) values = values.plus(-valueCountOf(clauses.plus(at)));
  const number = values.plus(-1);
  if (isLegacy) writeBytes(Code.Try | (Code.NoResult << 8), 2);
  else openTryTable(clauses, count);
  writeInputs(instr);
  writeOperationAs(operands.value[heading], instr, clauses.plus(count));
  writeOutcome(instr.start, number, number.reg, 0);
  if (!isLegacy) {
    writeBranch(count + 1);
    writeBytes(Code.End | (Code.Unreachable << 8), 2);
  }
  for (let at: u32 = 0; at < count; at++) {
    const clause = clauses.plus(at);
    writeByte(!isLegacy ? Code.End : kindOf(clause) & Catch.All ? Code.CatchAll : Code.Catch);
    if (isLegacy && !(kindOf(clause) & Catch.All)) writeUnsigned(tagOf(clause));
    writeOutcome(values, (values = values.plus(valueCountOf(clause))), number.reg, at + 1);
    if (!isLegacy && at + 1 < count) writeBranch(count - 1 - at);
  }
  writeByte(Code.End);
}

/** Around it is a block for each clause, the first innermost, and one around all. */
function openTryTable(clauses: Operand, count: u32): void {
  writeBytes(Code.Block | (Code.NoResult << 8), 2);
  for (let at = count; at--;) {
    const clause = clauses.plus(at);
    const withReference = (kindOf(clause) & Catch.WithReference) != 0;
    makeRoom();
    writeByte(Code.Block);
    if (!valueCountOf(clause)) writeByte(Code.NoResult);
    else if (valueCountOf(clause) > 1) writeSigned(payloadTypeOf(module.tags[tagOf(clause)], withReference));
    else writeClass(withReference ? ValueClass.ExnRef : module.tags[tagOf(clause)].params[0]);
  }
  writeBytes(Code.TryTable | (Code.NoResult << 8), 2);
  writeUnsigned(count);
  for (let at: u32 = 0; at < count; at++) {
    makeRoom();
    writeByte(kindOf(clauses.plus(at)));
    if (!(kindOf(clauses.plus(at)) & Catch.All)) writeUnsigned(tagOf(clauses.plus(at)));
    writeUnsigned(at);
  }
}

/** Takes the results from `first` up to `end` from the stack, and says which way the call has ended. */
function writeOutcome(first: Operand, end: Operand, number: Reg, way: u32): void {
  for (; end != first; end = end.plus(-1)) {
    makeRoom();
    writeSet(end.plus(-1).reg);
  }
  makeRoom();
  writeInteger(Op.I32Const, way);
  writeSet(number);
}

function writeBranch(depth: u32): void {
  writeByte(Code.Br);
  writeUnsigned(depth);
}
