// Runs code of the test target. It knows what each opcode does, and nothing of how the target is described.
import { AREA_SIZE, AREAS, CONVENTIONS, DATA_REGISTERS, POINTER_REGISTERS, startOf } from "./machine.js";
import {
  type BlockCode,
  type Details,
  type Entity,
  type Instruction,
  isEntity,
  type Operand,
  successorsOf,
} from "./program.js";
import { scramble } from "./random.js";

export interface Outcome {
  /** `meaningless` if the code broke one of its own promises, and `broken` if it cannot be run at all. */
  readonly end: "return" | "exit" | "trap" | "endless" | "meaningless" | "broken";
  /** What the world can see at the end: the result or the kind of trap, and a digest of memory. */
  readonly state: string;
  /** What it saw on the way: a digest for each call, fence and volatile access. */
  readonly events: readonly number[];
}

const MEMORY_SIZE = AREAS.length * AREA_SIZE;
const FRAME = startOf("frame");
const ALLOCATABLE = [...DATA_REGISTERS, ...Object.values(POINTER_REGISTERS)];
const REGISTERS = [...ALLOCATABLE, "flags", "sp", "mode", "thread"].filter((name) => name !== "wide");
const AREAS_OF: Record<string, string[]> = { heap: ["left", "right"] };
const SHARED_AREAS = ["left", "right", "other", "frame"];
const NO_DETAILS: Details = {};

const ARITHMETIC: Record<string, (a: number, b: number, c: number) => number> = {
  COPY: (a) => a,
  widen: (a) => a,
  const: (a) => a,
  big: (a) => a,
  add: (a, b) => a + b,
  addImmediate: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: Math.imul,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  shl: (a, b) => a << b,
  shr_u: (a, b) => a >>> b,
  shr_s: (a, b) => a >> b,
  eq: (a, b) => Number(a === b),
  ne: (a, b) => Number(a !== b),
  lt_s: (a, b) => Number(a < b),
  gt_s: (a, b) => Number(a > b),
  lt_u: (a, b) => Number(a >>> 0 < b >>> 0),
  eqz: (a) => Number(!a),
  select: (a, b, c) => (c ? a : b),
  extend8_u: (a) => a & 0xff,
  extend16_u: (a) => a & 0xffff,
  slow: (a) => scramble(a),
};

const arithmetic = new Map(Object.entries(ARITHMETIC));
const SIZES = new Map(Object.entries({ load8: 1, store8: 1, load16: 2, store16: 2 }));

/** Thrown to end a run. It is no `Error`, since a stack trace would cost more than the run. */
class End {
  constructor(
    readonly end: Outcome["end"],
    readonly state: string,
  ) {}
}

class Machine {
  readonly events: number[] = [];
  readonly values: (number | undefined)[] = [];
  readonly registers: Record<string, number> = { zero: 0, table: startOf("saved") };
  /** The areas, and behind them the spill slots. */
  readonly bytes = new Uint8Array(MEMORY_SIZE + 2 * AREA_SIZE);
  readonly cells = new Int32Array(this.bytes.buffer);
  notes = 0;
  turns = 0;
  /** Whether the current block has several successors. A branch with one may be removed, so it takes no turn. */
  hasChoice = false;

  constructor(
    readonly seed: number,
    readonly strictFp: boolean,
    readonly checksFacts: boolean,
  ) {
    for (let at = 0; at < this.cells.length; at++) this.cells[at] = this.sample(at);
    REGISTERS.forEach((name, at) => (this.registers[name] = this.sample(100 + at) & 0xffff));
    for (const area in POINTER_REGISTERS) this.registers[POINTER_REGISTERS[area]] = startOf(area);
  }

  /** Often 0, so that divisions trap, and often small enough to be an address. */
  sample(which: number): number {
    const bits = scramble(this.seed, which);
    const kind = (bits >>> 24) & 15;
    return kind < 2 ? 0 : kind < 6 ? (bits & 3) + 1 : kind < 14 ? bits & 0x5c : bits;
  }

  read(operand: Operand | undefined): number {
    if (typeof operand === "number") return operand | 0;
    if (operand === "wide") return this.registers.lo | (this.registers.hi << 16);
    if (typeof operand === "string") return this.registers[operand];
    if (operand?.kind === "slot") return FRAME + (operand.id - 1) * AREA_SIZE;
    if (operand?.kind !== "value") return 0;
    const value = this.values[operand.id];
    if (value === undefined) throw new End("broken", `%${operand.id} is read before it is set`);
    return value;
  }

  write(operand: Operand, value: number): void {
    if (typeof operand === "object") this.values[operand.id] = value | 0;
    else if (operand === "wide") Object.assign(this.registers, { lo: value & 0xffff, hi: value >>> 16 });
    else if (operand === "lo" || operand === "hi") this.registers[operand] = value & 0xffff;
    else if (operand !== "zero") this.registers[operand] = value | 0;
  }

  digest(areas: readonly string[], digest = 0): number {
    for (const area of areas) {
      const start = startOf(area) >> 2;
      for (let at = start; at < start + AREA_SIZE / 4; at++) digest = scramble(digest, this.cells[at]);
    }
    return digest;
  }

  digestOfRegisters(names: readonly string[]): number {
    return names.reduce((digest, name) => scramble(digest, this.read(name)), 0);
  }

  /** The frame is gone by the end, so it does not count. */
  end(end: Outcome["end"], what: string | number): End {
    return new End(end, `${what}, memory ${this.digest(["left", "right", "other", "saved"])}`);
  }

  locate(base: Operand, offset: number, size: number, writes: boolean, { area, memory }: Details): number {
    const address = (this.read(base) + offset + (memory?.offset ?? 0)) | 0;
    if (this.checksFacts && area && (address < startOf(area) || address + size > startOf(area) + AREA_SIZE)) {
      throw new End("meaningless", `an access strays from "${area}"`);
    }
    const meets = (name: string): boolean => address + size > startOf(name) && address < startOf(name) + AREA_SIZE;
    const isMapped = address >= 0 && address + size <= MEMORY_SIZE && (area === "saved" || !meets("saved"));
    if (!(isMapped || isEntity(base, "slot")) || (writes && meets("constants"))) {
      if (this.checksFacts && memory?.inBounds) throw new End("meaningless", "an access is not in bounds");
      throw this.end("trap", "bad address");
    }
    if (memory?.volatile) {
      this.events.push(this.digest(SHARED_AREAS, address));
      if (!meets("constants")) this.bytes[address]++;
    }
    return address;
  }

  load(base: Operand, offset: number, size: number, details: Details): number {
    const address = this.locate(base, offset, size, false, details);
    let value = 0;
    for (let at = size; at--;) value = (value << 8) | this.bytes[address + at];
    return value;
  }

  store(value: number, base: Operand, offset: number, size: number, details: Details): void {
    const address = this.locate(base, offset, size, true, details);
    for (let at = 0; at < size; at++) this.bytes[address + at] = value >> (8 * at);
  }

  /** Something outside the function sees these areas, and changes those. Returns a digest of what it saw. */
  meetWorld(seen: number, reads: readonly string[], writes: readonly string[]): number {
    const { registers } = this;
    const digest = this.digest(
      reads,
      scramble(scramble(seen, registers.sp), scramble(registers.mode, registers.thread)),
    );
    const outcome = scramble(digest, this.events.push(digest));
    for (const area of writes) {
      for (let at = 0; at < AREA_SIZE / 4; at++) this.cells[(startOf(area) >> 2) + at] = this.sample(outcome + at);
    }
    if (this.strictFp) registers.mode = outcome & 7;
    return outcome;
  }

  /** A call or return that is given no register may take its values from any. */
  passed(inputs: readonly Operand[]): number {
    const given = inputs.reduce<number>((digest, input) => scramble(digest, this.read(input)), 0);
    return inputs.length ? given : this.digestOfRegisters(ALLOCATABLE);
  }

  /** Returns the landing pad that it throws to, if it does. */
  call({ results, inputs }: Instruction, { effects, convention, unnamed }: Details): number | undefined {
    const areas = (regions: readonly string[]): string[] => regions.flatMap((name) => AREAS_OF[name] ?? name);
    const [reads, writes] = effects ? [areas(effects.reads), areas(effects.writes)] : [SHARED_AREAS, SHARED_AREAS];
    const outcome = this.meetWorld(this.passed(inputs), reads, writes);
    const kept = CONVENTIONS[convention as string];
    [...DATA_REGISTERS, "flags"].forEach((name, at) => {
      if (name !== "wide" && !kept.includes(name)) this.write(name, this.sample(outcome - at));
    });
    if (unnamed && outcome & 0x100) {
      this.registers.exception = outcome;
      return unnamed[0];
    }
    if (!(outcome & 0x1e00)) throw this.end("exit", "exit");
    if (results.length) this.write(results[0], this.sample(outcome));
    return undefined;
  }

  /** Returns the id of the block that it goes to, if it goes to one. */
  execute(instruction: Instruction): number | undefined {
    const { opcode, results, inputs, tag = NO_DETAILS } = instruction;
    const { registers } = this;
    if (opcode === "debug") return undefined;
    const a = inputs.length > 0 ? this.read(inputs[0]) : 0;
    const b = inputs.length > 1 ? this.read(inputs[1]) : 0;
    const c = inputs.length > 2 ? this.read(inputs[2]) : 0;
    let result = arithmetic.get(opcode)?.(a, b, c);
    if (result === undefined) {
      const size = SIZES.get(opcode) ?? 4;
      switch (opcode) {
        case "argument":
          result = this.sample(200 + a);
          break;
        case "div_s":
          if (!b || (b === -1 && a === -(2 ** 31))) throw this.end("trap", "bad division");
          result = a / b;
          break;
        case "rem_u":
          if (!b) throw this.end("trap", "bad remainder");
          result = (a >>> 0) % (b >>> 0);
          break;
        case "pair":
          this.write(results[1], a - b);
          result = a ^ b;
          break;
        case "fresh":
        case "ballot":
          result = a + (tag.salt as number);
          break;
        case "note":
          this.notes = scramble(this.notes, a);
          break;
        case "compare":
          registers.flags = a - b;
          break;
        case "addFlags":
          registers.flags = result = (a + b) | 0;
          break;
        case "addCarry":
          result = a + b + registers.flags;
          registers.flags = a ^ b;
          break;
        case "getFlags":
          result = registers.flags;
          break;
        case "clear":
          result = 0;
          registers.flags = 64;
          break;
        case "moveIf":
          result = (registers.flags ^ c) & 1 ? a : b;
          break;
        case "round":
          result = a + registers.mode;
          break;
        case "inexact":
          this.events.push((result = a ^ 1));
          break;
        case "load":
        case "load8":
        case "load16":
        case "loadOpaque":
          result = this.load(inputs[0], b, size, tag);
          break;
        case "loadIndexed":
          result = this.load(inputs[0], (b & 4) + 4 * c, size, tag);
          break;
        case "addMemory":
          result = a + this.load(inputs[1], c, size, tag);
          break;
        case "exchange":
          result = this.load(inputs[1], c, size, tag);
          this.store(a, inputs[1], c, size, tag);
          break;
        case "store":
        case "store8":
        case "store16":
        case "storeOpaque":
          this.store(a, inputs[1], c, size, tag);
          break;
        case "addressOf":
          result = a;
          break;
        case "fence":
          this.meetWorld(0, SHARED_AREAS, SHARED_AREAS);
          break;
        case "call":
          return this.call(instruction, tag);
        default:
          return this.transfer(instruction, a, b);
      }
    }
    if (result !== undefined) this.write(results[0], result);
    return undefined;
  }

  transfer({ opcode, results, inputs, tag = NO_DETAILS }: Instruction, a: number, b: number): number | undefined {
    const targets = tag.unnamed ?? inputs.filter((input) => isEntity(input, "block")).map(({ id }) => id);
    const when = (condition: unknown): number | undefined => targets[condition ? 0 : 1];
    const turn = (): number => (this.hasChoice ? scramble(this.seed + 1, this.turns++) >>> 8 : 0);
    switch (opcode) {
      case "jump":
        return targets[0];
      case "jumpIndirect":
        return targets[turn() % targets.length];
      case "branchAny":
        return targets[turn() % Math.max(2, targets.length)];
      case "branchIf":
        return when(a);
      case "branchIfLess":
        return when(a < b);
      case "branchOnFlags":
        return when((this.registers.flags >> a) & 1);
      case "branchOnMemory":
        return when(this.load(inputs[0], b, 4, tag) & 5);
      case "countDown":
        this.write(results[0], a - 1);
        return when(turn() & 1);
      case "switch":
        return targets[Math.min(a >>> 0, targets.length - 1)];
      case "return":
        throw this.end(
          "return",
          [this.passed(inputs), this.notes, this.digestOfRegisters(["sp", "mode", "thread"])].join(),
        );
      case "stop":
        throw this.end("trap", "stop");
      default:
        throw new End("broken", `there is no opcode "${opcode}"`);
    }
  }

  /** The phis of a block take their values all at once. Returns how many there are. */
  enter({ instructions }: BlockCode, from: Entity | undefined): number {
    const taken: number[] = [];
    for (const { opcode, inputs } of instructions) {
      if (opcode !== "PHI") break;
      const at = inputs.findIndex((input) => isEntity(input, "block") && input.id === from?.id);
      if (at < 0) throw new End("broken", "a phi has no input for the way that was taken");
      taken.push(this.read(inputs[at - 1]));
    }
    taken.forEach((value, at) => this.write(instructions[at].results[0], value));
    return taken.length;
  }
}

export interface Conditions {
  readonly seed: number;
  readonly strictFp: boolean;
  /** How many blocks it enters before the run counts as endless. */
  readonly fuel: number;
  /** Whether to give up on an access whose declared facts are false. Optimized code may make such accesses. */
  readonly checksFacts: boolean;
}

export function interpret(code: readonly BlockCode[], { seed, strictFp, fuel, checksFacts }: Conditions): Outcome {
  const machine = new Machine(seed, strictFp, checksFacts);
  const positions: number[] = [];
  code.forEach(({ block }, at) => (positions[block.id] = at));
  const choices: boolean[] = [];
  let ending = new End("endless", "");
  try {
    let from: Entity | undefined;
    for (let at = 0; fuel--;) {
      if (!code[at]) throw new End("broken", "control leaves the function's blocks");
      const { block, instructions } = code[at];
      let to: number | undefined;
      machine.hasChoice = choices[at] ??= successorsOf(code, at).length > 1;
      for (let next = machine.enter(code[at], from); to === undefined && next < instructions.length; next++) {
        to = machine.execute(instructions[next]);
      }
      from = block;
      at = to === undefined ? at + 1 : positions[to];
    }
  } catch (error) {
    if (!(error instanceof End)) throw error;
    ending = error;
  }
  return { end: ending.end, state: ending.state, events: machine.events };
}
