// Register pressure in one loop, from liveness. A value that comes from outside and is used inside holds a
// register all the way round. A value defined inside is live on the paths from its definition to its uses, which
// are walked backwards from each use. A value that only passes through the loop can wait in memory at no cost
// for each trip, so it takes no register from the loop; it counts in the enclosing loop that uses it.
// The result is, for each register file, how often the loop is at each level of demand.
import { Trait } from "../abi/ir";
import { Field } from "../abi/target";
import { Block, blocks, edges, Instr, instrs, Operand, operands, Reg, regs } from "../ir/tables";
import { scratch } from "../store/arena";
import { Column, id, indexOf } from "../store/column";
import { RegisterFile, target } from "../target/target";
import { blockCapacity, dominates, dominators } from "./dominators";
import { entryFrequency, frequency } from "./frequency";
import { Loop, loops } from "./loops";
import { isConstantRegister } from "./registers";

/** Blocks with more free registers than this never matter. */
const LEVELS: i32 = 64;
/** After this many steps for each instruction, loops are taken to be full. */
const STEPS_PER_INSTRUCTION: u32 = 64;

@unmanaged
class Pressure {
  loop: Loop;
  files: u32;
  stepsLeft: i32;
  /** By file: the registers that values from outside take. */
  invariants: Column<u32, i32>;
  /** By file, then by how many registers the loop's own values leave free: how often it runs with that many or fewer. */
  atMostFree: Column<u32, f32>;
  /** For a value from outside: its uses in the loop, if `countedFor` is this measurement. */
  usesInside: Column<Reg, u32>;
  countedFor: Column<Reg, u32>;
  measurement: u32;
  /** `files` cells for each block. */
  liveOut: Column<u32, i32>;
  /** The latest walk that found its value live into the block, and out of it. */
  enteredBy: Column<Block, u32>;
  leftBy: Column<Block, u32>;
  walk: u32;
  /** Whether the operand's register is still live at the end of the operand's block. */
  outlives: Column<Operand, bool>;
  /** The latest backward scan in which the register was met. */
  metBy: Column<Reg, u32>;
  pending: Column<u32, Block>;
  live: Column<u32, i32>;
  peak: Column<u32, i32>;
}

const pressure = changetype<Pressure>(memory.data(offsetof<Pressure>()));

export function hasRegisterLimits(): bool {
  return target(Field.FileCount) > 1;
}

/** Makes room for measurements, while the function has at most so many registers and operands. */
export function preparePressure(regCapacity: u32, operandCapacity: u32): void {
  const files = (pressure.files = target(Field.FileCount));
  pressure.stepsLeft = STEPS_PER_INSTRUCTION * (instrs.count + 1024);
  pressure.measurement = pressure.walk = 0;
  pressure.invariants = scratch.column<u32, i32>(files);
  pressure.live = scratch.column<u32, i32>(files);
  pressure.peak = scratch.column<u32, i32>(files);
  pressure.atMostFree = scratch.column<u32, f32>(files * LEVELS);
  pressure.usesInside = scratch.column<Reg, u32>(regCapacity);
  pressure.countedFor = scratch.zeroed<Reg, u32>(regCapacity);
  pressure.metBy = scratch.zeroed<Reg, u32>(regCapacity);
  pressure.outlives = scratch.column<Operand, bool>(operandCapacity);
  pressure.liveOut = scratch.column<u32, i32>(files * blockCapacity());
  pressure.enteredBy = scratch.zeroed<Block, u32>(blockCapacity());
  pressure.leftBy = scratch.zeroed<Block, u32>(blockCapacity());
  pressure.pending = scratch.column<u32, Block>(blockCapacity());
}

/** How many registers of its file the value takes. One that may be anything, or copies a constant register, takes none. */
export function weightOf(reg: Reg): i32 {
  const def = regs.def[reg];
  if (def.is(Trait.Undefined)) return 0;
  if (def.is(Trait.Copy) && def.start.next.isPhysical && isConstantRegister(def.start.next.physical)) return 0;
  return regs.regClass[reg].weight;
}

export function fileOf(reg: Reg): u32 {
  return indexOf(regs.regClass[reg].file);
}

/** `body` lists the loop's blocks, with the preheaders that are planned for its inner loops. */
export function measurePressure(loop: Loop, body: Column<u32, Block>, count: u32): void {
  const files = pressure.files;
  pressure.loop = loop;
  pressure.measurement++;
  for (let file: u32 = 0; file < files; file++) pressure.invariants[file] = 0;
  memory.fill(changetype<usize>(pressure.atMostFree), 0, (files * LEVELS) << 2);
  for (let at: u32 = 0; at < count; at++) {
    for (let file: u32 = 0; file < files; file++) pressure.liveOut[indexOf(body[at]) * files + file] = 0;
  }
  for (let at: u32 = 0; at < count; at++) {
    for (let instr = blocks.first[body[at]]; instr; instr = instrs.next[instr]) {
      for (let op = instr.start, end = instr.end; op != end; op = op.next)
        if (op.definesVirtual) walkRange(op, body[at]);
    }
  }
  for (let at: u32 = 0; at < count; at++) scanBlock(body[at]);
  for (let file: u32 = 1; file < files; file++) {
    for (let cell = file * LEVELS + 1; cell < (file + 1) * LEVELS; cell++)
      pressure.atMostFree[cell] += pressure.atMostFree[cell - 1];
  }
}

/** The uses in the measured loop of a value from outside it. */
export function usesInside(reg: Reg): u32 {
  return pressure.countedFor[reg] == pressure.measurement ? pressure.usesInside[reg] : 0;
}

/** How often the loop would be short of registers, if `extra` more of the file were taken all the way round. */
export function shortageFrequency(file: u32, extra: i32): f32 {
  if (!file) return 0;
  if (pressure.stepsLeft <= 0) return f32.MAX_VALUE;
  const needed = pressure.invariants[file] + extra;
  return needed <= 0 ? 0 : pressure.atMostFree[file * LEVELS + min(needed, LEVELS) - 1];
}

function walkRange(def: Operand, home: Block): void {
  const reg = def.reg;
  const walk = ++pressure.walk;
  let isLocal = true;
  let depth: u32 = 0;
  for (let use = regs.firstUse[reg]; use; use = operands.nextUse[use]) {
    const user = operands.user[use];
    pressure.outlives[use] = false;
    if ((user.block == home && !user.is(Trait.Phi)) || user.is(Trait.Debug)) continue;
    isLocal = false;
    const block = user.is(Trait.Phi) ? use.next.block : user.block;
    // A value that is used after the loop is taken to be live only to the end of its own block.
    if (!pressure.loop.contains(block)) leave(home, reg, home, depth);
    else depth = user.is(Trait.Phi) ? leave(block, reg, home, depth) : enter(block, depth);
  }
  while (depth && pressure.stepsLeft > 0) {
    const block = pressure.pending[--depth];
    for (let edge = blocks.firstIn[standIn(block)]; edge; edge = edges.nextIn[edge]) {
      pressure.stepsLeft--;
      if (pressure.loop.contains(edges.from[edge]) && !isBehindPlanned(block, edges.from[edge], home)) {
        depth = leave(edges.from[edge], reg, home, depth);
      }
    }
  }
  pressure.outlives[def] = pressure.leftBy[home] == walk;
  if (isLocal) return;
  if (!blocks.firstIn[home]) leave(home, reg, home, 0);
  for (let use = regs.firstUse[reg]; use; use = operands.nextUse[use]) {
    pressure.outlives[use] = pressure.leftBy[operands.user[use].block] == walk;
  }
}

/** A planned preheader has no edges yet, so it borrows those of its header. */
function standIn(block: Block): Block {
  return blocks.firstIn[block] ? block : dominators.preorder[dominators.start[block]];
}

/** Whether the edge from `from` really leads to a planned preheader that ends the walk, or not to `block` at all. */
function isBehindPlanned(block: Block, from: Block, home: Block): bool {
  if (!blocks.firstIn[block]) return dominates(block, from);
  return !blocks.firstIn[home] && standIn(home) == block && !dominates(block, from);
}

function enter(block: Block, depth: u32): u32 {
  if (pressure.enteredBy[block] == pressure.walk) return depth;
  pressure.enteredBy[block] = pressure.walk;
  pressure.pending[depth] = block;
  return depth + 1;
}

function leave(block: Block, reg: Reg, home: Block, depth: u32): u32 {
  if (pressure.leftBy[block] == pressure.walk) return depth;
  pressure.leftBy[block] = pressure.walk;
  pressure.liveOut[indexOf(block) * pressure.files + fileOf(reg)] += weightOf(reg);
  return block == home ? depth : enter(block, depth);
}

function scanBlock(block: Block): void {
  const files = pressure.files;
  const live = pressure.live;
  const peak = pressure.peak;
  const scan = ++pressure.walk;
  for (let file: u32 = 0; file < files; file++)
    peak[file] = live[file] = pressure.liveOut[indexOf(block) * files + file];
  for (let instr = blocks.last[block]; instr; instr = instrs.previous[instr]) {
    if (instr.is(Trait.Debug)) continue;
    if (instr.is(Trait.Phi)) {
      countPhiInputs(instr);
      continue;
    }
    let op = instr.start;
    for (; op != instr.end && op.definesVirtual; op = op.next) {
      if (pressure.outlives[op] || pressure.metBy[op.reg] == scan) live[fileOf(op.reg)] -= weightOf(op.reg);
    }
    if (instr.is(Trait.Call)) noteCall();
    for (; op != instr.end; op = op.next) {
      if (!op.readsVirtual) continue;
      const reg = op.reg;
      if (!pressure.loop.contains(reg.block)) countUse(reg);
      else if (!pressure.outlives[op] && pressure.metBy[reg] != scan) {
        pressure.metBy[reg] = scan;
        const file = fileOf(reg);
        peak[file] = max(peak[file], (live[file] += weightOf(reg)));
      }
    }
  }
  recordPeaks(block);
}

function countPhiInputs(phi: Instr): void {
  for (let op = phi.start.next; op != phi.end; op = op.plus(2)) {
    if (pressure.loop.contains(op.next.block) && !pressure.loop.contains(op.reg.block)) countUse(op.reg);
  }
}

function countUse(reg: Reg): void {
  if (pressure.countedFor[reg] == pressure.measurement) {
    pressure.usesInside[reg] += 1;
    return;
  }
  pressure.countedFor[reg] = pressure.measurement;
  pressure.usesInside[reg] = 1;
  pressure.invariants[fileOf(reg)] += weightOf(reg);
}

/** A call takes all the registers that it does not preserve. */
function noteCall(): void {
  for (let index: u32 = 1; index < pressure.files; index++) {
    const file = id<RegisterFile>(index);
    pressure.peak[index] = max(pressure.peak[index], pressure.live[index] + file.limit - file.preserved);
  }
}

function recordPeaks(block: Block): void {
  // A value that an inner loop has no room for waits in memory until that loop is over.
  let often = frequency.ofBlock[block];
  for (let inner = loops.innermost[block]; inner != pressure.loop; inner = inner.parent)
    often = min(often, entryFrequency(inner));
  for (let file: u32 = 1; file < pressure.files; file++) {
    const free = max(0, id<RegisterFile>(file).limit - pressure.peak[file]);
    if (free < LEVELS) pressure.atMostFree[file * LEVELS + free] += often;
  }
}
