// Rewrites the two records of a tape that stand for a little graph of their own, by adding that graph at the tape's end.
// A switch becomes a table where its keys lie close, and a binary search where they do not. A guarded call gives the
// number of the clause that has caught, and a plain branch on it follows, so no pass needs to know of exceptions.
import { Catch, Likelihood } from "../../abi/tape";
import { WasmLimit } from "../../abi/wasm";
import { Op } from "../../generated/opcodes";
import { scratch } from "../../store/arena";
import { Column } from "../../store/column";
import { List } from "../../store/list";
import { sortBy } from "../../store/sort";
import {
  addBinary,
  addBranch,
  addLabel,
  addRecord,
  addUnary,
  after,
  beginLabel,
  Code,
  extend,
  headerOf,
  LABEL_WORDS,
  opAt,
  setOrigin,
  tape,
  VARIABLE_WORDS,
} from "../tape";

/** A table is used where at least one in this many of its entries is a case. */
const SPARSEST_TABLE: u64 = 8;

/** The words of a `Clause` record. */
const enum Clause {
  Next = 1,
  Kind,
  Tag,
  Label,
  Variables,
  VariableCount,
}

/** In a `Clauses` record, each clause is its `Catch`, and its tag above that. */
export const CLAUSE_TAG_SHIFT: u32 = 2;

export function needsLowering(code: Code, length: u32): bool {
  for (let position: u32 = 1; position < length; position = after(code, position)) {
    if (opAt(code, position) == Op.Switch || opAt(code, position) == Op.Catch) return true;
  }
  return false;
}

export function lowerTape(): void {
  setOrigin(0);
  for (let position: u32 = 1, end = tape.count; position < end;) {
    const next = after(tape.code, position);
    if (opAt(tape.code, position) == Op.Switch) lowerSwitch(position, next);
    else if (opAt(tape.code, position) == Op.Catch) lowerCatch(position, next);
    position = next;
  }
}

function newBlock(): u32 {
  const label = addLabel();
  beginLabel(label);
  return label;
}

function lowerSwitch(record: u32, end: u32): void {
  const count = (end - record - 3) >> 1;
  const keys = scratch.column<u32, u32>(count);
  for (let at: u32 = 0; at < count; at++) keys[at] = record + 2 + 2 * at;
  sortBy<u32, u32>(keys, 0, count, tape.code);
  const start = dispatch(tape.code[end - 1], keys, count, tape.code[record + 1]);
  tape.code[record] = headerOf(Op.Br, 2);
  tape.code[record + 1] = start;
  // The rest must still be a record.
  tape.code[record + 2] = headerOf(Op.Label, end - record - 2);
}

/** `keys` are the positions of the cases' keys, in order. Returns the label of the code. Recurses to a depth of 32. */
function dispatch(value: u32, keys: Column<u32, u32>, count: u32, otherwise: u32): u32 {
  if (!count) return otherwise;
  const low = tape.code[keys[0]];
  const span = u64(tape.code[keys[count - 1]] - low) + 1;
  if (count == 1) return compare(Op.I32Eq, value, low, tape.code[keys[0] + 1], otherwise);
  if (span > min(u64(WasmLimit.TableTargets), SPARSEST_TABLE * count)) {
    const half = count >> 1;
    const below = dispatch(value, keys, half, otherwise);
    return compare(
      Op.I32LtU,
      value,
      tape.code[keys[half]],
      below,
      dispatch(value, keys.from(half), count - half, otherwise),
    );
  }
  const label = newBlock();
  const index = low ? addBinary(Op.I32Sub, value, addUnary(Op.I32Const, low)) : value;
  const table = addRecord(Op.BrTable, 1);
  for (let at: u32 = 0; at <= u32(span); at++) extend(table, otherwise);
  extend(table, index);
  for (let at: u32 = 0; at < count; at++) tape.code[table + 1 + tape.code[keys[at]] - low] = tape.code[keys[at] + 1];
  return label;
}

function compare(op: Op, value: u32, key: u32, then: u32, otherwise: u32): u32 {
  const label = newBlock();
  addBranch(addBinary(op, value, addUnary(Op.I32Const, key)), then, otherwise, Likelihood.Unknown);
  return label;
}

/** The clauses that can catch, from the inside out. */
function clausesOf(innermost: u32): List<u32> {
  const code = tape.code;
  const clauses = List.create<u32>(scratch);
  for (let handler = innermost; handler; handler = code[handler + 1]) {
    for (let clause = code[handler + 2]; clause; clause = code[clause + Clause.Next]) {
      const catchesAll = (code[clause + Clause.Kind] & Catch.All) != 0;
      let at: u32 = 0;
      while (at < clauses.count && code[clauses[at] + Clause.Tag] != code[clause + Clause.Tag]) at++;
      if (catchesAll || at == clauses.count) clauses.push(clause);
      if (catchesAll) return clauses;
    }
  }
  return clauses;
}

/**
 * The call now names a `Clauses` record. The `Result`s after that are the number of the clause that has caught, or 0,
 * and then the values of all the clauses in turn.
 */
function lowerCatch(record: u32, next: u32): void {
  const clauses = clausesOf(tape.code[record + 1]);
  if (!clauses.count) return;
  const pads = tape.count;
  for (let at: u32 = 0; at < clauses.count; at++) addLabel();
  const caught = clauses.count > 1 ? addLabel() : pads;
  const resume = addUnary(Op.Label, next);
  const test = newBlock();
  const list = addRecord(Op.Clauses, 1);
  let valueCount: u32 = 0;
  for (let at: u32 = 0; at < clauses.count; at++) {
    extend(list, tape.code[clauses[at] + Clause.Kind] | (tape.code[clauses[at] + Clause.Tag] << CLAUSE_TAG_SHIFT));
    valueCount += tape.code[clauses[at] + Clause.VariableCount];
  }
  const number = tape.count;
  for (let at: u32 = 0; at <= valueCount; at++) addRecord(Op.Result, 1);
  addBranch(number, caught, resume, Likelihood.Unlikely);
  if (caught != pads) {
    beginLabel(caught);
    const table = addUnary(Op.BrTable, pads);
    for (let at: u32 = 0; at < clauses.count; at++) extend(table, pads + at * LABEL_WORDS);
    extend(table, number);
  }
  for (let at: u32 = 0, value = number + 1; at < clauses.count; at++) {
    beginLabel(pads + at * LABEL_WORDS);
    value = passValues(clauses[at], value);
  }
  const code = tape.code.from(record);
  code[0] = headerOf(Op.Catching, 2);
  code[1] = list;
  code[2] = headerOf(Op.Br, 2);
  code[3] = test;
}

/** Sets the clause's variables from the values from `value` on, and jumps to its label. Returns the next value. */
function passValues(clause: u32, value: u32): u32 {
  for (let at: u32 = 0; at < tape.code[clause + Clause.VariableCount]; at++) {
    addBinary(Op.Set, tape.code[clause + Clause.Variables] + at * VARIABLE_WORDS, value++);
  }
  addUnary(Op.Br, tape.code[clause + Clause.Label]);
  return value;
}
