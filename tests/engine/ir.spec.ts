import { OperandBit, OperandKind } from "../../assembly/abi/ir";
import { addDef, addInteger, addOperand, addReg, beginInstr, endInstr } from "../../assembly/ir/build";
import { createFunction, openFunction, releaseFunction } from "../../assembly/ir/function";
import { insertBefore, unlink } from "../../assembly/ir/layout";
import { blocks, Instr, instrs, NO_INSTR, operands, Reg, regs } from "../../assembly/ir/tables";
import { redirectAllUses } from "../../assembly/ir/uses";
import { id, indexOf } from "../../assembly/store/column";
import { Opcode, RegClass } from "../../assembly/target/target";
import { BLANK_TARGET, block, openGraph } from "./support";

function finish(): Instr {
  const instr = endInstr(id<Opcode>(1), 0, 0);
  insertBefore(instr, block(1), NO_INSTR);
  return instr;
}

function define(): Reg {
  const reg = addReg(id<RegClass>(1));
  beginInstr();
  addDef(reg);
  finish();
  return reg;
}

function use(reg: Reg, bits: u32): Instr {
  beginInstr();
  addOperand(OperandKind.Virtual | bits, indexOf(reg));
  return finish();
}

function integer(value: i64): Instr {
  beginInstr();
  addInteger(0, value);
  return finish();
}

function orderOf(index: u32): string {
  const forward: u32[] = [];
  const backward: u32[] = [];
  for (let instr = blocks.first[block(index)]; instr; instr = instrs.next[instr]) forward.push(indexOf(instr));
  for (let instr = blocks.last[block(index)]; instr; instr = instrs.previous[instr]) backward.unshift(indexOf(instr));
  return forward.join() == backward.join() ? forward.join() : "the two directions differ";
}

describe("the layout", () => {
  test("moves an instruction from either end of a block, and keeps its id", () => {
    openGraph(2, []);
    const first = integer(1);
    integer(2);
    const last = integer(3);
    unlink(first);
    insertBefore(first, block(2), NO_INSTR);
    unlink(last);
    insertBefore(last, block(2), first);
    expect(orderOf(1)).toBe("2");
    expect(orderOf(2)).toBe("3,1");
  });
});

describe("use lists", () => {
  test("move debug uses too, but do not count them, and drop kill marks", () => {
    openGraph(1, []);
    const from = define();
    const to = define();
    const killer = use(from, OperandBit.Kill);
    const debug = use(from, OperandBit.Debug);
    use(to, 0);
    expect(regs.useCount[from]).toBe(1);
    redirectAllUses(from, to);
    expect(indexOf(regs.firstUse[from])).toBe(0);
    expect(regs.useCount[to]).toBe(2);
    expect(indexOf(debug.start.reg)).toBe(indexOf(to));
    expect(killer.start.has(OperandBit.Kill)).toBe(false);
  });
});

describe("wide integers", () => {
  test("keep their values, and equal ones get one id however the table has grown", () => {
    openGraph(1, []);
    let faults = 0;
    for (let round = 0; round < 2; round++) {
      for (let at: u32 = 1; at <= 500; at++) {
        const op = integer(-(i64(at) << 32)).start;
        if (op.integer != -(i64(at) << 32) || operands.value[op] != at) faults++;
      }
    }
    expect(faults).toBe(0);
  });
});

describe("functions", () => {
  test("grow in turn without touching each other", () => {
    const handles = [createFunction(BLANK_TARGET, 0), createFunction(BLANK_TARGET, 0)];
    for (let at: u32 = 0; at < 1000; at++) {
      openFunction(handles[at & 1]);
      addReg(id<RegClass>(at));
    }
    openFunction(handles[1]);
    expect(regs.count).toBe(501);
    expect(indexOf(regs.regClass[id<Reg>(250)])).toBe(499);
  });

  test("use the storage of those that were released", () => {
    let pages = 0;
    for (let round = 0; round < 30; round++) {
      const handle = createFunction(BLANK_TARGET, 0);
      for (let at = 0; at < 20_000; at++) addReg(id<RegClass>(1));
      releaseFunction(handle);
      if (round == 2) pages = memory.size();
    }
    expect(memory.size()).toBe(pages);
  });
});
