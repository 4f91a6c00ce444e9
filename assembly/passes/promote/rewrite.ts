// Carries out a plan: adds the loads and write-backs, and then turns the cells' own accesses into reads and writes of
// their variables. New accesses are modelled on old ones, so those go last.
import { Computes } from "../../abi/computes";
import { AccessFlag, Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { AddressByte } from "../../abi/target";
import { Counter } from "../../generated/passes";
import { addAccessLike, addCopyOf, addDef, addReg, addUse, beginInstr, shareAccesses } from "../../ir/build";
import { emitLike, remove, replaceReg } from "../../ir/edit";
import { firstOrdinary, firstTerminator } from "../../ir/layout";
import {
  accesses,
  Block,
  blocks,
  edges,
  fn,
  Instr,
  instrs,
  NO_BLOCK,
  NO_INSTR,
  NO_REG,
  Reg,
  regs,
} from "../../ir/tables";
import { indexOf } from "../../store/column";
import { byteOf, isWasm } from "../../target/target";
import { noteOtherTrip, speculate } from "../../transform/accesses";
import { compute, constantReg, constructAt } from "../../transform/construct";
import { forwardValue } from "../../transform/forward";
import { gatherEdges, isOwnExit, needPreheader, splitEdge } from "../../transform/loop-shape";
import { remark } from "../../transform/remarks";
import { count } from "../../transform/settings";
import { extract, extractExactly, extractFor, insert, typeOf, valueOf } from "../../transform/subwords";
import { flows, pendingOnEdge, provenValid } from "./flows";
import { isHalfOfFloat } from "./halves";
import { addressInputs, bit, firstIn, firstOf, loadOpcodeOf, location, Location, NOWHERE } from "./locations";
import { plan } from "./plan";
import { isUsedAsAddress } from "./pointers";
import { safety } from "./safety";
import { addExit, Event, makeAvailable, NO_NODE, Node, scope, successorAt } from "./scope";
import { emitRead, emitWrite, guard, variables } from "./variables";

/** New instructions go into this block, before `next`. */
let block = NO_BLOCK;
let next = NO_INSTR;

function moveTo(toBlock: Block, toNext: Instr): void {
  constructAt((block = toBlock), (next = toNext), NO_INSTR);
}

/** Returns false, having promoted nothing, if the scope cannot have the blocks that it needs. */
export function rewriteScope(): bool {
  const preheader = scope.loop ? (prepareExits() ? needPreheader(scope.loop) : NO_BLOCK) : fn.entry;
  if (!preheader) return false;
  for (let set = plan.promoted; set; set &= set - 1) prepare(firstIn(set), preheader);
  moveTo(preheader, firstTerminator(preheader));
  for (let set = plan.promoted; set; set &= ~firstIn(set).cell) declare(firstIn(set).root);
  reload(chosen(flows.initial, flows.carriedInitial), scope.entry.unvisited);
  for (let node = scope.entry.next; node; node = node.next) {
    for (let event = node.first; event; event = event.next) addAccesses(node, event);
  }
  for (let node = scope.entry.next; node && !node.isExit; node = node.next) {
    for (let event = node.first; event; event = event.next) {
      if (event.location != NOWHERE && plan.promoted & bit(event.location)) replace(event);
    }
  }
  count(Counter.Loops);
  return true;
}

function chosen(plain: u64, ifCarried: u64): u64 {
  return (plain & plan.promoted & ~plan.carried) | (ifCarried & plan.carried);
}

function writeBacksAt(event: Event): u64 {
  return (event.sunk & plan.sunk) | (event.carried & plan.carried);
}

/** Gives each write-back a block that only its own paths lead to. The edges to one exit share theirs. */
function prepareExits(): bool {
  for (let exit = scope.lastInside.next; exit; exit = exit.next) {
    if (!writeBacksAt(exit.last) || isOwnExit(exit.block, scope.loop)) continue;
    const own = gatherEdges(exit.block, scope.loop, true);
    if (!own) return false;
    scope.nodeOf[exit.block] = NO_NODE;
    scope.nodeOf[(exit.block = own)] = exit;
  }
  for (let node = scope.entry.next; node && !node.isExit; node = node.next) {
    for (let edge = blocks.firstOut[node.block]; edge; edge = edges.nextOut[edge]) {
      const pending = pendingOnEdge(node, successorAt(edge)) & plan.sunk;
      if (!pending) continue;
      const own = splitEdge(edge);
      if (!own) return false;
      addExit(own).sunk = pending;
    }
  }
  return true;
}

/** The operands that new accesses copy must be ready before the scope. */
function prepare(own: Location, preheader: Block): void {
  makeInputsAvailable(own.model, preheader);
  if (own.load) makeInputsAvailable(own.load, preheader);
  if (own.store) makeInputsAvailable(own.store, preheader);
}

function makeInputsAvailable(access: Instr, preheader: Block): void {
  for (let op = access.start; op != access.end; op = op.next) if (op != valueOf(access)) makeAvailable(op, preheader);
}

function declare(root: Location): void {
  root.variable = addReg(root.regClass);
  root.stored = root.cell & plan.carried & flows.guarded ? addReg(root.regClass) : NO_REG;
  // A store to a part reads the rest, even where nothing will need that.
  if (popcnt(root.cell) > 1) emitWrite(root.variable, zeroFor(root), block, next);
  count(Counter.Locations);
}

function zeroFor(root: Location): Reg {
  return constantReg(typeOf(root.variable), 0);
}

function addAccesses(node: Node, event: Event): void {
  const instr = event.instr;
  if (writeBacksAt(event)) {
    moveTo(node.block, instr ? instr : node.isExit ? firstOrdinary(node.block) : firstTerminator(node.block));
    for (let set = writeBacksAt(event); set; set &= ~firstIn(set).cell) writeBack(firstIn(set).root, event);
  }
  const reloads = chosen(event.reloads, event.carriedReloads);
  if (!reloads) return;
  moveTo(node.block, instrs.next[instr]);
  reload(reloads, event.unvisited);
}

function writeBack(root: Location, event: Event): void {
  const isCarried = (root.cell & plan.carried) != 0;
  const guarded = isCarried ? event.guarded : 0;
  const whole = emitRead(root.variable, block, next);
  let stores = writeBacksAt(event) & root.cell;
  for (let set = stores & ~guarded; set; set &= set - 1) stores &= ~firstIn(set).covers | bit(firstOf(set));
  for (; stores; stores &= stores - 1) {
    const own = firstIn(stores);
    const value = own.isNumber ? extract(whole, own.start, typeOf(valueOf(own.store).reg)) : whole;
    const hasChanged =
      guarded & bit(firstOf(stores)) ? differs(own, whole, emitRead(root.stored, block, next)) : NO_REG;
    const store = emitAccess(own, value, isCarried && (event.unvisited & bit(firstOf(stores))) != 0);
    if (hasChanged) guard(store, hasChanged);
    count(Counter.StoresAdded);
  }
  if (root.stored) emitWrite(root.stored, whole, block, next);
}

/** By their bits, so that a NaN equals itself and -0 is not 0. */
function differs(own: Location, a: Reg, b: Reg): Reg {
  const bits = extractExactly(a, own.start, own.size);
  return compute(Computes.NotEqual, typeOf(bits), bits, extractExactly(b, own.start, own.size));
}

function reload(wanted: u64, unvisited: u64): void {
  const valid = safety.readable | provenValid(unvisited);
  for (let cells = wanted; cells; cells &= ~firstIn(cells).cell) {
    const root = firstIn(cells).root;
    let loads = wanted & root.cell;
    // A speculated load gives zero for all its bytes if one is out of bounds, so its parts are loaded as well.
    for (let set = loads & valid; set; set &= set - 1) loads &= ~firstIn(set).covers | bit(firstOf(set));
    let whole = popcnt(root.cell) > 1 ? zeroFor(root) : NO_REG;
    while (loads) {
      const index = widestIn(loads);
      const load = emitAccess(location(index), NO_REG, (unvisited & bit(index)) != 0);
      if (!(valid & bit(index))) speculate(load);
      whole = combine(location(index), whole, load.result);
      loads &= ~bit(index);
      count(Counter.LoadsAdded);
    }
    emitWrite(root.variable, whole, block, next);
    if (root.stored) emitWrite(root.stored, whole, block, next);
  }
}

function widestIn(members: u64): u32 {
  let widest = firstOf(members);
  for (let set = members; set; set &= set - 1) if (firstIn(set).size > location(widest).size) widest = firstOf(set);
  return widest;
}

/** The cell's value once the location holds `value`. For its root, what it held before may be none. */
function combine(own: Location, whole: Reg, value: Reg): Reg {
  if (own != own.root) return insert(whole, own.start, own.size, value);
  return own.isNumber ? extract(value, 0, typeOf(own.variable)) : value;
}

/** A store of `value`, or a load if that is none. */
function emitAccess(own: Location, value: Reg, mayBeUnvisited: bool): Instr {
  const source = value || !own.load ? own.store : own.load;
  const old = valueOf(source);
  const address = addressInputs(source);
  const model = addressInputs(haveSameScale(own.model, source) ? own.model : source);
  beginInstr();
  if (!value) addDef(addReg(own.isNumber ? regs.regClass[old.reg] : own.regClass));
  for (let op = source.start; op != source.end; op = op.next) {
    const part = indexOf(op) - indexOf(address);
    if (op != old) addCopyOf(part < source.opcode.addressLength ? model.plus(part) : op);
    else if (value) addUse(value);
  }
  const opcode = value ? source.opcode : loadOpcodeOf(own);
  const access = instrs.access[source];
  if (opcode == source.opcode) shareAccesses(source);
  else addAccessLike(access, (accesses.flags[access] & ~AccessFlag.Writes) | AccessFlag.Reads);
  const traits = opcode == source.opcode ? instrs.traits[source] & ~Trait.Speculated : opcode.traits;
  const made = emitLike(
    source,
    opcode,
    mayBeUnvisited || opcode.isSpeculated ? traits | Trait.Speculated : traits,
    block,
    next,
  );
  noteOtherTrip(made);
  return made;
}

function haveSameScale(a: Instr, b: Instr): bool {
  return byteOf(a.opcode.address, AddressByte.Scale) == byteOf(b.opcode.address, AddressByte.Scale);
}

function replace(event: Event): void {
  const instr = event.instr;
  const own = location(event.location);
  const variable = own.root.variable;
  moveTo(instr.block, instr);
  if (isWasm() && !event.isStore && isUsedAsAddress(instr.result, 0)) variables.holdPointer = true;
  const whole = event.isStore && own == own.root ? NO_REG : emitRead(variable, block, next);
  if (event.isStore) {
    if (own.isNumber && isHalfOfFloat(valueOf(instr).reg)) variables.holdHalves = true;
    emitWrite(variable, combine(own, whole, valueOf(instr).reg), block, next);
    if (!(own.cell & (plan.sunk | plan.carried))) return;
    remove(instr);
  } else if (own.store && !own.isNumber) {
    forwardValue(own.store, instr, whole);
  } else {
    replaceReg(instr.result, own.isNumber ? extractFor(instr, whole, own.start) : whole);
    remove(instr);
  }
  remark(Remark.Promoted, instr);
  count(event.isStore ? Counter.StoresRemoved : Counter.LoadsRemoved);
}
