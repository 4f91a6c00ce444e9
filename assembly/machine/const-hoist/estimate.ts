// What a base would save, in executed instructions, for a set of uses that one block dominates.
import { ConstantWord } from "../../abi/constants";
import { dominates } from "../../analysis/dominators";
import { Block, NO_BLOCK } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column, id } from "../../store/column";
import { buildCost, constantWord, isAddImmediate, needsRegisterForOr, signExtend } from "../../target/immediates";
import { Opcode } from "../../target/target";
import { oftenIn, oftenOutsideLoops, place } from "./placement";
import { foldsOffset, isSelectedLater } from "./rewrite";
import { copyUses, endOfConstant, newList, NO_USE, sortByConstant, Use, UseKind, Uses, uses } from "./uses";

/** How many of a set's own constants are tried as its base. */
const MOST_TRIED: u32 = 12;
/** What a use may lose, each time it runs, when instruction selection can no longer see its constant. */
const HIDING_RISK: f32 = 0.125;
/** A use in a loop counts as running at most this many times for that, since idioms are rare among costly constants. */
const RUNS_AT_RISK: f32 = 4;

/** The distinct constants of the set, which are its members. */
@unmanaged
class Members {
  count: u32;
  /** The set, sorted by constant, and where each member's uses start in it. */
  uses: Uses;
  start: Column<u32, u32>;
  /** What the member costs if it is left as it is, less what it would cost even if it were the base. */
  atStake: Column<u32, f32>;
  /** How often an addition would run for its plain uses, and how often its addresses are used. */
  plainOften: Column<u32, f32>;
  addressOften: Column<u32, f32>;
  address: Column<u32, Use>;
  hasOnlyAddresses: Column<u32, bool>;
  /** For `listPlain`. */
  plain: Uses;
  plainHomes: Column<Use, Block>;
  /** The answer of `chooseBase`. */
  base: i64;
  gain: f32;
}

export const members = changetype<Members>(memory.data(offsetof<Members>()));

export function prepareEstimates(): void {
  members.uses = newList();
  members.start = scratch.column<u32, u32>(uses.count);
  members.atStake = scratch.column<u32, f32>(uses.count);
  members.plainOften = scratch.column<u32, f32>(uses.count);
  members.addressOften = scratch.column<u32, f32>(uses.count);
  members.address = newList();
  members.hasOnlyAddresses = scratch.column<u32, bool>(uses.count);
  members.plain = newList();
  members.plainHomes = scratch.column<Use, Block>(uses.count);
}

export function firstUseOf(member: u32): Use {
  return members.uses[members.start[member]];
}

/** Puts a member's plain uses into `members.plain`, and returns their number. */
export function listPlain(member: u32): u32 {
  let count: u32 = 0;
  for (let at = members.start[member]; at < members.start[member + 1]; at++) {
    if (uses.kind[members.uses[at]] == UseKind.Plain) members.plain[count++] = members.uses[at];
  }
  return count;
}

/** `isCrowded` says that registers are short, so that a later back end will not keep constants in them either. */
export function findMembers(list: Uses, count: u32, home: Block, isCrowded: bool): void {
  copyUses(members.uses, list, count);
  sortByConstant(members.uses, count);
  members.count = members.start[0] = 0;
  for (let start: u32 = 0, end: u32 = 0; start < count; start = end) {
    const member = members.count++;
    members.start[member + 1] = end = endOfConstant(members.uses, start, count);
    const own = members.uses.from(start);
    let stake = literalCost(own, end - start, isCrowded);
    let addressOften: f32 = 0;
    members.address[member] = NO_USE;
    members.hasOnlyAddresses[member] = true;
    for (let at: u32 = 0; at < end - start; at++) {
      const kind = uses.kind[own[at]];
      const often = oftenIn(own[at].block);
      if (kind == UseKind.Address) {
        addressOften += often;
        members.address[member] = own[at];
        continue;
      }
      members.hasOnlyAddresses[member] = false;
      if (kind == UseKind.Copied) stake -= often;
      if (isSelectedLater()) stake -= HIDING_RISK * min(often, RUNS_AT_RISK * oftenOutsideLoops(own[at].block));
    }
    members.atStake[member] = stake;
    members.addressOften[member] = addressOften;
    members.plainOften[member] = place(members.plain, listPlain(member), home, members.plainHomes);
  }
}

/**
 * What the uses of one constant cost as they are. A back end that selects instructions later builds the constant
 * once in a block, and where it has registers it also reuses it in dominated blocks and lifts it out of loops.
 */
function literalCost(own: Uses, count: u32, isCrowded: bool): f32 {
  let total: f32 = 0;
  for (let at: u32 = 0, builtIn = NO_BLOCK; at < count; at++) {
    const use = own[at];
    const block = use.block;
    let often = oftenIn(block);
    let cost = f32(uses.cost[use]);
    if (isSelectedLater()) {
      cost /= f32(uses.repeats[use]);
      if (uses.kind[use] == UseKind.Copied) {
        total += often;
        cost -= 1;
      }
      if (isCrowded ? builtIn == block : dominates(builtIn, block)) continue;
      builtIn = block;
      if (!isCrowded) often = oftenOutsideLoops(block);
    }
    total += cost * often;
  }
  return total;
}

/** What serving a member from this base saves. It is not positive if the member is better left alone. */
export function savingOf(member: u32, base: i64): f32 {
  const offset = firstUseOf(member).offsetFrom(base);
  if (!offset) return members.atStake[member];
  const folds = members.address[member] != NO_USE && foldsOffset(members.address[member], offset);
  if (!(folds && members.hasOnlyAddresses[member]) && !isAddImmediate(offset)) return 0;
  let additions = members.plainOften[member] + (folds ? 0 : members.addressOften[member]);
  if (!(base & offset) && needsRegisterForOr(offset, firstUseOf(member).width)) additions *= 2;
  return members.atStake[member] - additions * f32(id<Opcode>(constantWord(ConstantWord.Add)).cost);
}

/** Tries members, and the round numbers next to the smallest, which may be cheaper to build than any member. */
export function chooseBase(seed: Use, home: Block): void {
  members.gain = 0;
  for (let member: u32 = 0; member < members.count; member += 1 + members.count / MOST_TRIED) {
    tryBase(firstUseOf(member).value, home);
  }
  if (members.count >= MOST_TRIED) tryBase(seed.value, home);
  const smallest = firstUseOf(0).value;
  if (members.count == 1 && !members.address[0]) return;
  tryBase(smallest & ~0xfff, home);
  tryBase(signExtend(smallest + 0x800, seed.width) & ~0xfff, home);
  tryBase(smallest & ~0xffff, home);
}

function tryBase(base: i64, home: Block): void {
  const width = firstUseOf(0).width;
  // Rounding must not pass for a gain.
  let gain = -(f32(max(1, buildCost(signExtend(base, width), width))) + 0.01) * oftenIn(home);
  for (let member: u32 = 0; member < members.count; member++) gain += max<f32>(0, savingOf(member, base));
  if (!(gain > members.gain * 1.001)) return;
  members.gain = gain;
  members.base = base;
}
