// Register pressure in one loop, from one backward scan of its blocks in an order where edges lead forward.
// A value that comes from outside and is used inside holds a register all the way round. A value defined inside
// is live from its definition to its last use in that order, as a linear-scan allocator would have it. A value that
// only passes through the loop can wait in memory at no cost for each trip, so it takes no register from the loop;
// it counts in the enclosing loop that uses it.
// The result is, for each register file, how often the loop is at each level of demand.
import { OperandBit, Trait } from "../abi/ir";
import { Field, RegisterFlag } from "../abi/target";
import { Block, blocks, Instr, instrs, operands, Reg, regs } from "../ir/tables";
import { temporary, scratch } from "../store/arena";
import { clearBytes } from "../store/bytes";
import { Column, id, indexOf } from "../store/column";
import { RegisterFile, target } from "../target/target";
import { entryFrequency, frequency } from "./frequency";
import { Loop, loops } from "./loops";

/** Blocks with more free registers than this never matter. */
const LEVELS: i32 = 32;
/** How many of the loops around a block are looked at, which keeps deep nests linear. */
const MOST_NESTED = 16;

/** What the scan knows of one value, if `countedFor` is the current measurement. They lie in an array by register. */
@unmanaged
@final
class Tally {
  uses: u32;
  countedFor: u16;
  file: u8;
  weight: u8;

  @inline of(reg: Reg): Tally {
    return changetype<Tally>(changetype<usize>(this) + indexOf(reg) * offsetof<Tally>());
  }
}

@unmanaged
@final
class PhiInput {
  reg: Reg;
  next: PhiInput;
}

@unmanaged
class Pressure {
  loop: Loop;
  files: u32;
  /** By file: the registers that values from outside take. */
  invariants: Column<u32, i32>;
  /** By file: the most that the loop's own values take at once. */
  highest: Column<u32, i32>;
  /** By file, then by how many registers the loop's own values leave free: how often it runs with so many. */
  withFree: Column<u32, f32>;
  tallies: Tally;
  tallyBytes: usize;
  measurement: u16;
  /** A phi's input is used at the end of the block that it comes from. */
  phiInputs: Column<Block, PhiInput>;
}

const pressure = changetype<Pressure>(memory.data(offsetof<Pressure>()));
/** By file, whose number fits a byte, for the block at hand. */
const live = changetype<Column<u32, i32>>(memory.data(256 * sizeof<i32>()));
const peak = changetype<Column<u32, i32>>(memory.data(256 * sizeof<i32>()));

export function hasRegisterLimits(): bool {
  return MACHINE && target(Field.FileCount) > 1;
}

/** Makes room for measurements, while the function has at most so many registers. */
export function preparePressure(regCapacity: u32): void {
  const files = (pressure.files = target(Field.FileCount));
  pressure.measurement = 0;
  pressure.invariants = scratch.column<u32, i32>(2 * files);
  pressure.highest = pressure.invariants.from(files);
  pressure.withFree = scratch.column<u32, f32>(files * LEVELS);
  pressure.tallyBytes = regCapacity * offsetof<Tally>();
  pressure.tallies = changetype<Tally>(scratch.takeZeroed(pressure.tallyBytes));
  pressure.phiInputs = scratch.column<Block, PhiInput>(blocks.count + loops.count);
}

/** How many registers of its file the value takes. One that may be anything, or copies a constant register, takes none. */
export function weightOf(reg: Reg): i32 {
  const def = regs.def[reg];
  if (def.is(Trait.Undefined | Trait.Copy) && isWeightless(def)) return 0;
  return regs.regClass[reg].weight;
}

function isWeightless(def: Instr): bool {
  return !def.is(Trait.Copy) || (def.start.next.isPhysical && def.start.next.physical.is(RegisterFlag.Constant));
}

export function fileOf(reg: Reg): u32 {
  return indexOf(regs.regClass[reg].file);
}

/** `body` lists the loop's blocks, with the preheaders that are planned for its inner loops. */
export function measurePressure(loop: Loop, body: Column<u32, Block>, count: u32): void {
  pressure.loop = loop;
  if (pressure.measurement == u16.MAX_VALUE) {
    memory.fill(changetype<usize>(pressure.tallies), 0, pressure.tallyBytes);
    pressure.measurement = 0;
  }
  pressure.measurement++;
  for (let file: u32 = 0; file < pressure.files; file++)
    pressure.invariants[file] = pressure.highest[file] = live[file] = 0;
  clearBytes(changetype<usize>(pressure.withFree), (pressure.files * LEVELS) << 2);
  for (let at: u32 = 0; at < count; at++) pressure.phiInputs[body[at]] = changetype<PhiInput>(0);
  for (let phi = blocks.first[loop.header]; phi.is(Trait.Phi); phi = instrs.next[phi]) listInputs(phi);
  for (let at = count; at-- > 0;) scanBlock(body[at]);
}

/** The uses in the measured loop of a value from outside it. */
export function usesInside(reg: Reg): u32 {
  const tally = pressure.tallies.of(reg);
  return tally.countedFor == pressure.measurement ? tally.uses : 0;
}

/** The most registers of a file that the measured loop needs at once. A call needs those that it does not preserve. */
export function peakDemand(file: u32): i32 {
  return pressure.invariants[file] + pressure.highest[file];
}

/** How often the loop would be short of registers, if `extra` more of the file were taken all the way round. */
export function shortageFrequency(file: u32, extra: i32): f32 {
  if (!file) return 0;
  let often: f32 = 0;
  const needed = min(pressure.invariants[file] + extra, LEVELS);
  for (let free = max(0, id<RegisterFile>(file).limit - pressure.highest[file]); free < needed; free++) {
    often += pressure.withFree[file * LEVELS + free];
  }
  return often;
}

function listInputs(phi: Instr): void {
  for (let op = phi.start.next; op != phi.end; op = op.plus(2)) {
    const input = changetype<PhiInput>(temporary.take(offsetof<PhiInput>()));
    input.reg = op.reg;
    input.next = pressure.phiInputs[op.next.block];
    pressure.phiInputs[op.next.block] = input;
  }
}

function scanBlock(block: Block): void {
  for (let file: u32 = 1; file < pressure.files; file++) peak[file] = live[file];
  for (let input = pressure.phiInputs[block]; input; input = input.next) noteUse(input.reg);
  const tallies = pressure.tallies;
  const measurement = pressure.measurement;
  for (let instr = blocks.last[block]; instr; instr = instrs.previous[instr]) {
    let end = instr.virtualEnd;
    if (instr.is(Trait.Debug | Trait.Phi | Trait.Call)) {
      if (instr.is(Trait.Debug)) continue;
      if (instr.is(Trait.Call)) noteCall(instr);
      else if (block != pressure.loop.header) listInputs(instr);
      if (instr.is(Trait.Phi)) end = instr.start.next;
    }
    for (let op = instr.start; op != end; op = op.next) {
      const role = operands.info[op] & (OperandBit.Kind | OperandBit.Implicit | OperandBit.Def);
      if (role & ~OperandBit.Def) continue;
      const reg = op.reg;
      const tally = tallies.of(reg);
      if (role) {
        if (tally.countedFor == measurement) live[tally.file] -= tally.weight;
      } else if (tally.countedFor == measurement) tally.uses++;
      else inline.always(noteLastUse(reg, tally));
    }
  }
  recordPeaks(block);
}

function noteUse(reg: Reg): void {
  const tally = pressure.tallies.of(reg);
  if (tally.countedFor == pressure.measurement) tally.uses++;
  else noteLastUse(reg, tally);
}

function noteLastUse(reg: Reg, tally: Tally): void {
  const regClass = regs.regClass[reg];
  const file = indexOf(regClass.file);
  const weight = regClass.weight;
  const isInside = pressure.loop.contains(reg.block);
  tally.uses = 1;
  tally.countedFor = pressure.measurement;
  tally.file = u8(file);
  tally.weight = u8(weight);
  if (isInside) peak[file] = max(peak[file], (live[file] += weight));
  else pressure.invariants[file] += weightOf(reg);
}

/** A call takes all the registers that it does not preserve. Its own result is not live across it. */
function noteCall(call: Instr): void {
  const resultFile = usesInside(call.result) ? fileOf(call.result) : 0;
  for (let index: u32 = 1; index < pressure.files; index++) {
    const file = id<RegisterFile>(index);
    const own = i32(index == resultFile);
    peak[index] = max(peak[index], live[index] - own + file.limit - file.preserved);
  }
}

function recordPeaks(block: Block): void {
  // A value that an inner loop has no room for waits in memory until that loop is over.
  let often = frequency.ofBlock[block];
  for (let inner = loops.innermost[block], left = MOST_NESTED; inner != pressure.loop && left--; inner = inner.parent) {
    often = min(often, entryFrequency(inner));
  }
  for (let file: u32 = 1; file < pressure.files; file++) {
    const free = max(0, id<RegisterFile>(file).limit - peak[file]);
    pressure.highest[file] = max(pressure.highest[file], peak[file]);
    if (free < LEVELS) pressure.withFree[file * LEVELS + free] += often;
  }
}
