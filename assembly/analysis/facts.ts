// What is known of an operand. While `prove` runs, its table has the answer. Otherwise, and for a register that is
// newer than the table, the answer comes from the few definitions behind the operand, and never from a phi.
import { Computes, NumberType } from "../abi/computes";
import { Hint, ReadBackWord } from "../abi/target";
import { Instr, Operand, Reg, regs } from "../ir/tables";
import { id, indexOf } from "../store/column";
import { Opcode } from "../target/target";
import { constantOf, isWholeValue, operationOf } from "./constants";
import { fieldOf, inputCountOf, inputTypeOf } from "./evaluate";
import { Fact, FACT_BYTES } from "./fact";
import { describeConstant, transfer } from "./transfer";

/** How many levels of definitions one question looks at. Two see through a shifted flag or a boxed number. */
const DEPTH = 2;
/** Enough for the answers to four questions, with all that lies behind them. */
const SPARE_COUNT: u32 = 64;

const spares = memory.data(i32(SPARE_COUNT * FACT_BYTES), 16);
let nextSpare: u32 = 0;
let depth = 0;
let table: usize = 0;
let tableCount: u32 = 0;

/** Answers for the registers below `count` from the facts at `address`. A count of 0 ends that. */
export function useFactTable(address: usize, count: u32): void {
  table = address;
  tableCount = count;
}

export function isInTable(reg: Reg): bool {
  return indexOf(reg) < tableCount;
}

export function tableFact(reg: Reg): Fact {
  return changetype<Fact>(table + indexOf(reg) * FACT_BYTES);
}

/** A fact that lasts for the next few questions. */
export function spareFact(): Fact {
  return changetype<Fact>(spares + (nextSpare++ % SPARE_COUNT) * FACT_BYTES);
}

/** With a type of none, it is of the type that the table has. The caller must not change it. */
export function factOf(op: Operand, type: NumberType): Fact {
  const isValue = isWholeValue(op);
  if (isValue && isInTable(op.reg)) {
    const known = tableFact(op.reg);
    if (known.type && (known.type == type || !type)) return type == NumberType.I64 ? refreshed(known, op.reg) : known;
  }
  const out = spareFact();
  const constant = constantOf(op, type);
  if (constant) return describeConstant(out, type, constant.integer);
  if (!isValue || depth == DEPTH || isInTable(op.reg)) return out.forget(type);
  depth++;
  describe(out, regs.def[op.reg], type);
  depth--;
  return out.type == type ? out : out.forget(type);
}

/** An integer is often widened once, ahead of the branch that bounds it. */
function refreshed(known: Fact, reg: Reg): Fact {
  const operation = operationOf(regs.def[reg]);
  if (operation != Computes.WidenSigned && operation != Computes.WidenUnsigned) return known;
  const fact = spareFact();
  describe(fact, regs.def[reg], NumberType.I64);
  fact.meet(known);
  fact.relations = known.relations;
  return fact;
}

/** Works out the fact of an instruction's result from those of its inputs. `type` is the result's, if known. */
export function describe(out: Fact, instr: Instr, type: NumberType): void {
  let opcode = instr.opcode;
  const operation = operationOf(instr);
  const input = instr.start.next;
  if (operation == Computes.Constant) {
    describeConstant(out, opcode.numberType, input.integer);
  } else if (operation == Computes.Select) {
    const condition = factOf(input.plus(2), NumberType.I32);
    out.mask = 0;
    if (condition.maybe) out.join(factOf(input, type));
    if (!condition.maybe || !condition.least(0)) out.join(factOf(input.next, type));
  } else if (operation) {
    const from = inputTypeOf(operation, opcode.numberType);
    transfer(out, operation, opcode.numberType, factOf(input, from), secondFactOf(operation, input, from));
  } else {
    out.forget(type);
    if (!opcode.hints(Hint.PlainLoad) || !opcode.readsBack) return;
    // A load gives what its conversion would make of the stored value.
    opcode = id<Opcode>(opcode.readsBack[ReadBackWord.Convert]);
    if (!fieldOf(opcode.computes)) return;
    const stored = spareFact().forget(inputTypeOf(opcode.computes, opcode.numberType));
    transfer(out, opcode.computes, opcode.numberType, stored, stored);
  }
}

/** That of the input after `first`, or of a constant 0 if the operation has no such input. */
export function secondFactOf(operation: Computes, first: Operand, type: NumberType): Fact {
  return inputCountOf(operation) > 1 ? factOf(first.next, type) : describeConstant(spareFact(), type, 0);
}
