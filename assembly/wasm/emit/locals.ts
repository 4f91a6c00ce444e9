// Gives each web a local, by a linear scan over the positions: a local is free again after the last that its web needs.
// If that gives only a few too many, they are packed again by exact live ranges, so that one can fill the holes of another.
// Then numbers the locals by type, which shortens their declaration, with the most used among those of one byte.
// Cost: linear in the steps, and n log n in the locals.
import { ValueClass } from "../../abi/wasm";
import { operands, Reg, regs } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column, id } from "../../store/column";
import { sortBy } from "../../store/sort";
import { rangeOf, webOf, webs } from "./coalesce";
import { Range } from "./ranges";
import { kindAt, regAt, Step, steps, typeOf } from "./steps";
import { structure } from "./structure";

const ONE_BYTE_INDICES: u32 = 128;
/** There may be millions of types, so they share this many lists of free locals. */
const FREE_LISTS: u32 = 32;
/**
 * V8's baseline compiler clears up to 24 bytes of locals with plain stores, and more with an instruction that takes as long
 * as a small function. Packing again can bring a function down to that from this many locals, if its branches leave holes.
 */
const FEW_LOCALS: u32 = 3;
const MOST_REPACKED: u32 = 20;
const LEAST_NODES_REPACKED: u32 = 8;

/** Locals are numbered from 1 here, with the parameters first. */
@unmanaged
class Locals {
  count: u32;
  /** 0 if the register needs none. */
  of: Column<Reg, u32>;
  /** The one for the label that dispatchers branch on. */
  label: u32;
  type: Column<u32, u32>;
  /** Its index in Wasm, and the reverse. */
  index: Column<u32, u32>;
  withIndex: Column<u32, u32>;
  firstFree: Column<u32, u32>;
  /** By position from the start of the function: the locals that are free from there on. */
  firstEnding: Column<u32, u32>;
  /** In whichever of those two lists it is in. */
  next: Column<u32, u32>;
}

export const locals = changetype<Locals>(memory.data(offsetof<Locals>()));

export function assignLocals(paramCount: u32): void {
  const capacity = regs.count + paramCount + 1;
  const length = steps.start[structure.count] - steps.first + 1;
  locals.count = paramCount;
  locals.of = scratch.zeroed<Reg, u32>(regs.count);
  locals.type = scratch.column<u32, u32>(capacity);
  locals.next = scratch.column<u32, u32>(capacity);
  locals.firstFree = scratch.zeroed<u32, u32>(FREE_LISTS);
  locals.firstEnding = scratch.zeroed<u32, u32>(length);
  for (let at: u32 = 0; at < steps.params.count; at++) {
    const param = steps.params[at];
    occupy(operands.value[param.start.next] + 1, webOf(param.result));
  }
  const firstBorn = scratch.zeroed<u32, Reg>(length);
  const nextBorn = scratch.column<Reg, Reg>(regs.count);
  for (let index: u32 = 1; index < regs.count; index++) {
    const reg = id<Reg>(index);
    if (!steps.dies[reg] || webs.parent[reg] || locals.of[reg]) continue;
    const born = (webs.range[reg] ? webs.range[reg].start : steps.born[reg]) - steps.first;
    nextBorn[reg] = firstBorn[born];
    firstBorn[born] = reg;
  }
  for (let at: u32 = 0; at < length; at++) {
    for (let local = locals.firstEnding[at]; local;) local = free(local);
    for (let web = firstBorn[at]; web; web = nextBorn[web]) occupy(take(typeOf(web)), web);
  }
  const declared = locals.count - paramCount;
  if (declared > FEW_LOCALS && declared <= MOST_REPACKED && structure.count > LEAST_NODES_REPACKED) {
    const ranges = startRepacking(paramCount);
    for (let at: u32 = 0; at < length; at++) for (let web = firstBorn[at]; web; web = nextBorn[web]) fit(web, ranges);
  }
  for (let index: u32 = 1; index < regs.count; index++) {
    if (webs.parent[id<Reg>(index)]) locals.of[id<Reg>(index)] = locals.of[webOf(id<Reg>(index))];
  }
  if (structure.hasDispatcher) locals.type[(locals.label = ++locals.count)] = ValueClass.I32;
  numberLocals(paramCount);
}

/** A parameter that is never read is busy at the start all the same, so a web that starts there gets a new local: a zero. */
function occupy(local: u32, web: Reg): void {
  const end = max(webs.range[web] ? webs.range[web].end : steps.dies[web], steps.first + 1) - steps.first;
  locals.of[web] = local;
  locals.type[local] = typeOf(web);
  locals.next[local] = locals.firstEnding[end];
  locals.firstEnding[end] = local;
}

/** Returns the next that ends with it. */
function free(local: u32): u32 {
  const next = locals.next[local];
  const list = locals.type[local] % FREE_LISTS;
  locals.next[local] = locals.firstFree[list];
  locals.firstFree[list] = local;
  return next;
}

/** The one that was freed last, so that few locals change in any stretch of code. */
function take(type: u32): u32 {
  for (let link = locals.firstFree.from(type % FREE_LISTS); link[0]; link = locals.next.from(link[0])) {
    const local = link[0];
    if (locals.type[local] != type) continue;
    link[0] = locals.next[local];
    return local;
  }
  return ++locals.count;
}

/** Takes back all locals but the parameters. Returns where each local is in use; none for a parameter of unknown type. */
function startRepacking(paramCount: u32): Column<u32, Range> {
  const ranges = scratch.zeroed<u32, Range>(regs.count + paramCount + 1);
  locals.count = paramCount;
  for (let at: u32 = 0; at < steps.params.count; at++) {
    const web = webOf(steps.params[at].result);
    ranges[locals.of[web]] = rangeOf(web);
  }
  return ranges;
}

/** Gives the web the first local that it fits into, of the last few dozen. */
function fit(web: Reg, ranges: Column<u32, Range>): void {
  const range = rangeOf(web);
  let local = locals.count - min(locals.count, 2 * MOST_REPACKED) + 1;
  while (
    local <= locals.count &&
    (!ranges[local] || locals.type[local] != typeOf(web) || ranges[local].overlaps(range))
  )
    local++;
  if (local <= locals.count) ranges[local].absorb(range);
  else ranges[++locals.count] = range;
  locals.of[web] = local;
  locals.type[local] = typeOf(web);
}

function numberLocals(paramCount: u32): void {
  const count = locals.count;
  const order = (locals.withIndex = scratch.column<u32, u32>(count));
  for (let at: u32 = 0; at < count; at++) order[at] = at + 1;
  const split = max(paramCount, min(count, ONE_BYTE_INDICES));
  if (split < count) {
    const rarity = scratch.zeroed<u32, i32>(count + 1);
    for (let at = steps.first; at < steps.start[structure.count]; at++) {
      if (kindAt(at) >= Step.Get) rarity[locals.of[regAt(at)]] -= 1;
    }
    sortBy<u32, i32>(order, paramCount, count, rarity);
  }
  sortBy<u32, u32>(order, paramCount, split, locals.type);
  sortBy<u32, u32>(order, split, count, locals.type);
  locals.index = scratch.column<u32, u32>(count + 1);
  for (let at: u32 = 0; at < count; at++) locals.index[order[at]] = at;
}
