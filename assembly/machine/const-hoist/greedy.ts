// The policy `llvm`. A group starts at the smallest constant that has none, and takes those within an addition of
// it. Its costliest member is the base, and every other use adds its own offset.
import { FunctionFlag, Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { Counter, Option } from "../../generated/passes";
import { Block, blocks, fn, Instr } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column, indexOf } from "../../store/column";
import { isAddImmediate, isAddressOffset, offsetPenalty } from "../../target/immediates";
import { remark } from "../../transform/remarks";
import { counters, options } from "../../transform/settings";
import { endOfHome, meetingPoint, place } from "./placement";
import { accessSize, emitConstant, isSelectedLater, noteServed, serveAtSite } from "./rewrite";
import { isPad, ordinaryDominator, sites } from "./sites";
import { endOfConstant, Family, NO_USE, sortBySite, Use, UseKind, Uses, uses } from "./uses";

/** Scoring for size compares every member with every other. */
const MOST_SCORED: u32 = 100;

/** The list is sorted by constant, and is left in another order. */
export function hoistGreedily(list: Uses, count: u32): void {
  const homes = scratch.column<Use, Block>(uses.count);
  for (let start: u32 = 0, end: u32 = 0; start < count; start = end) {
    let members: u32 = 0;
    do {
      end = endOfConstant(list, end, count);
      members++;
    } while (end < count && joins(list[start], list.from(end), endOfConstant(list, end, count) - end));
    hoistGroup(list.from(start), end - start, members, homes);
  }
}

function joins(smallest: Use, member: Uses, count: u32): bool {
  if (member[0].detail != smallest.detail || smallest.family == Family.Long) return false;
  let access = NO_USE;
  for (let at: u32 = 0; at < count; at++) {
    const use = member[at];
    if (uses.kind[use] == UseKind.Address && (!access || indexOf(use) < indexOf(access))) access = use;
  }
  const distance = member[0].offsetFrom(smallest.value);
  return isAddImmediate(distance) && (!access || isAddressOffset(distance, accessSize(access)));
}

function hoistGroup(group: Uses, count: u32, members: u32, homes: Column<Use, Block>): void {
  if (count == 1 && uses.repeats[group[0]] == 1) return remark(Remark.LoneConstant, uses.user[group[0]]);
  const base = chooseBase(group, count, members <= MOST_SCORED && (fn.flags & FunctionFlag.OptimizeSize) != 0);
  counters[Counter.Hoisted] += 1;
  counters[Counter.Rebased] += members - 1;
  sortBySite(group, count);
  if (!options[Option.UseFrequency]) {
    const meeting = meetingPoint(group[0].block, group[count - 1].block);
    const goesAbove = meeting != fn.entry && (isPad(meeting) || blocks.first[meeting].is(Trait.Phi));
    const home = goesAbove ? ordinaryDominator(meeting) : meeting;
    if (home) serveFrom(base, group, count, home, goesAbove ? sites.bottom[home] : sites.top[home]);
    return;
  }
  place(group, count, fn.entry, homes);
  for (let start: u32 = 0, end: u32 = 0; start < count; start = end) {
    end = endOfHome(group, start, count, homes);
    const home = homes[group[start]];
    serveFrom(base, group.from(start), end - start, home, sites.top[home]);
  }
}

function chooseBase(group: Uses, count: u32, forSize: bool): Use {
  let best = group[0];
  let highest: i64 = -1;
  for (let start: u32 = 0, end: u32 = 0; start < count; start = end) {
    end = endOfConstant(group, start, count);
    let penalty: i64 = 0;
    for (let other: u32 = 0; forSize && other < count; other = endOfConstant(group, other, count)) {
      penalty += offsetPenalty(group[other].offsetFrom(group[start].value));
    }
    let score: i64 = 0;
    for (let at = start; at < end; at++) score += uses.cost[group[at]] - penalty * uses.repeats[group[at]];
    if (score <= highest) continue;
    highest = score;
    best = group[start];
  }
  return best;
}

function serveFrom(base: Use, list: Uses, count: u32, home: Block, site: Instr): void {
  let sharers: u32 = 0;
  for (let at: u32 = 0; at < count; at++) if (reaches(base, list[at])) sharers += uses.repeats[list[at]];
  if (sharers < max<u32>(1, options[Option.MinToRebase])) return remark(Remark.Disabled, uses.user[list[0]]);
  counters[Counter.Bases] += 1;
  const reg = emitConstant(base.detail, base.value, home, site);
  for (let at: u32 = 0; at < count; at++) {
    const use = list[at];
    if (!reaches(base, use)) continue;
    serveAtSite(use, reg, use.offsetFrom(base.value));
    noteServed(use, reg, use.offsetFrom(base.value), sharers);
  }
}

/** Groups are measured from their smallest member, so an offset from the base may be one that no addition holds. */
function reaches(base: Use, use: Use): bool {
  const offset = use.offsetFrom(base.value);
  return !offset || isSelectedLater() || isAddImmediate(offset);
}
