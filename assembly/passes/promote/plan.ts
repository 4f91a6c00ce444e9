// Chooses for each cell whether it is promoted, and whether its stores are kept, sunk or carried. Each way has a cost:
// how often its loads and stores would run, and a little for each that it adds to the code.
import { Remark } from "../../abi/remarks";
import { isBarrier, mayOverlap } from "../../analysis/alias";
import { dominators } from "../../analysis/dominators";
import { Option } from "../../generated/passes";
import { blocks, edges, Instr, NO_INSTR } from "../../ir/tables";
import { temporary } from "../../store/arena";
import { isWasm } from "../../target/target";
import { remark, wantsRemarks } from "../../transform/remarks";
import { isOn } from "../../transform/settings";
import { flows, pendingOnEdge, solveFlows } from "./flows";
import { bit, firstIn, firstOf, location, Location, locations, NOWHERE, TOUCHES } from "./locations";
import { safety } from "./safety";
import { Node, scope, successorAt, weighScope, weightOfExit } from "./scope";

/** A cell may gain this many loads and as many stores, and some more for each access that it has. */
const ADDED_FOR_ANY: u32 = 32;
const ADDED_PER_ACCESS: u32 = 8;
/** An access that is added to the code costs as much as one that runs on this share of the scope's entries. */
const COST_OF_SIZE: f32 = 0.03;
/** A variable takes a register from the scope's hottest block, which costs as much as an access on this share of its runs. */
const COST_OF_REGISTER: f32 = 0.15;
/**
 * A load on a slow path meets the fast path's value in a phi. A Wasm engine does not know which path is fast, and often
 * moves or spills the value on both. That costs as much as an access on this share of the fast path's runs.
 */
const COST_OF_MERGE: f32 = 0.75;
/** A way must cost less than this share of the simpler one, since estimates are rough and sums are rounded. */
const CLEAR_GAIN: f32 = 0.95;
/** Of a register file with a limit, variables take at most one register in this many. */
const REGISTER_SHARE = 3;
/** Past this many variables even a target without limits runs short. */
const FEW_VARIABLES = 4;
const IMPOSSIBLE: f32 = f32.MAX_VALUE;

/** Some of a cell's accesses, as they are or as they would be. */
const enum Kind {
  Loads,
  Stores,
  Sunk,
  Carried,
  Reloads,
  CarriedReloads,
  Count,
}

@unmanaged
@final
class Tally {
  weight: f32;
  heaviest: f32;
  count: u32;
  locations: u64;

  get cost(): f32 {
    return this.weight + f32(this.count) * COST_OF_SIZE * scope.entry.weight;
  }
}

@unmanaged
class Plan {
  /** Sets of whole cells. The stores of one that is neither sunk nor carried stay. */
  promoted: u64;
  sunk: u64;
  carried: u64;
  /** For each root and kind. */
  tallies: usize;
  variableCount: i32;
}

export const plan = changetype<Plan>(memory.data(offsetof<Plan>(), 8));

/** Returns whether anything is to be promoted. */
export function makePlan(): bool {
  plan.promoted = plan.sunk = plan.carried = 0;
  if (!safety.loadsMayGo || !solveFlows()) return false;
  weighScope();
  tallyAccesses();
  plan.variableCount = 0;
  // The cells that are read have the first claim to registers.
  for (let isRead = 1; isRead >= 0; isRead--) {
    for (let index: u32 = 0; index < locations.count; index++) {
      const root = location(index);
      if (root.root == root && (tallyOf(root, Kind.Loads).count != 0) == bool(isRead)) choose(root);
    }
  }
  return plan.promoted != 0;
}

function tallyOf(own: Location, kind: Kind): Tally {
  const index = firstOf(own.cell) * Kind.Count + kind;
  return changetype<Tally>(plan.tallies + index * offsetof<Tally>());
}

function tally(kind: Kind, accessed: u64, weight: f32): void {
  for (let set = accessed; set; set &= set - 1) {
    const sum = tallyOf(firstIn(set), kind);
    sum.weight += weight;
    sum.heaviest = max(sum.heaviest, weight);
    sum.count++;
    sum.locations |= bit(firstOf(set));
  }
}

function tallyAccesses(): void {
  plan.tallies = temporary.takeZeroed(locations.count * Kind.Count * offsetof<Tally>());
  tally(Kind.Reloads, flows.initial, scope.entry.weight);
  tally(Kind.CarriedReloads, flows.carriedInitial, scope.entry.weight);
  for (let node = scope.entry.next; node; node = node.next) {
    for (let event = node.first; event; event = event.next) {
      if (event.location != NOWHERE) tally(event.isStore ? Kind.Stores : Kind.Loads, bit(event.location), node.weight);
      if (!(event.sees | event.sunk)) continue;
      tally(Kind.Sunk, event.sunk, node.weight);
      tally(Kind.Carried, event.carried, node.weight);
      const merge = costOfMerge(node);
      tally(Kind.Reloads, event.reloads, node.weight + merge);
      tally(Kind.CarriedReloads, event.carriedReloads & ~flows.guarded, node.weight + merge);
      // A guard compares two variables, and the load sets both.
      tally(Kind.CarriedReloads, event.carriedReloads & flows.guarded, node.weight + 2 * merge);
    }
    for (let edge = blocks.firstOut[node.block]; edge && !node.isExit; edge = edges.nextOut[edge]) {
      const pending = pendingOnEdge(node, successorAt(edge));
      if (pending) tally(Kind.Sunk, pending, weightOfExit(edge));
    }
  }
}

/** What the paths that pass a block by must pay for a variable that is loaded again in it. */
function costOfMerge(node: Node): f32 {
  const branch = scope.nodeOf[dominators.parent[node.block]];
  return isWasm() && branch && !node.isExit ? COST_OF_MERGE * max<f32>(branch.weight - node.weight, 0) : 0;
}

function choose(root: Location): void {
  const loads = tallyOf(root, Kind.Loads);
  const stores = tallyOf(root, Kind.Stores);
  if (loads.locations & ~safety.loadsMayGo) return;
  const objection = stores.count ? objectionToDeferring(root) : Remark.Observed;
  const mayDefer = objection == Remark.Promoted;
  const reloads = costOf(root, Kind.Reloads) + (tallyOf(root, Kind.Reloads).count ? costOfVariable() : 0);
  const kept = stores.cost + reloads;
  const sunk = mayDefer ? costOf(root, Kind.Sunk) + reloads : IMPOSSIBLE;
  const traffic =
    mayDefer && canCarry(root) ? costOf(root, Kind.Carried) + costOf(root, Kind.CarriedReloads) : IMPOSSIBLE;
  // One that is never read is no better than memory where registers are short, or if its guard takes a second.
  const isSpilled = !loads.count && (plan.variableCount >= FEW_VARIABLES || (root.cell & flows.guarded) != 0);
  const carried = traffic + costOfVariable() + (isSpilled ? stores.heaviest : 0);
  const isCarried = carried < CLEAR_GAIN * min(kept, sunk);
  const isSunk = !isCarried && sunk < CLEAR_GAIN * kept;
  const pays =
    isCarried || isSunk || loads.count
      ? (isCarried ? carried : isSunk ? sunk : kept) < stores.cost + CLEAR_GAIN * loads.cost
      : false;
  if (pays && !hasRoomFor(root)) return remark(Remark.Pressure, root.instr);
  if (pays) {
    plan.promoted |= root.cell;
    if (isCarried) plan.carried |= root.cell;
    if (isSunk) plan.sunk |= root.cell;
    plan.variableCount += i32(isCarried || reloads > 0);
  }
  if (!wantsRemarks) return;
  if (!pays && loads.count) explainLoad(firstIn(loads.locations));
  if (!stores.count || (pays && (isCarried || isSunk))) return;
  explainStore(
    firstIn(stores.locations),
    traffic < CLEAR_GAIN * (stores.cost + tallyOf(root, Kind.Reloads).cost) || isSunk ? Remark.Pressure : objection,
  );
}

/** Of keeping one more value throughout the scope. */
function costOfVariable(): f32 {
  // Each way back into a cycle with several entries moves every variable, and spills those that have no register.
  return COST_OF_REGISTER * scope.heaviest + scope.irreducibleWeight;
}

/** Of the accesses that promotion would add. */
function costOf(root: Location, kind: Kind): f32 {
  const added = tallyOf(root, kind);
  if (kind >= Kind.Reloads && added.locations & ~safety.loadable) return IMPOSSIBLE;
  return isOverBudget(root, kind) ? IMPOSSIBLE : added.cost;
}

function isOverBudget(root: Location, kind: Kind): bool {
  const accessCount = tallyOf(root, Kind.Loads).count + tallyOf(root, Kind.Stores).count;
  return tallyOf(root, kind).count > ADDED_FOR_ANY * u32(popcnt(root.parts)) + ADDED_PER_ACCESS * accessCount;
}

/** `Promoted` if there is none. */
function objectionToDeferring(root: Location): Remark {
  if (!isOn(Option.Stores)) return Remark.Disabled;
  if (tallyOf(root, Kind.Stores).locations & ~safety.storesMayGo) return Remark.MayTrap;
  // Another variable could hold some of the same bytes, and would be loaded again while memory is out of date.
  for (let set = root.cell; set; set &= set - 1) if (firstIn(set).overlaps & safety.loadable) return Remark.Observed;
  return Remark.Promoted;
}

/** A guard takes a changed value as proof that the location was stored to, which a store to a part of it is not. */
function canCarry(root: Location): bool {
  for (let set = root.cell & flows.guarded; set; set &= set - 1) {
    const own = firstIn(set);
    if (!own.isNumber || own.covers & ~bit(firstOf(set)) & tallyOf(root, Kind.Stores).locations) return false;
  }
  return true;
}

function hasRoomFor(root: Location): bool {
  const file = root.regClass.file;
  if (!MACHINE || !file) return true;
  let taken = 1;
  for (let set = plan.promoted; set; set &= set - 1) if (firstIn(set).regClass.file == file) taken++;
  return taken * REGISTER_SHARE <= file.limit;
}

/** The first instruction at which the cell would be loaded again, or else written back. */
function culpritFor(cell: u64, isLoad: bool): Instr {
  for (let node = scope.entry.next; node; node = node.next) {
    for (let event = node.first; event != node.last; event = event.next) {
      if ((isLoad ? event.reloads : event.carried) & cell) return event.instr;
    }
  }
  return NO_INSTR;
}

function explainLoad(own: Location): void {
  if (!own.load || own.cell & ~safety.loadable) return;
  const culprit = culpritFor(own.cell, true);
  remark(culprit ? Remark.Clobbered : Remark.NotColder, own.load, culprit);
}

function explainStore(own: Location, objection: Remark): void {
  const culprit = culpritFor(own.cell, false);
  if (objection != Remark.Promoted && objection != Remark.Observed) return remark(objection, own.store);
  if (objection == Remark.Promoted) {
    const isCheaper = tallyOf(own, Kind.Carried).cost < CLEAR_GAIN * tallyOf(own, Kind.Stores).cost;
    if (isCheaper && isOverBudget(own.root, Kind.Carried)) return remark(Remark.OverBudget, own.store);
    if (isCheaper && own.cell & safety.loadable && !canCarry(own.root))
      return remark(Remark.ConditionalStore, own.store);
    if (isCheaper && own.cell & ~safety.loadable) return remark(Remark.MayTrap, own.store);
    if (!culprit) return remark(Remark.NotColder, own.store);
  }
  const isApart =
    culprit != NO_INSTR && !isBarrier(culprit) && !mayOverlap(culprit, TOUCHES, own.store, TOUCHES, false);
  remark(isApart ? Remark.TrapIntervenes : Remark.Observed, own.store, culprit);
}
