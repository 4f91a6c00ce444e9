// Which of a loop's invariants pay to hoist. Each is weighed together with the invariants that it needs: the
// instructions that the loop no longer runs, against the reloads that a shortage of registers would bring.
// The most rewarding are offered the free registers first.
import { Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { Field } from "../../abi/target";
import { costOf, effortOf, hasHighLatency, isRematerializable } from "../../analysis/cost";
import { entryFrequency, frequency } from "../../analysis/frequency";
import { Loop } from "../../analysis/loops";
import {
  fileOf,
  hasRegisterLimits,
  peakDemand,
  shortageFrequency,
  usesInside,
  weightOf,
} from "../../analysis/pressure";
import { Counter } from "../../generated/passes";
import { NO_INSTR, operands, Reg, regs } from "../../ir/tables";
import { temporary, scratch } from "../../store/arena";
import { Column, indexOf } from "../../store/column";
import { sortBy } from "../../store/sort";
import { target } from "../../target/target";
import { remark, wantsRemarks } from "../../transform/remarks";
import { count } from "../../transform/settings";
import { endOfInvariants, groupOf, Invariant, invariants, search, standInFor } from "./invariants";

/** How many instructions are weighed together. A longer chain leaves piece by piece. */
const MOST_TOGETHER: u32 = 16;
/** Estimates overrate how often a loop goes round, so a run in its preheader counts this many times. */
const ENTRY_CAUTION: f32 = 4;

@unmanaged
class Choice {
  loop: Loop;
  /** These are kept for the leaders of the loop at hand. */
  isChosen: Column<Invariant, bool>;
  /** Executed instructions saved for one call of the function. */
  gain: Column<Invariant, f32>;
  /** How often the result would be reloaded, if it got no register. */
  reloads: Column<Invariant, f32>;
  /** Lower for more gain, that of its inputs included. */
  rank: Column<Invariant, f32>;
  ranking: Column<u32, Invariant>;
  leaderCount: u32;
  /** The uses in the loop by instructions that have not been chosen. */
  usesLeft: Column<Reg, i32>;
  /** By register file: what the choices so far, and the one on trial, add to the registers in use. */
  taken: Column<u32, i32>;
  onTrial: Column<u32, i32>;
}

const choice = changetype<Choice>(memory.data(offsetof<Choice>()));
const trial = changetype<Column<u32, Invariant>>(memory.data(MOST_TOGETHER * sizeof<u32>()));
let trialCount: u32 = 0;
let hasLongChain = false;

export function prepareChoices(regCapacity: u32): void {
  choice.usesLeft = scratch.column<Reg, i32>(regCapacity);
  choice.taken = scratch.column<u32, i32>(target(Field.FileCount));
  choice.onTrial = scratch.column<u32, i32>(target(Field.FileCount));
}

export function isChosen(invariant: Invariant): bool {
  return choice.isChosen[invariant.leader];
}

/** Works out the gains, and returns whether any invariant has one. */
export function weighInvariants(loop: Loop): bool {
  choice.loop = loop;
  choice.leaderCount = 0;
  choice.isChosen = columnForLoop<bool>();
  choice.gain = columnForLoop<f32>();
  choice.reloads = columnForLoop<f32>();
  choice.rank = columnForLoop<f32>();
  choice.ranking = temporary.column<u32, Invariant>(invariants.count - indexOf(search.first));
  let any = false;
  for (let invariant = search.first; invariant != endOfInvariants(); invariant = invariant.next) {
    if (invariant.leader != invariant) continue;
    weigh((choice.ranking[choice.leaderCount++] = invariant));
    if (choice.gain[invariant] > 0) any = true;
  }
  return any;
}

function columnForLoop<V>(): Column<Invariant, V> {
  const first = indexOf(search.first);
  return temporary.column<Invariant, V>(invariants.count - first).from(-first);
}

function weigh(leader: Invariant): void {
  const effort = effortOf(leader.instr);
  const entries = entryFrequency(choice.loop) * ENTRY_CAUTION;
  let gain = -effort * entries;
  let reloads: f32 = 0;
  for (let member = leader; member; member = invariants.follower[member]) {
    const often = frequency.ofBlock[member.instr.block];
    gain += effort * often;
    if (effort > 0 && hasRegisterLimits()) gain -= min(min(effort, 1) * often, copiesLeftBy(member.instr.result, 0));
    reloads += often;
  }
  // A remark that it was hoisted after all, for the sake of a user, overrules this one.
  if (gain <= 0 && wantsRemarks) remarkOnGroup(reloads > entries ? Remark.Cheap : Remark.NotColder, leader, 0);
  choice.isChosen[leader] = false;
  choice.gain[leader] = gain;
  choice.reloads[leader] = reloads;
  let rank = -gain;
  for (let op = leader.instr.start, end = leader.instr.virtualEnd; op != end; op = op.next) {
    if (op.readsVirtual && groupOf(op.reg)) rank += choice.rank[groupOf(op.reg)] / f32(regs.useCount[op.reg]);
  }
  choice.rank[leader] = rank;
}

/** How often a register must be copied for a phi or a physical register, which could have been computed into. */
function copiesLeftBy(reg: Reg, depth: u32): f32 {
  let often: f32 = 0;
  for (let use = regs.firstUse[reg], left = 8; reg && use && left; use = operands.nextUse[use], left--) {
    const user = operands.user[use];
    const block = user.is(Trait.Phi) ? use.next.block : user.block;
    if (user.is(Trait.Debug) || !choice.loop.contains(block)) continue;
    if (user.is(Trait.Phi) || (user.is(Trait.Copy) && !user.result)) often += frequency.ofBlock[block];
    else if (user.is(Trait.CopyLike) && !costOf(user) && depth < 2) often += copiesLeftBy(user.result, depth + 1);
  }
  return often;
}

/** The pressure of the loop must have been measured, if the target has limits. */
export function chooseInvariants(): void {
  if (hasRegisterLimits()) {
    countUses();
    sortBy<Invariant, f32>(choice.ranking, 0, choice.leaderCount, choice.rank);
    hasLongChain = false;
    for (let at: u32 = 0; at < choice.leaderCount; at++) consider(choice.ranking[at]);
    if (!hasLongChain) return;
  }
  for (let invariant = search.first; invariant != endOfInvariants(); invariant = invariant.next)
    consider(invariant.leader);
}

function countUses(): void {
  for (let file: u32 = 0; file < target(Field.FileCount); file++) choice.taken[file] = 0;
  for (let invariant = search.first; invariant != endOfInvariants(); invariant = invariant.next) {
    for (let op = invariant.instr.start, end = invariant.instr.virtualEnd; op != end; op = op.next) {
      if (op.readsVirtual && !groupOf(op.reg)) choice.usesLeft[op.reg] = usesInside(op.reg);
      if (!op.definesVirtual) continue;
      if (invariant.leader == invariant) choice.usesLeft[op.reg] = regs.useCount[op.reg];
      else choice.usesLeft[invariant.leader.instr.result] += regs.useCount[op.reg];
    }
  }
}

function consider(root: Invariant): void {
  if (choice.isChosen[root]) return;
  const isWhole = gatherTrial(root);
  if (!isWhole) hasLongChain = true;
  let gain: f32 = 0;
  for (let at: u32 = 0; at < trialCount; at++) gain += choice.gain[trial[at]];
  if (isWhole && gain >= 0 && (!hasRegisterLimits() || fitsOrPays(root, gain))) return;
  for (let at: u32 = 0; at < trialCount; at++) choice.isChosen[trial[at]] = false;
}

/** Chooses, on trial, `root` and all that it needs. Returns false if those are too many. */
function gatherTrial(root: Invariant): bool {
  trialCount = 1;
  choice.isChosen[(trial[0] = root)] = true;
  for (let at: u32 = 0; at < trialCount; at++) {
    for (let op = trial[at].instr.start, end = trial[at].instr.virtualEnd; op != end; op = op.next) {
      const needed = op.readsVirtual ? groupOf(op.reg) : root;
      if (!needed || choice.isChosen[needed]) continue;
      if (trialCount == MOST_TOGETHER) return false;
      choice.isChosen[(trial[trialCount++] = needed)] = true;
    }
  }
  return true;
}

function fitsOrPays(root: Invariant, gain: f32): bool {
  const files = target(Field.FileCount);
  for (let file: u32 = 0; file < files; file++) choice.onTrial[file] = 0;
  for (let at: u32 = 0; at < trialCount; at++) {
    for (let op = trial[at].instr.start, end = trial[at].instr.virtualEnd; op != end; op = op.next) {
      if (op.definesVirtual && choice.usesLeft[op.reg]) choice.onTrial[fileOf(op.reg)] += weightOf(op.reg);
    }
  }
  changeUses(-1);
  let cost: f32 = 0;
  let takesMore = false;
  let needed = 0;
  for (let file: u32 = 1; file < files; file++) {
    const more = choice.onTrial[file];
    if (more <= 0) continue;
    takesMore = true;
    const shortage = shortageFrequency(file, choice.taken[file] + more);
    if (shortage == 0) continue;
    needed = peakDemand(file) + choice.taken[file] + more;
    cost += f32(more) * min(shortage, choice.reloads[root]) * (isRematerializable(root.instr) ? 0.5 : 1);
  }
  if (gain > cost || !takesMore) {
    for (let file: u32 = 1; file < files; file++) choice.taken[file] += choice.onTrial[file];
    if (cost == 0) count(Counter.LowPressure);
    else if (hasHighLatency(root.instr)) count(Counter.HighLatency);
    return true;
  }
  changeUses(1);
  if (gain > 0 && wantsRemarks) remarkOnGroup(Remark.Pressure, root, needed);
  return false;
}

function remarkOnGroup(reason: Remark, leader: Invariant, amount: i32): void {
  for (let member = leader; member; member = invariants.follower[member])
    remark(reason, member.instr, NO_INSTR, amount);
}

/** Takes the uses by the instructions on trial out of the loop, or puts them back. */
function changeUses(change: i32): void {
  for (let at: u32 = 0; at < trialCount; at++) {
    for (let member = trial[at]; member; member = invariants.follower[member]) {
      for (let op = member.instr.start, end = member.instr.virtualEnd; op != end; op = op.next) {
        if (!op.readsVirtual) continue;
        const reg = standInFor(op.reg);
        if (!(choice.usesLeft[reg] += change)) choice.onTrial[fileOf(reg)] -= weightOf(reg);
      }
    }
  }
}

/** Takes a register for a value all the way round the loop, if there is one to spare. */
export function takeSpareRegister(reg: Reg): bool {
  if (!hasRegisterLimits()) return true;
  const file = fileOf(reg);
  if (shortageFrequency(file, choice.taken[file] + weightOf(reg) + 2) > 0) return false;
  choice.taken[file] += weightOf(reg);
  return true;
}
