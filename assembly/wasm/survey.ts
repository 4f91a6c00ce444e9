// One look at every function before any is compiled: how large it is, what it calls, and what it does. Effects are then
// added up from callees to callers. What a body plainly does counts even where its declaration leaves it out.
// Cost: linear in the module, with a bit set of places for each call between two functions.
import { Trait } from "../abi/ir";
import { EffectFlag, RegionFlag } from "../abi/tape";
import { Form, Immediate } from "../abi/wasm";
import { Op } from "../generated/opcodes";
import { fn } from "../ir/tables";
import { id, indexOf } from "../store/column";
import { Opcode } from "../target/target";
import { noteArguments } from "./arguments";
import { decode } from "./decode";
import { addPlacesOf, addRead, addWrite, ANYTHING, isBarrier, newEffects, NOTHING } from "./effects";
import { isDeclaredInBounds, isWithinMinimum, regionAt } from "./lift/bounds";
import { placeOfAllFields } from "./module/declare";
import { Effects, Func, module, newList, Region, resolve } from "./module/entities";
import { hasForm, immediateOf } from "./operations";
import { after, Code, opAt, tape } from "./tape";

const UNBOUNDED = ANYTHING | EffectFlag.Unbounded;

export function surveyModule(): void {
  const functions = module.functions;
  module.isFullyKnown = true;
  for (let index = module.importedFunctionCount; index < functions.count; index++) surveyFunction(functions[index]);
  for (let index = module.importedFunctionCount; index < functions.count; index++) addUpFrom(functions[index]);
}

function surveyFunction(func: Func): void {
  func.callees = newList<Func>();
  func.ownEffects = newEffects(NOTHING);
  if (module.start && (func.skip = decode(func))) {
    module.isFullyKnown = false;
    func.ownEffects.flags = ANYTHING;
    return;
  }
  const code = module.start ? tape.code : changetype<Code>(func.start);
  const end = module.start ? tape.count : u32(func.end - func.start) >> 2;
  for (let position: u32 = 1; position < end; position = after(code, position)) {
    const op = opAt(code, position);
    if (op != Op.Label && op != Op.Variable && op != Op.Result) func.size++;
    if (op < Op.Label || op > Op.Set) surveyRecord(func, op, code, position);
  }
  if (func.hasLoop) func.ownEffects.flags &= ~NOTHING;
}

function surveyRecord(func: Func, op: Op, code: Code, position: u32): void {
  const effects = func.ownEffects;
  const traits = id<Opcode>(op).traits;
  // The lifter splits a test for null off `array.len`, which is why the table calls that pure.
  if (traits & Trait.MayTrap || op == Op.ArrayLen) effects.flags &= ~NOTHING;
  if (op == Op.Call || op == Op.ReturnCall) {
    const callee = module.functions[resolve(code[position + 1])];
    noteArguments(callee, code, position);
    callee.callCount++;
    func.callees.push(callee);
  } else if (traits & (Trait.Call | Trait.SideEffects)) {
    effects.flags &= ~NOTHING;
    if (op != Op.Throw && op != Op.ThrowRef) effects.flags |= traits & Trait.Call ? ANYTHING : UNBOUNDED;
  } else if (traits & (Trait.Loads | Trait.Stores)) {
    surveyAccess(func, op, (traits & Trait.Stores) != 0, code, position);
  } else if (op == Op.Handler || op == Op.Switch || (op >= Op.Br && op <= Op.BrTable)) {
    func.hasLoop = func.hasLoop || op == Op.Handler || jumpsBack(op, code, position);
  }
  if (op >= Op.ReturnCall && op <= Op.ReturnCallRef) func.hasTailCall = true;
  if (traits & Trait.Return) func.hasReturn = true;
}

/** Every cycle has a jump to an earlier position. */
function jumpsBack(op: Op, code: Code, position: u32): bool {
  const end = op == Op.Br ? position + 2 : op == Op.BrIf ? position + 3 : after(code, position) - 1;
  for (let at = position + 1; at < end; at += op == Op.Switch ? 2 : 1) if (code[code[at] + 1] <= position) return true;
  return false;
}

function surveyAccess(func: Func, op: Op, writes: bool, code: Code, position: u32): void {
  const effects = func.ownEffects;
  const immediates = position + 1 + u32(op == Op.GlobalGet || op == Op.MemorySize);
  if (immediateOf(op, 0) == Immediate.Global) {
    const global = module.globals[resolve(code[immediates])];
    if (writes) addWrite(effects, global.place);
    else if (global.isMutable) addRead(effects, global.place);
    global.isWritten = global.isWritten || writes;
  } else if (immediateOf(op, 0) == Immediate.Type) {
    // The object may be null.
    effects.flags &= ~NOTHING;
    if (writes) addWrite(effects, placeOfAllFields());
    else addRead(effects, placeOfAllFields());
  } else if (op == Op.MemorySize) {
    const sized = regionAt(code, immediates).memory;
    if (sized.isShared) effects.flags = UNBOUNDED;
    addRead(effects, sized.sizePlace);
  } else {
    touch(effects, regionAt(code, op == Op.MemoryInit ? immediates + 1 : immediates), writes);
    if (op == Op.MemoryCopy) touch(effects, regionAt(code, immediates + 1), false);
    // A segment can be dropped, which no place stands for.
    if (op == Op.MemoryInit) effects.flags = UNBOUNDED;
    if (!hasForm(op, Form.Accesses) || isWithinMinimum(op, code, position)) return;
    // In bounds where it runs, it lets the function return, but not be called where the program would not call it.
    effects.flags &= isDeclaredInBounds(func, code, position) ? ~EffectFlag.Pure : ~NOTHING;
  }
}

function touch(effects: Effects, region: Region, writes: bool): void {
  if (writes) addWrite(effects, region.place);
  // A caller may fill a read-only region through any other, before the function that reads it runs.
  else addRead(effects, region.flags & RegionFlag.ReadOnly ? region.memory.region.place : region.place);
}

/** A depth-first walk of the calls, whose stack is linked through the functions. */
function addUpFrom(root: Func): void {
  if (root.isVisited) return;
  root.isVisited = true;
  for (let func = root; func;) {
    if (func.visitedCallees == func.callees.count) {
      finish(func);
      func = func.caller;
      continue;
    }
    const callee = func.callees[func.visitedCallees++];
    if (callee.isVisited || !callee.start) continue;
    callee.isVisited = true;
    callee.caller = func;
    func = callee;
  }
}

function finish(func: Func): void {
  const effects = func.ownEffects;
  for (let at: u32 = 0; at < func.callees.count; at++) {
    const callee = func.callees[at];
    // One that is unfinished leads back here. Unless it is this one, what it does is not known yet.
    if (callee.ownEffects) effects.flags &= ~NOTHING;
    if (callee == func) continue;
    const called = callee.ownEffects ? changetype<Effects>(0) : callee.effects;
    const flags = called ? called.flags : ANYTHING;
    effects.flags = (effects.flags & (flags | UNBOUNDED)) | (flags & UNBOUNDED);
    if (called) addPlacesOf(effects, called);
  }
  if (func.effects && !(effects.flags & EffectFlag.Unbounded)) applyDeclaration(effects, func.effects, func.hasReturn);
  else if (effects.flags & EffectFlag.Pure) readWholeMemories(effects);
  func.effects = effects;
  func.ownEffects = changetype<Effects>(0);
}

/** A declaration bounds what the body leaves open. */
function applyDeclaration(effects: Effects, declared: Effects, hasReturn: bool): void {
  const isAsDeclared = declared.reads.includes(effects.reads, fn.placeWords);
  if (effects.flags & ANYTHING) {
    effects.flags = declared.flags;
    addPlacesOf(effects, declared);
  }
  effects.flags |= declared.flags & NOTHING;
  if (!effects.writes.isEmpty(fn.placeWords) || isBarrier(effects)) effects.flags &= ~EffectFlag.Pure;
  if (!hasReturn) effects.flags &= ~NOTHING;
  effects.readsConstants = declared.readsConstants && isAsDeclared;
}

/** Two functions that a third calls in turn may each use the same bytes through a region of its own. */
function readWholeMemories(effects: Effects): void {
  for (let at: u32 = 0; at < module.regions.count; at++) {
    const region = module.regions[at];
    if (effects.reads.has(indexOf(region.place))) addRead(effects, region.memory.region.place);
  }
}
