// Sorts the accesses of a function that has cells. One whose address is written as a constant within their range is of a
// cell, and one whose address is truly computed misses them all. An address that only comes out as a constant, such as
// `base + 4 * i` where `i` is known, may be meant either way, and so is apart from neither.
import { Op } from "../../generated/opcodes";
import { Place, Reg, regs } from "../../ir/tables";
import { indexOf } from "../../store/column";
import { cellPlaceOf, placeOfComputed } from "../module/declare";
import { Cells, module } from "../module/entities";
import { alignmentOf } from "../operations";
import { Initial, isConstantOp, opAt } from "../tape";
import { addressOf, constantAddressOf, FAR, literalAt, offsetOf } from "./bounds";
import { isEverSet } from "./graph";
import { lifter } from "./values";

/** How many additions lie at most between a parameter and an address that counts as near it. */
const MOST_STEPS = 8;

let found = changetype<Cells>(0);
let isComputed = false;

/** The answers are those of `isCell` and `placeAmongCells`. The access's address has been lifted as `base`. */
export function findCell(op: Op, record: u32, base: Reg): void {
  isComputed = !isConstantOp(opOf(base));
  for (found = lifter.activation.func.cells; found; found = found.next) {
    const isRelative = found.parameter >= 0;
    const first = isRelative ? distanceFrom(found.parameter, op, record) : constantAddressOf(op, lifter.code, record);
    if (first < FAR && first >= found.start && first + (1 << alignmentOf(op)) <= found.end) return;
    if (isRelative && isNear(found.parameter, base)) isComputed = false;
  }
}

export function isCell(): bool {
  return changetype<usize>(found) != 0;
}

export function placeAmongCells(): Place {
  return found ? cellPlaceOf(found.parameter) : isComputed ? placeOfComputed() : module.memories[0].region.place;
}

function opOf(reg: Reg): Op {
  return indexOf(regs.def[reg].opcode);
}

function isParameter(parameter: i32, reg: Reg): bool {
  return opOf(reg) == Op.Param && i32(regs.def[reg].start.next.integer) == parameter;
}

/** Only by its own local, and only if nothing sets that: any other value may just have come out as the parameter. */
function readsParameter(parameter: i32, value: u32): bool {
  const code = lifter.code;
  if (opAt(code, value) != Op.Get || isEverSet(lifter.activation, code[value + 1])) return false;
  return i32(code[code[value + 1] + 2]) == Initial.Parameter + parameter;
}

/** How far past the parameter the access starts, if it is written as that plus a constant. Otherwise at least `FAR`. */
function distanceFrom(parameter: i32, op: Op, record: u32): u64 {
  const code = lifter.code;
  const address = addressOf(op, code, record);
  const offset = min(offsetOf(code, record), FAR);
  // The parameters of an inlined callee are its caller's values.
  if (lifter.activation.caller) return FAR;
  if (readsParameter(parameter, address)) return offset;
  if (opAt(code, address) != Op.I32Add && opAt(code, address) != Op.I64Add) return FAR;
  if (readsParameter(parameter, code[address + 1])) return literalAt(code, code[address + 2]) + offset;
  return readsParameter(parameter, code[address + 2]) ? literalAt(code, code[address + 1]) + offset : FAR;
}

function isNear(parameter: i32, reg: Reg): bool {
  for (let left = MOST_STEPS; left && !isParameter(parameter, reg); left--) {
    const op = opOf(reg);
    if (op != Op.I32Add && op != Op.I64Add && op != Op.I32Sub && op != Op.I64Sub) return false;
    const first = regs.def[reg].start.next;
    if (isConstantOp(opOf(first.next.reg))) reg = first.reg;
    else if (isConstantOp(opOf(first.reg))) reg = first.next.reg;
    else return false;
  }
  return true;
}
