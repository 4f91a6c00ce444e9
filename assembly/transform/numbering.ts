// Value numbering for the constructor: the latest instruction of each expression, in a table with open addressing.
// The caller walks the dominator tree in preorder, so an entry that does not dominate the current instruction will
// never serve again, and gives up its slot.
import { dominates } from "../analysis/dominators";
import { areSameCommuted, areSameExpression, hashOf } from "../analysis/expression";
import { Instr, NO_INSTR } from "../ir/tables";
import { scratch } from "../store/arena";
import { Column } from "../store/column";

const FIRST_BITS: u32 = 7;

/** Each entry has a hash in its upper half, and an instruction in its lower. */
let entries = changetype<Column<u32, u64>>(0);
let bits: u32 = 0;
let used: u32 = 0;

export function resetNumbering(): void {
  bits = used = 0;
}

/** An instruction with the same value that dominates this one. If there is none, this one is entered. */
export function findOrEnter(instr: Instr): Instr {
  if (2 * used >= (1 << bits) - 1) grow();
  const hash = hashOf(instr);
  let slot = hash >> (32 - bits);
  for (; entries[slot]; slot = (slot + 1) & ((1 << bits) - 1)) {
    const other = changetype<Instr>(u32(entries[slot]));
    if (u32(entries[slot] >> 32) != hash) continue;
    if (other == instr || !other.block || !dominates(other.block, instr.block)) break;
    if (areSameExpression(instr, other) || areSameCommuted(instr, other)) return other;
  }
  used += u32(!entries[slot]);
  entries[slot] = (u64(hash) << 32) | changetype<u32>(instr);
  return NO_INSTR;
}

function grow(): void {
  const old = entries;
  const oldCount = bits ? 1 << bits : 0;
  bits = max(FIRST_BITS, bits + 2);
  entries = scratch.zeroed<u32, u64>(1 << bits);
  for (let at = 0; at < oldCount; at++) {
    if (!old[at]) continue;
    let slot = u32(old[at] >> (64 - bits));
    while (entries[slot]) slot = (slot + 1) & ((1 << bits) - 1);
    entries[slot] = old[at];
  }
}
