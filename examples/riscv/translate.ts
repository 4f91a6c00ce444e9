// Guest code to Wasm, one template for each instruction. Every read of a guest register is a load and every write a
// store. The two regions are all that windlass needs to keep the registers in variables instead.
import type { Block, FunctionBuilder, Region, Value, WasmModule } from "windlass/wasm";
import { decode, type Instruction } from "./decode.js";
import { type Machine, RAM_SIZE, REGISTERS, RETIRED } from "./machine.js";

type Builder = FunctionBuilder<["i32"]>;
type I32 = Value<"i32">;

// prettier-ignore
const COMPUTES = {
  add: "add", sub: "sub", and: "and", or: "or", xor: "xor", mul: "mul",
  sll: "shl", srl: "shr_u", sra: "shr_s", slt: "lt_s", sltu: "lt_u",
} as const;
const BRANCHES = { beq: "eq", bne: "ne", blt: "lt_s", bge: "ge_s", bltu: "lt_u", bgeu: "ge_u" } as const;
const LOADS = { lb: "load8_s", lbu: "load8_u", lh: "load16_s", lhu: "load16_u", lw: "load" } as const;
const STORES = { sb: "store8", sh: "store16", sw: "store" } as const;

const isIn = <Table extends object>(table: Table, name: PropertyKey): name is keyof Table => name in table;

/** The instructions that the translated code leaves to its caller. */
export const isLeftOut = ({ name }: Instruction): boolean => name === "ecall" || name === "illegal";

/** Where the guest can go from an instruction without a call or a return, if it ends a block. */
function targetsOf(instruction: Instruction, pc: number): number[] | undefined {
  const { name, rd, immediate } = instruction;
  if (isIn(BRANCHES, name)) return [immediate, pc + 4];
  if (name === "jal") return rd ? [] : [immediate];
  return name === "jalr" || isLeftOut(instruction) ? [] : undefined;
}

/** The addresses that start a block, among all that branches lead to from `entry`. */
function findBlocks(fetch: (pc: number) => Instruction, entry: number): Set<number> {
  const starts = new Set([entry]);
  for (let pc of starts) {
    let targets;
    while (!(targets = targetsOf(fetch(pc), pc))) pc += 4;
    for (const target of targets) starts.add(target);
  }
  return starts;
}

/**
 * Exports `run`, which goes from `entry` as far as a call or a return, and on into the translation of its target. The
 * last of such a chain returns the address of an `ecall`, or of code that has no translation yet.
 */
export function translate(module: WasmModule, { view }: Machine, entry: number): void {
  const fetch = (pc: number): Instruction => decode(view.getInt32(pc, true), pc);
  const memory = module.importMemory("env", "memory");
  const state = memory.region("state", { inBounds: true });
  const ram = memory.region("ram", { inBounds: true });
  const translations = module.importTable("env", "translations", "funcref");
  const signature = module.signature([], ["i32"]);

  module.exportFunction("run", [], ["i32"], (f) => {
    const { i32, i64 } = f;
    const blocks = new Map([...findBlocks(fetch, entry)].map((pc) => [pc, f.block()]));
    const blockAt = (pc: number): Block => blocks.get(pc) as Block;
    // A tail call takes no stack, however long the guest runs.
    const chainTo = (pc: I32): void => {
      const index = i32.shr_u(pc, i32.const(2));
      f.if(f.unlikely(f.ref.is_null(f.table.get(translations, index))), () => f.return(pc));
      f.return_call_indirect(translations, signature, index);
    };
    f.jump(blockAt(entry));
    for (const [start, block] of blocks) {
      f.begin(block);
      let last = start;
      while (!targetsOf(fetch(last), last) && !blocks.has(last + 4)) last += 4;
      const count = (last - start) / 4 + (isLeftOut(fetch(last)) ? 0 : 1);
      i64.store(state, i32.const(RETIRED), i64.add(i64.load(state, i32.const(RETIRED)), i64.const(count)));
      for (let pc = start; pc <= last; pc += 4) {
        f.tag(`0x${pc.toString(16)}`);
        writeInstruction(f, { state, ram, blockAt, chainTo }, fetch(pc), pc);
      }
      if (!targetsOf(fetch(last), last)) f.jump(blockAt(last + 4));
    }
  });
}

interface Context {
  readonly state: Region;
  readonly ram: Region;
  readonly blockAt: (pc: number) => Block;
  readonly chainTo: (pc: I32) => void;
}

function writeInstruction(f: Builder, context: Context, instruction: Instruction, pc: number): void {
  const { state, ram, blockAt, chainTo } = context;
  const { i32 } = f;
  const { name, rd, rs1, rs2, immediate } = instruction;
  const read = (index: number): I32 => (index ? i32.load(state, i32.const(REGISTERS + 4 * index)) : i32.const(0));
  const write = (value: I32): void => (rd ? i32.store(state, i32.const(REGISTERS + 4 * rd), value) : undefined);
  const a = read(rs1);
  const b = rs2 < 0 ? i32.const(immediate) : read(rs2);
  const address = (): I32 => i32.and(i32.add(a, i32.const(immediate)), i32.const(RAM_SIZE - 1));

  if (isIn(COMPUTES, name)) return write(i32[COMPUTES[name]](a, b));
  if (isIn(LOADS, name)) return write(i32[LOADS[name]](ram, address()));
  if (isIn(STORES, name)) return i32[STORES[name]](ram, address(), b);
  if (isIn(BRANCHES, name)) return f.branch(i32[BRANCHES[name]](a, b), blockAt(immediate), blockAt(pc + 4));
  switch (name) {
    case "mulh":
    case "mulhsu":
    case "mulhu":
      return write(highHalf(f, a, name !== "mulhu", b, name === "mulh"));
    case "div":
    case "divu":
    case "rem":
    case "remu":
      return write(divide(f, name, a, b));
    case "jal":
      write(i32.const(pc + 4));
      return rd ? chainTo(i32.const(immediate)) : f.jump(blockAt(immediate));
    case "jalr":
      write(i32.const(pc + 4));
      return chainTo(i32.and(address(), i32.const(~1)));
    default:
      return f.return(i32.const(pc));
  }
}

function highHalf({ i32, i64 }: Builder, a: I32, isASigned: boolean, b: I32, isBSigned: boolean): I32 {
  const widen = (value: I32, isSigned: boolean): Value<"i64"> => i64[isSigned ? "extend_i32_s" : "extend_i32_u"](value);
  return i32.wrap_i64(i64.shr_u(i64.mul(widen(a, isASigned), widen(b, isBSigned)), i64.const(32)));
}

/** Wasm traps on a division by zero and on the one that overflows. RISC-V gives both a result. */
function divide({ i32, select }: Builder, name: "div" | "divu" | "rem" | "remu", a: I32, b: I32): I32 {
  const [one, minusOne] = [i32.const(1), i32.const(-1)];
  const divisor = select(b, one, b);
  if (name === "divu") return select(i32.div_u(a, divisor), minusOne, b);
  if (name !== "div") return select(i32[name === "rem" ? "rem_s" : "rem_u"](a, divisor), a, b);
  const overflows = i32.and(i32.eq(a, i32.const(-(2 ** 31))), i32.eq(b, minusOne));
  return select(i32.div_s(a, select(one, divisor, overflows)), minusOne, b);
}
