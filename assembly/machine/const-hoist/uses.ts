// The uses of costly constants. A use is an integer operand that its opcode would also take in a register, or an
// operand that reads a cast of an integer. Everything else about a constant is left alone.
import { ConstantWord, IntegerDetail } from "../../abi/constants";
import { Trait } from "../../abi/ir";
import { AddressByte } from "../../abi/target";
import { dominators, isReachable } from "../../analysis/dominators";
import { Option } from "../../generated/passes";
import { Block, blocks, fn, Instr, instrs, NO_INSTR, Operand, regs } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column, id, indexOf } from "../../store/column";
import { Table } from "../../store/table";
import {
  constantWord,
  inputCost,
  inputsOf,
  isCast,
  longInputCost,
  Rules,
  rulesOf,
  signExtend,
  zeroExtend,
} from "../../target/immediates";
import { byteOf, Opcode, RegClass } from "../../target/target";
import { options } from "../../transform/settings";
import { findSites, isPad, ordinaryDominator, positionOf, sites } from "./sites";

/** See `IntegerDetail`. */
export const enum Family {
  Plain,
  Long,
  Global,
}

export const enum UseKind {
  Plain,
  /** The base of an access's address. */
  Address,
  /** It has to end up in a register of its own: an input of a phi, a call or a return. */
  Copied,
}

@unmanaged
@final
export class Use {
  /** As it was written. */
  get value(): i64 {
    return (i64(uses.high[this]) << 32) | i64(uses.low[this]);
  }

  get detail(): u32 {
    return uses.detail[this];
  }

  get family(): Family {
    return familyOf(this.detail);
  }

  get width(): u32 {
    return widthOf(this.detail);
  }

  get block(): Block {
    return uses.block[this];
  }

  get position(): u32 {
    return positionOf(this.block, uses.site[this]);
  }

  /** What has to be added to `base`, wrapping at the width, to get this constant. */
  offsetFrom(base: i64): i64 {
    return signExtend(this.value - base, this.width);
  }

  isSameConstant(other: Use): bool {
    return this.detail == other.detail && !this.offsetFrom(other.value);
  }
}

export type Uses = Column<u32, Use>;
export const NO_USE = changetype<Use>(0);

@unmanaged
class UseTable extends Table<Use> {
  operand: Column<Use, Operand>;
  user: Column<Use, Instr>;
  /** The cast that it goes through, if any. */
  cast: Column<Use, Instr>;
  low: Column<Use, u32>;
  high: Column<Use, u32>;
  detail: Column<Use, u32>;
  kind: Column<Use, UseKind>;
  block: Column<Use, Block>;
  site: Column<Use, Instr>;
  /**
   * The uses of one cast, and a phi's entries for one predecessor, must all get the same value. The first leads,
   * and stands for `repeats` uses and for the sum of their costs; the others are in no list.
   */
  leader: Column<Use, Use>;
  repeats: Column<Use, u32>;
  cost: Column<Use, i32>;
  isServed: Column<Use, u32>;
}

export const uses = changetype<UseTable>(memory.data(offsetof<UseTable>()));

let leaderThrough = changetype<Column<Instr, Use>>(0);
let leaderFrom = changetype<Column<Block, Use>>(0);
let keys = changetype<Column<Use, u64>>(0);
let spare = changetype<Uses>(0);
/** Where each use stands in the list that `listByConstant` made. */
let ranks = changetype<Column<Use, u32>>(0);

function familyOf(detail: u32): Family {
  return i32(detail) < IntegerDetail.Long
    ? Family.Plain
    : i32(detail) < IntegerDetail.Global
      ? Family.Long
      : Family.Global;
}

/** The width at which offsets wrap. For a long integer it is that of the low half. */
function widthOf(detail: u32): u32 {
  if (familyOf(detail) != Family.Plain) return familyOf(detail) == Family.Global ? 32 : 64;
  return detail ? detail : constantWord(ConstantWord.Width);
}

/** Fills the table with the uses in reachable blocks that cost at least so much. Returns whether there are any. */
export function collectUses(leastCost: i32): bool {
  uses.reset(offsetof<UseTable>());
  leaderFrom = changetype<Column<Block, Use>>(0);
  const regClass = id<RegClass>(constantWord(ConstantWord.Class));
  const takesGlobals = options[Option.Gep] != 0;
  for (let block = fn.entry; block; block = blocks.next[block]) {
    for (let instr = blocks.first[block]; instr; instr = instrs.next[instr]) {
      const inputs = inputsOf(instr.opcode);
      if ((!inputs && !takesGlobals) || instr.is(Trait.Debug) || isCast(instr.opcode)) continue;
      if (indexOf(instr.opcode) == constantWord(ConstantWord.Build)) continue;
      if (instr.is(Trait.Phi) && regs.regClass[instr.result] != regClass) continue;
      const first = instr.input(0);
      for (let op = first, end = instr.end; first && op != end; op = op.next) {
        const cast = op.readsVirtual ? castOfInteger(regs.def[op.reg]) : NO_INSTR;
        const literal = cast ? cast.start.next : op;
        if (!literal.isInteger) continue;
        const position = indexOf(op) - indexOf(first);
        if (familyOf(literal.detail) == Family.Global) {
          if (takesGlobals && !cast) addUse(instr, op, position, cast, globalCost(literal));
        } else if (inputs) {
          const cost = costIn(rulesOf(inputs, position), literal);
          if (cost >= leastCost) addUse(instr, op, position, cast, cost);
        }
      }
    }
  }
  return uses.count > 1;
}

function castOfInteger(def: Instr): Instr {
  return def && def.operandCount == 2 && def.start.next.isInteger && isCast(def.opcode) ? def : NO_INSTR;
}

function costIn(rules: Rules, literal: Operand): i32 {
  if (!rules) return 0;
  const detail = literal.detail;
  if (familyOf(detail) == Family.Long) {
    return longInputCost(rules, literal.integer, id<Operand>(detail - IntegerDetail.Long).integer);
  }
  return inputCost(rules, signExtend(literal.integer, widthOf(detail)), widthOf(detail));
}

function globalCost(literal: Operand): i32 {
  const inputs = inputsOf(id<Opcode>(constantWord(ConstantWord.Add)));
  return inputs ? costIn(rulesOf(inputs, 1), literal) : 0;
}

function addUse(user: Instr, op: Operand, position: u32, cast: Instr, cost: i32): void {
  // A function without a costly constant, which is the usual kind, pays for no analysis.
  if (!leaderFrom) {
    findSites();
    leaderThrough = scratch.zeroed<Instr, Use>(instrs.count);
    leaderFrom = scratch.zeroed<Block, Use>(blocks.count);
  }
  const isEntry = !cast && user.is(Trait.Phi);
  const from = cast ? cast.block : isEntry ? op.next.block : user.block;
  if (!isReachable(user.block) || !isReachable(from)) return;
  const isAtPad = isEntry ? isPad(from) : !cast && user.is(Trait.Label);
  const block = isAtPad ? ordinaryDominator(from) : from;
  if (!block) return;

  const use = uses.add();
  const literal = cast ? cast.start.next : op;
  const address = user.opcode.address;
  uses.operand[use] = op;
  uses.user[use] = user;
  uses.cast[use] = cast;
  uses.low[use] = u32(literal.integer);
  uses.high[use] = u32(literal.integer >> 32);
  uses.detail[use] = literal.detail;
  uses.kind[use] = user.is(Trait.Phi | Trait.Call | Trait.Return) ? UseKind.Copied : UseKind.Plain;
  if (address && byteOf(address, AddressByte.Base) == position) uses.kind[use] = UseKind.Address;
  uses.block[use] = block;
  uses.site[use] = cast ? cast : isEntry || isAtPad || user.is(Trait.Terminator) ? sites.bottom[block] : user;
  uses.repeats[use] = uses.cost[use] = uses.isServed[use] = 0;

  let leader = cast ? leaderThrough[cast] : isEntry ? leaderFrom[from] : NO_USE;
  if (!leader || (isEntry && (uses.user[leader] != user || !use.isSameConstant(leader)))) leader = use;
  if (cast) leaderThrough[cast] = leader;
  if (isEntry) leaderFrom[from] = leader;
  uses.leader[use] = leader;
  uses.repeats[leader] += 1;
  uses.cost[leader] += cost;
}

/** Room for a list of uses. */
export function newList(): Uses {
  return scratch.column<u32, Use>(uses.count);
}

/** Lists the leaders by width, then by unsigned value, and then in the order of `sortBySite`. Returns their number. */
export function listByConstant(list: Uses): u32 {
  keys = scratch.column<Use, u64>(uses.count);
  ranks = scratch.column<Use, u32>(uses.count);
  spare = newList();
  let count: u32 = 0;
  for (let index: u32 = 1; index < uses.count; index++) {
    const use = id<Use>(index);
    if (uses.leader[use] != use) continue;
    list[count++] = use;
    keys[use] = zeroExtend(use.value, use.width);
  }
  sortUses(list, count);
  for (let at: u32 = 0; at < count; at++) keys[list[at]] = (u64(list[at].detail) << 32) | at;
  sortUses(list, count);
  for (let start: u32 = 0, end: u32 = 0; start < count; start = end) {
    end = endOfConstant(list, start, count);
    sortBySite(list.from(start), end - start);
  }
  for (let at: u32 = 0; at < count; at++) ranks[list[at]] = at;
  return count;
}

/** In a list that is sorted by constant: where the uses of the one at `start` end. */
export function endOfConstant(list: Uses, start: u32, count: u32): u32 {
  let end = start + 1;
  while (end < count && list[end].isSameConstant(list[start])) end++;
  return end;
}

export function rankOf(use: Use): u32 {
  return ranks[use];
}

/** Sorts by the dominator tree's preorder, and within a block from the top down. */
export function sortBySite(list: Uses, count: u32): void {
  for (let at: u32 = 0; at < count; at++) {
    keys[list[at]] = (u64(dominators.start[list[at].block]) << 32) | list[at].position;
  }
  sortUses(list, count);
}

/** Sorts by a key that is not negative, from the highest down. */
export function sortFalling(list: Uses, count: u32, key: Column<Use, f32>): void {
  for (let at: u32 = 0; at < count; at++) keys[list[at]] = ~reinterpret<u32>(key[list[at]]);
  sortUses(list, count);
}

export function sortByConstant(list: Uses, count: u32): void {
  for (let at: u32 = 0; at < count; at++) keys[list[at]] = ranks[list[at]];
  sortUses(list, count);
}

/** A merge sort, since most lists consist of a few stretches that are in order already. Ties go by id. */
function sortUses(list: Uses, count: u32): void {
  for (let size: u32 = 1; size < count; size <<= 1) {
    for (let middle = size; middle < count; middle += 2 * size) {
      if (precedes(list[middle - 1], list[middle])) continue;
      copyUses(spare, list.from(middle - size), size);
      const end = min(middle + size, count);
      for (let to = middle - size, left: u32 = 0, right = middle; left < size; to++) {
        list[to] = right < end && precedes(list[right], spare[left]) ? list[right++] : spare[left++];
      }
    }
  }
}

function precedes(a: Use, b: Use): bool {
  return keys[a] == keys[b] ? indexOf(a) < indexOf(b) : keys[a] < keys[b];
}

export function copyUses(to: Uses, from: Uses, count: u32): void {
  for (let at: u32 = 0; at < count; at++) to[at] = from[at];
}

export function releaseUses(): void {
  if (uses.capacity > 1 << 10) uses.free();
}
