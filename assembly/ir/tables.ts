// The columns of the open function. They sit at fixed addresses, so a cell is two loads away;
// function.ts swaps another function's columns in.
import { BlockFlag, OperandBit, OperandKind, Trait } from "../abi/ir";
import { BitSet } from "../store/bitset";
import { Column, id, indexOf } from "../store/column";
import { Table } from "../store/table";
import { Opcode, Physical, RegClass } from "../target/target";

// The Wasm engine tests for none of what only machine code has, so all that such a test guards is compiled out.
export const MACHINE_TRAITS: u32 =
  Trait.Physical | Trait.Debug | Trait.Label | Trait.Undefined | Trait.Widens | Trait.Convergent | Trait.FpException;
const TRAITS: u32 = MACHINE ? u32.MAX_VALUE : ~MACHINE_TRAITS;
const OPERAND_BITS: u32 = MACHINE ? u32.MAX_VALUE : OperandBit.Def;

@unmanaged
@final
export class Instr {
  /** Whether it has any of these traits. */
  @inline is(any: u32): bool {
    return (instrs.traits[this] & (any & TRAITS)) != 0;
  }

  get opcode(): Opcode {
    return instrs.opcode[this];
  }

  get block(): Block {
    return instrs.block[this];
  }

  /** For one that a pass made: the built instruction that it stands for, if any. Otherwise itself. */
  get origin(): Instr {
    return indexOf(this) > fn.lastBuilt ? derived.origin[indexOf(this) - fn.lastBuilt] : this;
  }

  /** Only for one that a pass made. */
  set origin(origin: Instr) {
    derived.origin[indexOf(this) - fn.lastBuilt] = origin;
  }

  /** The first operand. Explicit results come first, then explicit inputs, then implicit operands. */
  get start(): Operand {
    return instrs.operands[this];
  }

  get end(): Operand {
    return instrs.operandsEnd[this];
  }

  /** No operand from here on is a virtual register. */
  get virtualEnd(): Operand {
    return id<Operand>(indexOf(this.end) - (instrs.traits[this] >> Trait.TailShift));
  }

  get operandCount(): u32 {
    return indexOf(this.end) - indexOf(this.start);
  }

  /** Where its inputs start, which may be its end. */
  @inline get firstInput(): Operand {
    let op = this.start;
    for (const end = this.end; op != end && op.has(OperandBit.Def);) op = op.next;
    return op;
  }

  /** The explicit input at `position`, or none. */
  input(position: u32): Operand {
    const op = this.firstInput.plus(position);
    return indexOf(op) < indexOf(this.end) ? op : NO_OPERAND;
  }

  /** The virtual register that its first operand defines, or none. */
  get result(): Reg {
    return this.start != this.end && this.start.definesVirtual ? this.start.reg : NO_REG;
  }
}

@unmanaged
@final
export class Operand {
  get next(): Operand {
    return this.plus(1);
  }

  plus(count: u32): Operand {
    return id<Operand>(indexOf(this) + count);
  }

  get kind(): OperandKind {
    return operands.info[this] & OperandBit.Kind;
  }

  @inline has(any: u32): bool {
    return (operands.info[this] & (any & OPERAND_BITS)) != 0;
  }

  @inline get detail(): u32 {
    return MACHINE ? operands.info[this] >> OperandBit.DetailShift : 0;
  }

  /** For the offset of an access in Wasm: the index of its memory. */
  get memoryIndex(): u32 {
    return operands.info[this] >> OperandBit.DetailShift;
  }

  get readsVirtual(): bool {
    return (operands.info[this] & (OperandBit.Kind | OperandBit.Def)) == OperandKind.Virtual;
  }

  get definesVirtual(): bool {
    return (operands.info[this] & (OperandBit.Kind | OperandBit.Def)) == (OperandKind.Virtual | OperandBit.Def);
  }

  /** Physical register 0 is "no register", and does not count. */
  @inline get isPhysical(): bool {
    return MACHINE && this.kind == OperandKind.Physical && operands.value[this] != 0;
  }

  get isInteger(): bool {
    return this.kind == OperandKind.Immediate || this.kind == OperandKind.Wide;
  }

  get reg(): Reg {
    return id<Reg>(operands.value[this]);
  }

  get physical(): Physical {
    return id<Physical>(operands.value[this]);
  }

  get block(): Block {
    return id<Block>(operands.value[this]);
  }

  get slot(): Slot {
    return id<Slot>(operands.value[this]);
  }

  get integer(): i64 {
    const value = operands.value[this];
    return this.kind == OperandKind.Immediate ? i64(i32(value)) : id<Wide>(value).value;
  }
}

/** A virtual register. */
@unmanaged
@final
export class Reg {
  /** Where it is defined, or none if it is never defined. */
  get block(): Block {
    return regs.def[this].block;
  }
}

@unmanaged
@final
export class Wide {
  get value(): i64 {
    return (i64(wides.high[this]) << 32) | i64(wides.low[this]);
  }
}

@unmanaged
@final
export class Block {
  /** Whether control can come in without a branch that names it, as at a landing pad. */
  @inline get isEnteredUnseen(): bool {
    return MACHINE && (blocks.flags[this] & ENTERED_UNSEEN) != 0;
  }
}

export const ENTERED_UNSEEN = BlockFlag.LandingPad | BlockFlag.FuncletEntry | BlockFlag.HiddenEntry;

@unmanaged
@final
export class Edge {}

@unmanaged
@final
export class LiveIn {}

@unmanaged
@final
export class Access {}

@unmanaged
@final
export class Slot {}

/** A part of memory. analysis/places.ts says when two overlap. */
@unmanaged
@final
export class Place {}

export const NO_INSTR = changetype<Instr>(0);
export const NO_OPERAND = changetype<Operand>(0);
export const NO_REG = changetype<Reg>(0);
export const NO_BLOCK = changetype<Block>(0);
export const NO_EDGE = changetype<Edge>(0);
export const NO_PLACE = changetype<Place>(0);
export const NO_ACCESS = changetype<Access>(0);

export const enum Digest {
  /** It is nothing that could be shared. */
  Ignored,
  /** It has not been hashed, or has changed since. */
  Unknown,
  /** Set in every hash. */
  Hashed,
}

@unmanaged
class InstrTable extends Table<Instr> {
  opcode: Column<Instr, Opcode>;
  traits: Column<Instr, u32>;
  marks: Column<Instr, u32>;
  operands: Column<Instr, Operand>;
  operandsEnd: Column<Instr, Operand>;
  /** None once it has been removed. */
  block: Column<Instr, Block>;
  /** Once it has been removed: the instruction that it was merged into, if any. */
  previous: Column<Instr, Instr>;
  next: Column<Instr, Instr>;
  access: Column<Instr, Access>;
  /** A hash of the expression, or a `Digest`. */
  digest: Column<Instr, u32>;
}

/** A row for each instruction that a pass has derived, in their order. */
@unmanaged
class DerivedTable extends Table<u32> {
  origin: Column<u32, Instr>;
}

@unmanaged
class OperandTable extends Table<Operand> {
  info: Column<Operand, u32>;
  value: Column<Operand, u32>;
  /** These three are kept only for a use of a virtual register. */
  user: Column<Operand, Instr>;
  previousUse: Column<Operand, Operand>;
  nextUse: Column<Operand, Operand>;
}

/** What a register's uses may include. Where a bit is clear, nobody need walk them to look for it. */
export const enum UseHint {
  Kill = OperandBit.Kill,
  Phi = Trait.Phi,
}

@unmanaged
class RegTable extends Table<Reg> {
  regClass: Column<Reg, RegClass>;
  def: Column<Reg, Instr>;
  firstUse: Column<Reg, Operand>;
  /** Debug uses are in the list, but do not count. */
  useCount: Column<Reg, u32>;
  hints: Column<Reg, UseHint>;
}

@unmanaged
class BlockTable extends Table<Block> {
  flags: Column<Block, u32>;
  /** The union of the traits that instructions had when they came into it. */
  traits: Column<Block, u32>;
  first: Column<Block, Instr>;
  last: Column<Block, Instr>;
  /** The layout. A block that does not end in a barrier falls through to the next. */
  previous: Column<Block, Block>;
  next: Column<Block, Block>;
  /** Edges are listed newest first. */
  firstOut: Column<Block, Edge>;
  firstIn: Column<Block, Edge>;
  liveIn: Column<Block, LiveIn>;
}

@unmanaged
class EdgeTable extends Table<Edge> {
  from: Column<Edge, Block>;
  to: Column<Edge, Block>;
  /** Relative to the block's other edges. Negative if unknown. */
  weight: Column<Edge, f32>;
  nextOut: Column<Edge, Edge>;
  nextIn: Column<Edge, Edge>;
}

@unmanaged
class LiveInTable extends Table<LiveIn> {
  register: Column<LiveIn, Physical>;
  next: Column<LiveIn, LiveIn>;
}

/** What is known about one access to memory. Each fact is optional, and 0 means unknown. */
@unmanaged
class AccessTable extends Table<Access> {
  flags: Column<Access, u32>;
  size: Column<Access, u32>;
  object: Column<Access, Place>;
  offset: Column<Access, i32>;
  type: Column<Access, Place>;
  /** Bit sets. An access never meets one that excludes any of its scopes. */
  scopes: Column<Access, u32>;
  excludes: Column<Access, u32>;
  /** The host's number for it. */
  tag: Column<Access, u32>;
  next: Column<Access, Access>;
}

@unmanaged
class PlaceTable extends Table<Place> {
  parent: Column<Place, Place>;
  /** None unless it is a set of places. */
  members: Column<Place, BitSet>;
}

@unmanaged
class SlotTable extends Table<Slot> {
  flags: Column<Slot, u32>;
  size: Column<Slot, u32>;
}

@unmanaged
class WideTable extends Table<Wide> {
  low: Column<Wide, u32>;
  high: Column<Wide, u32>;
  /** A hash table with as many buckets as the table has capacity. */
  bucket: Column<u32, Wide>;
  chain: Column<Wide, Wide>;
}

@unmanaged
class Func {
  target: usize;
  flags: u32;
  /** The id of the last instruction that it was built with, or the highest number while it is being built. */
  lastBuilt: u32;
  entry: Block;
  lastBlock: Block;
  /** The units that any operand of the function writes. */
  writtenUnits: BitSet;
  /** The units that any of its call masks overwrites. */
  maskedUnits: BitSet;
  /** The units that are reserved in this function, though not in all, and those that may be, such as a frame pointer's. */
  reservedUnits: BitSet;
  possiblyReservedUnits: BitSet;
  reservesAny: u32;
  /** The union of the traits of all the instructions that it ever had. */
  traits: u32;
  /** The same for the flags of its blocks. */
  blockFlags: u32;
  /** The count of edits at which every instruction was last known to be simplified. */
  settledAt: u32;
  /** Sets of places can hold those below this id, in so many words. */
  placesInSets: u32;
  placeWords: u32;
  /** The one block that holds its columns, if it has been packed. */
  packed: usize;
  packedEnd: usize;
}

const INSTRS = offsetof<Func>();
const DERIVED = INSTRS + offsetof<InstrTable>();
const OPERANDS = DERIVED + offsetof<DerivedTable>();
const REGS = OPERANDS + offsetof<OperandTable>();
const BLOCKS = REGS + offsetof<RegTable>();
const EDGES = BLOCKS + offsetof<BlockTable>();
const LIVE_INS = EDGES + offsetof<EdgeTable>();
const ACCESSES = LIVE_INS + offsetof<LiveInTable>();
const PLACES = ACCESSES + offsetof<AccessTable>();
const SLOTS = PLACES + offsetof<PlaceTable>();
const WIDES = SLOTS + offsetof<SlotTable>();
export const RECORD_SIZE = WIDES + offsetof<WideTable>();
export const OPEN_RECORD = memory.data(i32(RECORD_SIZE));

export const fn = changetype<Func>(OPEN_RECORD);
export const instrs = changetype<InstrTable>(OPEN_RECORD + INSTRS);
export const derived = changetype<DerivedTable>(OPEN_RECORD + DERIVED);
export const operands = changetype<OperandTable>(OPEN_RECORD + OPERANDS);
export const regs = changetype<RegTable>(OPEN_RECORD + REGS);
export const blocks = changetype<BlockTable>(OPEN_RECORD + BLOCKS);
export const edges = changetype<EdgeTable>(OPEN_RECORD + EDGES);
export const liveIns = changetype<LiveInTable>(OPEN_RECORD + LIVE_INS);
export const accesses = changetype<AccessTable>(OPEN_RECORD + ACCESSES);
export const places = changetype<PlaceTable>(OPEN_RECORD + PLACES);
export const slots = changetype<SlotTable>(OPEN_RECORD + SLOTS);
export const wides = changetype<WideTable>(OPEN_RECORD + WIDES);

export function resetTables(): void {
  instrs.reset(offsetof<InstrTable>());
  derived.reset(offsetof<DerivedTable>());
  operands.reset(offsetof<OperandTable>());
  regs.reset(offsetof<RegTable>());
  blocks.reset(offsetof<BlockTable>());
  edges.reset(offsetof<EdgeTable>());
  liveIns.reset(offsetof<LiveInTable>());
  accesses.reset(offsetof<AccessTable>());
  places.reset(offsetof<PlaceTable>());
  slots.reset(offsetof<SlotTable>());
  wides.reset(offsetof<WideTable>());
}

/** Every table starts with the same fields, so they can be visited without knowing their types. */
export const FIRST_TABLE = changetype<Table<u32>>(OPEN_RECORD + INSTRS);

export function tableAfter(table: Table<u32>): Table<u32> {
  return changetype<Table<u32>>(table.end == OPEN_RECORD + RECORD_SIZE ? usize(0) : table.end);
}
