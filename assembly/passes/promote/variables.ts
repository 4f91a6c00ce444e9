// The variables of promoted cells. Until the pass ends, a variable is a register that nothing defines, each read or write
// of it is a pinned copy, and a guarded store is a pinned store. So the graph and its analyses serve every scope, and
// SSA form is then restored once for them all.
import { Computes, NumberType } from "../../abi/computes";
import { Field } from "../../abi/target";
import { addCopyOf, addDef, addReg, addUse, beginInstr } from "../../ir/build";
import { runOnlyIf } from "../../ir/cfg";
import { canStandFor, clearKills, discard, emit, replaceReg, rewriteAs, setPinned } from "../../ir/edit";
import { Block, Instr, NO_INSTR, NO_REG, Reg, regs } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { id } from "../../store/column";
import { Opcode, target } from "../../target/target";
import { opcodeOf } from "../../transform/operations";
import { addDefinition, beginRepair, finishRepair } from "../../transform/repair";

/** A copy, or a store with its guard. Lists have the latest first. */
@unmanaged
@final
class Provisional {
  instr: Instr;
  condition: Reg;
  earlier: Provisional;
}

@unmanaged
class Variables {
  copies: Provisional;
  guards: Provisional;
  /** Some variable is read as an address, and some is set to half of a float. */
  holdPointer: bool;
  holdHalves: bool;
  /** Once they are finished: the registers from this one on are their phis. */
  firstPhi: u32;
}

export const variables = changetype<Variables>(memory.data(offsetof<Variables>()));

export function beginVariables(): void {
  variables.copies = variables.guards = changetype<Provisional>(0);
  variables.holdPointer = variables.holdHalves = false;
  beginRepair();
}

function pin(instr: Instr, condition: Reg, earlier: Provisional): Provisional {
  const entry = scratch.make<Provisional>();
  entry.instr = instr;
  entry.condition = condition;
  entry.earlier = earlier;
  setPinned(instr, true);
  return entry;
}

function emitCopy(variable: Reg, source: Reg, block: Block, next: Instr): Reg {
  beginInstr();
  addDef(addReg(regs.regClass[variable]));
  addUse(source);
  variables.copies = pin(emit(id<Opcode>(target(Field.CopyOpcode)), NO_INSTR, block, next), NO_REG, variables.copies);
  return variables.copies.instr.result;
}

export function emitRead(variable: Reg, block: Block, next: Instr): Reg {
  return emitCopy(variable, variable, block, next);
}

export function emitWrite(variable: Reg, value: Reg, block: Block, next: Instr): void {
  clearKills(value);
  addDefinition(variable, emitCopy(variable, value, block, next));
}

/** The store is to run only if the condition holds. */
export function guard(store: Instr, condition: Reg): void {
  variables.guards = pin(store, condition, variables.guards);
}

/** A block's later guards mostly come first, so that no instruction is moved to a new block many times. */
export function finishGuards(): void {
  for (let entry = variables.guards; entry; entry = entry.earlier) {
    setPinned(entry.instr, false);
    runOnlyIf(entry.instr, entry.condition, opcodeOf(Computes.BranchIf, NumberType.None));
  }
}

/** The analyses must be those of the graph as it is now. */
export function finishVariables(): void {
  variables.firstPhi = regs.count;
  finishRepair();
  for (let entry = variables.copies; entry; entry = entry.earlier) finishCopy(entry.instr);
}

/** The readers of one value may need classes that have no register in common, and then the copy has to stay. */
function finishCopy(copy: Instr): void {
  const source = copy.start.next;
  if (!MACHINE || canStandFor(source.reg, copy.result)) {
    replaceReg(copy.result, source.reg);
    return discard(copy);
  }
  beginInstr();
  addCopyOf(copy.start);
  addCopyOf(source);
  rewriteAs(copy, copy.opcode);
}
