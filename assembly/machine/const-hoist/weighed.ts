// The policy `weighed`. The hottest constant that has no group yet gathers its neighbours on both sides. Their uses
// are covered by the blocks that run least often, and each such block chooses its own base, or none, by the
// instructions that it saves. Where no register is free for a base, it is tried again over a shorter stretch.
import { Remark } from "../../abi/remarks";
import { dominators } from "../../analysis/dominators";
import { loops } from "../../analysis/loops";
import { Counter, Option } from "../../generated/passes";
import { Block, fn, Instr, NO_BLOCK, NO_INSTR, Reg } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column } from "../../store/column";
import { isAddImmediate } from "../../target/immediates";
import { remark } from "../../transform/remarks";
import { counters, options } from "../../transform/settings";
import { chooseBase, findMembers, firstUseOf, listPlain, members, prepareEstimates, savingOf } from "./estimate";
import { endOfHome, oftenIn, place } from "./placement";
import {
  emitConstant,
  emitOffset,
  foldsOffset,
  isSelectedLater,
  noteServed,
  serve,
  serveAtSite,
  serveFolded,
} from "./rewrite";
import { claim, demandOver, measureRoom, neededUntil, priceOfRegister } from "./room";
import { positionOf, sites } from "./sites";
import { endOfConstant, newList, rankOf, sortBySite, sortFalling, Use, Uses, uses } from "./uses";

/** The search for neighbours ends after this many uses that are out of reach or have a group. */
const MOST_MISSES = 32;

/** How far from its uses a base may be. */
const enum Reach {
  Function,
  Loop,
  Block,
}

@unmanaged
class Work {
  isGrouped: Column<Use, bool>;
  homes: Column<Use, Block>;
  /** The uses that are being decided on, and among them those that the current base would serve. */
  pending: Uses;
  served: Uses;
  /** How many distinct constants are used in loops. */
  constantsInLoops: i32;
}

const work = changetype<Work>(memory.data(offsetof<Work>()));

/** The list is sorted by constant. */
export function hoistByWeight(list: Uses, count: u32): void {
  measureRoom();
  prepareEstimates();
  work.isGrouped = scratch.zeroed<Use, bool>(uses.count);
  work.homes = scratch.column<Use, Block>(uses.count);
  work.pending = newList();
  work.served = newList();
  work.constantsInLoops = 0;
  const seeds = newList();
  const group = newList();
  const heat = scratch.zeroed<Use, f32>(uses.count);
  let seedCount: u32 = 0;
  for (let start: u32 = 0, end: u32 = 0; start < count; start = end) {
    const seed = (seeds[seedCount++] = list[start]);
    end = endOfConstant(list, start, count);
    let isInLoop = false;
    for (let at = start; at < end; at++) {
      heat[seed] += f32(uses.cost[list[at]]) * oftenIn(list[at].block);
      if (loops.innermost[list[at].block]) isInLoop = true;
    }
    work.constantsInLoops += i32(isInLoop);
  }
  sortFalling(seeds, seedCount, heat);
  for (let at: u32 = 0; at < seedCount; at++) {
    const seed = seeds[at];
    if (work.isGrouped[seed]) continue;
    const size = gather(seed, list, count, group);
    decide(seed, group, size);
    if (endOfConstant(group, 0, size) == size) continue;
    // A member that the group's bases did not serve may still pay for one of its own.
    for (let start: u32 = 0, end: u32 = 0; start < size; start = end) {
      end = endOfConstant(group, start, size);
      decide(group[start], group.from(start), end - start);
    }
  }
}

/** Lists the uses of the seed and of its neighbours, each constant's together. Returns their number. */
function gather(seed: Use, list: Uses, count: u32, group: Uses): u32 {
  let size: u32 = 0;
  for (let step = 1; step >= -1; step -= 2) {
    let misses = 0;
    let isTaking = false;
    for (let at = rankOf(seed) - u32(step < 0); at < count && list[at].detail == seed.detail; at += step) {
      const use = list[at];
      if (use == seed || !use.isSameConstant(list[at - step])) {
        const offset = use.offsetFrom(seed.value);
        isTaking = !work.isGrouped[use] && (!offset || isAddImmediate(offset) || foldsOffset(use, offset));
      }
      if (isTaking) work.isGrouped[(group[size++] = use)] = true;
      else if (++misses == MOST_MISSES) break;
    }
  }
  return size;
}

function decide(seed: Use, list: Uses, size: u32): void {
  const pending = work.pending;
  let count: u32 = 0;
  for (let at: u32 = 0; at < size; at++) if (!uses.isServed[list[at]]) pending[count++] = list[at];
  sortBySite(pending, count);
  for (let reach = Reach.Function; reach <= Reach.Block && count; reach++) {
    findHomes(pending, count, reach);
    let refused: u32 = 0;
    for (let start: u32 = 0, end: u32 = 0; start < count; start = end) {
      end = endOfHome(pending, start, count, work.homes);
      if (hasRoomOrNoGain(seed, pending.from(start), end - start, reach)) continue;
      for (let at = start; at < end; at++) pending[refused++] = pending[at];
    }
    count = refused;
  }
}

function findHomes(list: Uses, count: u32, reach: Reach): void {
  for (let start: u32 = 0, end: u32 = 0; start < count; start = end) {
    const top = highestHome(list[start].block, reach);
    for (end = start + 1; end < count && highestHome(list[end].block, reach) == top;) end++;
    place(list.from(start), end - start, top, work.homes);
  }
}

function highestHome(block: Block, reach: Reach): Block {
  if (reach == Reach.Function) return fn.entry;
  const above = reach == Reach.Loop ? dominators.parent[loops.innermost[block].header] : NO_BLOCK;
  return above ? above : block;
}

/** Serves uses that have one home from a base there, if that pays. False if it would, but for want of a register. */
function hasRoomOrNoGain(seed: Use, list: Uses, count: u32, reach: Reach): bool {
  const home = work.homes[list[0]];
  if (count == 1 && home == list[0].block && uses.repeats[list[0]] == 1) {
    if (reach == Reach.Function) remarkAll(Remark.LoneConstant, list, 1, 0);
    return true;
  }
  const competes = reach == Reach.Function && competesForRegisters(list, count, home);
  findMembers(list, count, home, reach != Reach.Function || competes);
  chooseBase(seed, home);
  if (members.gain <= 0) {
    if (reach == Reach.Function) remarkAll(Remark.Cheap, list, count, 0);
    return true;
  }
  let sharers: u32 = 0;
  let served: u32 = 0;
  for (let member: u32 = 0; member < members.count; member++) {
    if (savingOf(member, members.base) <= 0) continue;
    for (let at = members.start[member]; at < members.start[member + 1]; at++) {
      sharers += uses.repeats[(work.served[served++] = members.uses[at])];
    }
  }
  if (sharers < options[Option.MinToRebase]) {
    remarkAll(Remark.Disabled, list, count, 0);
    return true;
  }
  const site = siteFor(work.served, served, home);
  const from = positionOf(home, site);
  const to = lastNeed(work.served, served, home);
  const demand = demandOver(from, to);
  // Within a block, a value that has no register costs about a store and a load.
  const price = min(priceOfRegister(demand), reach == Reach.Block ? 2 * oftenIn(home) : Infinity);
  // A base that takes the place of several constants needs no register more than they would.
  if (members.gain <= price && !competes) {
    remarkAll(Remark.Pressure, work.served, served, demand + 1);
    return false;
  }
  claim(from, to);
  serveMembers(emitConstant(seed.detail, members.base, home, site), home, sharers);
  return true;
}

/**
 * A later back end lifts each constant of a loop into a register of its own. If they cannot all have one, then
 * neighbours that share a base make room.
 */
function competesForRegisters(list: Uses, count: u32, home: Block): bool {
  let hasNeighbours = false;
  for (let at: u32 = 1; at < count; at++) if (!list[at].isSameConstant(list[0])) hasNeighbours = true;
  if (!hasNeighbours || !isSelectedLater()) return false;
  const demand = demandOver(positionOf(home, siteFor(list, count, home)), lastNeed(list, count, home));
  return priceOfRegister(demand + work.constantsInLoops) == Infinity;
}

function serveMembers(base: Reg, home: Block, sharers: u32): void {
  counters[Counter.Hoisted] += 1;
  counters[Counter.Bases] += 1;
  for (let member: u32 = 0; member < members.count; member++) {
    if (savingOf(member, members.base) <= 0) continue;
    const offset = firstUseOf(member).offsetFrom(members.base);
    if (offset) {
      counters[Counter.Rebased] += 1;
      if (!isSelectedLater()) shareOffset(listPlain(member), base, offset, home);
    }
    for (let at = members.start[member]; at < members.start[member + 1]; at++) {
      const use = members.uses[at];
      if (!uses.isServed[use]) {
        if (offset && foldsOffset(use, offset)) serveFolded(use, base, offset);
        else if (!offset || isAddImmediate(offset)) serveAtSite(use, base, offset);
        else continue;
      }
      noteServed(use, base, offset, sharers);
    }
  }
}

/** Adds an offset once for several plain uses, or ahead of a loop, where there is a register to keep it in. */
function shareOffset(count: u32, base: Reg, offset: i64, top: Block): void {
  place(members.plain, count, top, members.plainHomes);
  for (let start: u32 = 0, end: u32 = 0; start < count; start = end) {
    end = endOfHome(members.plain, start, count, members.plainHomes);
    const list = members.plain.from(start);
    const home = members.plainHomes[list[0]];
    const site = siteFor(list, end - start, home);
    const from = positionOf(home, site);
    const to = lastNeed(list, end - start, home);
    let saving = -oftenIn(home);
    for (let at: u32 = 0; at < end - start; at++) saving += oftenIn(list[at].block);
    if (saving <= priceOfRegister(demandOver(from, to))) continue;
    claim(from, to);
    const sum = emitOffset(list[0], base, offset, home, site);
    for (let at: u32 = 0; at < end - start; at++) serve(list[at], sum);
  }
}

/** As late in `home` as all these uses allow. */
function siteFor(list: Uses, count: u32, home: Block): Instr {
  let site = sites.bottom[home];
  for (let at: u32 = 0; at < count; at++) {
    if (list[at].block == home && list[at].position < positionOf(home, site)) site = uses.site[list[at]];
  }
  return site;
}

function lastNeed(list: Uses, count: u32, home: Block): u32 {
  let last = list[0];
  for (let at: u32 = 1; at < count; at++) if (list[at].position > last.position) last = list[at];
  return neededUntil(home, last.block, last.position);
}

/** Nobody wonders why a constant that takes one instruction has stayed, unless it was for want of a register. */
function remarkAll(reason: Remark, list: Uses, count: u32, amount: i32): void {
  for (let at: u32 = 0; at < count; at++) {
    const use = list[at];
    if (amount || u32(uses.cost[use]) > uses.repeats[use]) remark(reason, uses.user[use], NO_INSTR, amount);
  }
}
