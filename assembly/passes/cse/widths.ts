// Forwarding a Wasm store to a load of another type or width.
//
//   f64.store [p], x;  i32.load [p + 4]      =>      wrap(reinterpret(x) >> 32)
//   i32.store [p], x;  i64.load [p]          =>      extend(x) | extend(i32.load [p + 4]) << 32
//
// The load that is left of the second kind may be forwarded in turn. Even if it is not, it no longer waits for the store:
// a processor cannot forward a store to a wider load either.
import { Remark } from "../../abi/remarks";
import { Address, isInBounds } from "../../analysis/address";
import { Counter } from "../../generated/passes";
import { addDef, addReg, beginInstr } from "../../ir/build";
import { removeFor, replaceReg, rewriteAs } from "../../ir/edit";
import { Instr, instrs, regs } from "../../ir/tables";
import { constructAt } from "../../transform/construct";
import { remark } from "../../transform/remarks";
import { count } from "../../transform/settings";
import {
  addAddressOfHalf,
  canReachHalves,
  extract,
  extractFor,
  HALF_BYTES,
  joinHalves,
  movesNumber,
  typeOf,
  valueOf,
  WORD_BYTES,
} from "../../transform/subwords";

/** How much of what a load reads a store has written. */
export const enum Share {
  None,
  Half,
  All,
}

const written = changetype<Address>(memory.data(offsetof<Address>(), 8));
const read = changetype<Address>(memory.data(offsetof<Address>(), 8));

export function shareOf(store: Instr, load: Instr): Share {
  if (!movesNumber(store) || !movesNumber(load)) return Share.None;
  written.resolve(store);
  read.resolve(load);
  // The store has run. Sums that wrap show that the two meet only if the load is in bounds as well.
  if (written.contains(read)) return isInBounds(load) || written.provesInBounds(read) ? Share.All : Share.None;
  if (read.size != WORD_BYTES || written.size != HALF_BYTES || !read.contains(written)) return Share.None;
  if ((written.offset - read.offset) % HALF_BYTES || load.opcode.isSpeculated || !canReachHalves(load)) {
    return Share.None;
  }
  // The other half's load then traps exactly when the whole one would.
  return isInBounds(load) || read.inputs.reg == written.inputs.reg ? Share.Half : Share.None;
}

/** Afterwards the load is gone, or reads the half that the store did not write. */
export function forwardBytes(store: Instr, load: Instr): void {
  const share = shareOf(store, load);
  const result = load.result;
  const stored = valueOf(store).reg;
  remark(Remark.Forwarded, load, store);
  count(Counter.Forwarded);
  if (share == Share.All) {
    constructAt(load.block, load, load);
    replaceReg(result, extractFor(load, stored, u32(read.offset - written.offset)));
    return removeFor(load, store);
  }
  const storedAt = u32(written.offset - read.offset);
  readHalf(load, store, HALF_BYTES - storedAt);
  constructAt(load.block, instrs.next[load], load);
  const whole = storedAt ? joinHalves(load.result, stored) : joinHalves(stored, load.result);
  replaceReg(result, extract(whole, 0, typeOf(result)));
}

function readHalf(load: Instr, store: Instr, start: u32): void {
  beginInstr();
  addDef(addReg(regs.regClass[valueOf(store).reg]));
  addAddressOfHalf(load, start);
  rewriteAs(load, store.opcode.reload);
}
