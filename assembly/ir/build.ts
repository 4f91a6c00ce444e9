// Adding entities, for the host's builder and for passes alike. An instruction is made by `beginInstr`,
// then its operands and accesses, then `endInstr`. Nothing refers to it until then, so one that is
// abandoned half-way does no harm.
import { AccessFlag, OperandBit, OperandKind, Trait } from "../abi/ir";
import { RegisterFlag } from "../abi/target";
import { BitSet } from "../store/bitset";
import { id, indexOf } from "../store/column";
import { mix } from "../store/hash";
import { clobberedUnits, Opcode, Physical, RegClass, unitWords } from "../target/target";
import {
  Access,
  accesses,
  Block,
  blocks,
  Digest,
  edges,
  fn,
  Instr,
  instrs,
  LiveIn,
  liveIns,
  derived,
  MACHINE_TRAITS,
  NO_ACCESS,
  NO_BLOCK,
  NO_EDGE,
  NO_INSTR,
  NO_OPERAND,
  Operand,
  operands,
  Place,
  places,
  Reg,
  regs,
  Slot,
  slots,
  Wide,
  wides,
} from "./tables";
import { linkUse } from "./uses";

const ALL_TRAITS: u32 = (1 << Trait.TailShift) - 1;
const LONGEST_TAIL: u32 = u32.MAX_VALUE >> Trait.TailShift;

let pendingOperands: Operand = NO_OPERAND;
let pendingAccess: Access = NO_ACCESS;

/** A block that is not yet in the layout. */
export function addBlock(flags: u32): Block {
  const block = blocks.add();
  blocks.flags[block] = blocks.traits[block] = 0;
  flagBlock(block, flags);
  blocks.first[block] = NO_INSTR;
  blocks.last[block] = NO_INSTR;
  blocks.previous[block] = NO_BLOCK;
  blocks.next[block] = NO_BLOCK;
  blocks.firstOut[block] = NO_EDGE;
  blocks.firstIn[block] = NO_EDGE;
  blocks.liveIn[block] = id<LiveIn>(0);
  return block;
}

export function flagBlock(block: Block, flags: u32): void {
  blocks.flags[block] |= flags;
  fn.blockFlags |= flags;
}

export function addEdge(from: Block, to: Block, weight: f32): void {
  const edge = edges.add();
  edges.from[edge] = from;
  edges.to[edge] = to;
  edges.weight[edge] = weight;
  edges.nextOut[edge] = blocks.firstOut[from];
  edges.nextIn[edge] = blocks.firstIn[to];
  blocks.firstOut[from] = edge;
  blocks.firstIn[to] = edge;
}

export function addLiveIn(block: Block, register: Physical): void {
  for (let entry = blocks.liveIn[block]; entry; entry = liveIns.next[entry]) {
    if (liveIns.register[entry] == register) return;
  }
  const entry = liveIns.add();
  liveIns.register[entry] = register;
  liveIns.next[entry] = blocks.liveIn[block];
  blocks.liveIn[block] = entry;
}

/** Before any instruction is added. A register that is certainly reserved may change in any call. */
export function reserveRegister(register: Physical, isCertain: bool): void {
  register.addTo(fn.possiblyReservedUnits);
  if (!isCertain) return;
  register.addTo(fn.reservedUnits);
  fn.reservesAny = 1;
}

/** Lists grow at the front, so what either block gains later stays out of the other's. */
export function shareLiveIns(block: Block, like: Block): void {
  blocks.liveIn[block] = blocks.liveIn[like];
}

export function addReg(regClass: RegClass): Reg {
  const reg = regs.add();
  regs.regClass[reg] = regClass;
  regs.def[reg] = NO_INSTR;
  regs.firstUse[reg] = NO_OPERAND;
  regs.useCount[reg] = 0;
  regs.hints[reg] = 0;
  return reg;
}

export function addPlace(parent: Place): Place {
  const place = places.add();
  places.parent[place] = parent;
  places.members[place] = changetype<BitSet>(0);
  return place;
}

export function addSlot(flags: u32, size: u32): Slot {
  const slot = slots.add();
  slots.flags[slot] = flags;
  slots.size[slot] = size;
  return slot;
}

export function beginInstr(): void {
  pendingOperands = id<Operand>(operands.count);
  pendingAccess = NO_ACCESS;
}

export function addOperand(info: u32, value: u32): void {
  const op = operands.add();
  operands.info[op] = info;
  operands.value[op] = value;
}

export function addUse(reg: Reg): void {
  addOperand(OperandKind.Virtual, indexOf(reg));
}

export function addDef(reg: Reg): void {
  addOperand(OperandKind.Virtual | OperandBit.Def, indexOf(reg));
}

export function addBlockOperand(block: Block): void {
  addOperand(OperandKind.Block, indexOf(block));
}

/** Adds another instruction's operand, without its kill mark. */
export function addCopyOf(op: Operand): void {
  addOperand(operands.info[op] & ~OperandBit.Kill, operands.value[op]);
}

export function addInteger(detail: u32, value: i64): void {
  const info = detail << OperandBit.DetailShift;
  if (value == i64(i32(value))) addOperand(info | OperandKind.Immediate, u32(value));
  else addOperand(info | OperandKind.Wide, indexOf(internWide(value)));
}

function internWide(value: i64): Wide {
  if (wides.count == 1 || wides.count == wides.capacity) {
    if (wides.count >= wides.capacity) wides.grow();
    memory.fill(changetype<usize>(wides.bucket), 0, wides.capacity << 2);
    for (let at: u32 = 1; at < wides.count; at++) enterWide(id<Wide>(at));
  }
  for (let wide = wides.bucket[bucketOf(value)]; wide; wide = wides.chain[wide]) if (wide.value == value) return wide;
  const wide = wides.add();
  wides.low[wide] = u32(value);
  wides.high[wide] = u32(value >> 32);
  enterWide(wide);
  return wide;
}

function enterWide(wide: Wide): void {
  const bucket = bucketOf(wide.value);
  wides.chain[wide] = wides.bucket[bucket];
  wides.bucket[bucket] = wide;
}

function bucketOf(value: i64): u32 {
  return u32((u64(mix(mix(0, u32(value >> 32)), u32(value))) * wides.capacity) >> 32);
}

/** In a large function, equal accesses share a row. This has the latest row for each hash of a tag. */
const recentAccesses = memory.data(256 * sizeof<u32>());
const FEW_ACCESSES: u32 = 1024;

export function addAccess(
  flags: u32,
  size: u32,
  object: Place,
  offset: i32,
  type: Place,
  scopes: u32,
  excludes: u32,
  tag: u32,
): void {
  const recent = recentAccesses + (mix(0, tag) >> 24) * sizeof<u32>();
  let access = load<Access>(recent);
  if (
    accesses.count > FEW_ACCESSES &&
    !pendingAccess &&
    indexOf(access) - 1 < accesses.count - 1 &&
    accesses.tag[access] == tag &&
    accesses.flags[access] == flags &&
    accesses.size[access] == size &&
    accesses.object[access] == object &&
    accesses.offset[access] == offset &&
    accesses.type[access] == type &&
    accesses.scopes[access] == scopes &&
    accesses.excludes[access] == excludes &&
    !accesses.next[access]
  ) {
    pendingAccess = access;
    return;
  }
  store<Access>(recent, (access = accesses.add()));
  accesses.flags[access] = flags;
  accesses.size[access] = size;
  accesses.object[access] = object;
  accesses.offset[access] = offset;
  accesses.type[access] = type;
  accesses.scopes[access] = scopes;
  accesses.excludes[access] = excludes;
  accesses.tag[access] = tag;
  accesses.next[access] = pendingAccess;
  pendingAccess = access;
}

export function addAccessLike(access: Access, flags: u32): void {
  addAccess(
    flags,
    accesses.size[access],
    accesses.object[access],
    accesses.offset[access],
    accesses.type[access],
    accesses.scopes[access],
    accesses.excludes[access],
    accesses.tag[access],
  );
}

/** The accesses that have been added since `beginInstr`. */
export function pendingAccesses(): Access {
  return pendingAccess;
}

/** Lists are shared between instructions, so they are never changed in place. */
export function shareAccesses(instr: Instr): void {
  pendingAccess = instrs.access[instr];
}

/** Makes the instruction, in no block. `traits` start from those of the opcode. */
export function endInstr(opcode: Opcode, traits: u32, marks: u32): Instr {
  const instr = instrs.add();
  if (indexOf(instr) > fn.lastBuilt) {
    derived.add();
    instr.origin = instr;
  }
  instrs.opcode[instr] = opcode;
  instrs.marks[instr] = marks;
  instrs.block[instr] = NO_BLOCK;
  instrs.previous[instr] = NO_INSTR;
  instrs.next[instr] = NO_INSTR;
  instrs.access[instr] = pendingAccess;
  instrs.traits[instr] = traits & (Trait.Loads | Trait.Stores) ? withMemoryTraits(traits, pendingAccess) : traits;
  attachOperands(instr);
  return instr;
}

/** Gives an instruction the operands added since `beginInstr`. Its old ones must be unlinked. */
export function attachOperands(instr: Instr): void {
  const end = id<Operand>(operands.count);
  instrs.operands[instr] = pendingOperands;
  instrs.operandsEnd[instr] = end;
  instrs.digest[instr] = Digest.Unknown;
  let traits = instrs.traits[instr] & ALL_TRAITS;
  let virtualEnd = pendingOperands;
  for (let op = pendingOperands; op != end; op = op.next) {
    if (op.kind == OperandKind.Virtual) {
      virtualEnd = op.next;
      if (op.has(OperandBit.Def)) regs.def[op.reg] = instr;
      else inline.always(linkUse(op, instr));
    } else if (op.isPhysical) {
      traits |= Trait.Physical;
      if (op.has(OperandBit.Def)) op.physical.addTo(fn.writtenUnits);
      if (mayReleaseStack(op)) traits |= Trait.SideEffects;
    } else if (MACHINE && op.kind == OperandKind.Mask) {
      traits |= Trait.Physical;
      fn.maskedUnits.addAll(clobberedUnits(operands.value[op]), unitWords());
    }
  }
  assert(MACHINE || !(traits & MACHINE_TRAITS));
  fn.traits |= traits;
  instrs.traits[instr] = traits | (min(indexOf(end) - indexOf(virtualEnd), LONGEST_TAIL) << Trait.TailShift);
}

/** Setting the stack pointer can end the life of memory, so no access may pass it. */
function mayReleaseStack(op: Operand): bool {
  if (!op.has(OperandBit.Def) || op.has(OperandBit.Implicit)) return false;
  return op.physical.is(RegisterFlag.Reserved) && !op.physical.is(RegisterFlag.Constant | RegisterFlag.Control);
}

/** Puts a virtual register in the place of another kind of operand. */
export function makeUse(op: Operand, user: Instr, reg: Reg): void {
  operands.info[op] = OperandKind.Virtual;
  operands.value[op] = indexOf(reg);
  instrs.traits[user] &= ALL_TRAITS;
  linkUse(op, user);
}

/** Adds what the accesses show: whether the instruction is ordered, loads a constant, or may trap. */
export function withMemoryTraits(traits: u32, first: Access): u32 {
  let any: u32 = 0;
  let all: u32 = first ? ~0 : 0;
  for (let access = first; access; access = accesses.next[access]) {
    any |= accesses.flags[access];
    all &= accesses.flags[access];
  }
  const describesAll =
    (!(traits & Trait.Loads) || (any & AccessFlag.Reads) != 0) &&
    (!(traits & Trait.Stores) || (any & AccessFlag.Writes) != 0);
  traits &= ~Trait.ConstantLoad;
  if (any & AccessFlag.Ordered || !describesAll) return traits | Trait.Ordered;
  return all & AccessFlag.Constant && !(traits & Trait.Stores) ? traits | Trait.ConstantLoad : traits;
}
