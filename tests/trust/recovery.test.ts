import { describe, expect, test } from "vitest";
import { createEngine, defineTarget, LimitError, WindlassError } from "windlass";
import { readMir } from "windlass/llvm";
import { wasmModule } from "windlass/wasm";
import { PASSES } from "../../host/runtime/pass-table.js";
import { runtimeOf } from "../../host/runtime/engine.js";
import { mirFile } from "../support/read-function.js";
import { loops, optimizedText } from "./subjects.js";
import { tamper } from "./tamper.js";

const MEGABYTE = 1 << 20;
const PLAIN = defineTarget({ opcodes: { one: { pure: true } } });
const clean = optimizedText(createEngine(), 3);

describe("out of memory", () => {
  test("while building: the error names the cap, and the engine goes on", () => {
    const engine = createEngine({ memoryLimit: 2 * MEGABYTE });
    const bystander = loops(engine, 3);
    const fn = engine.createFunction(PLAIN);
    const block = fn.block();
    let built = 0;
    const fill = () => {
      for (; ; built++) block.emit("one", [built]);
    };
    expect(fill).toThrow(new LimitError(`the engine has reached its memory limit of ${2 * MEGABYTE} bytes`));
    expect(engine.memoryBytes).toBeLessThanOrEqual(2 * MEGABYTE);
    expect(
      fn
        .read()[0]
        .instructions.map(({ inputs }) => inputs[0])
        .join(),
    ).toBe([...Array(built).keys()].join());
    fn.dispose();
    bystander.run();
    expect(bystander.print()).toBe(clean);
  });

  test("the room that many small functions took serves a large one once they are gone", () => {
    const engine = createEngine({ memoryLimit: 4 * MEGABYTE });
    const small = [];
    expect(() => {
      for (;;) small.push(engine.createFunction(PLAIN));
    }).toThrow(LimitError);
    for (const fn of small) fn.dispose();
    expect(optimizedText(engine, 600)).toBe(optimizedText(createEngine(), 600));
  });

  test("before or during a pass: the function is as it was built, and runs once there is room", () => {
    const passes = Object.keys(PASSES).filter((name) => !["allocated", "wasm"].includes(PASSES[name].stage));
    const roomy = loops(createEngine(), 400);
    const asBuilt = roomy.read().map(({ instructions }) => JSON.stringify(instructions));
    roomy.run(passes);
    const failedIn = new Set();
    for (let room = 0, hasFailed = true; hasFailed; room += 2) {
      const engine = createEngine({ memoryLimit: 3 * MEGABYTE });
      const fn = loops(engine, 400);
      const ballast = fillUp(engine);
      for (const other of ballast.splice(-room, room)) other.dispose();
      let pass = "none";
      const ignore = () => {};
      const waiting = [...passes];
      const beforePass = () => (pass = waiting.shift());
      runtimeOf(engine).observer = {
        built: ignore,
        beforeRun: ignore,
        beforePass,
        afterPass: ignore,
        afterRun: ignore,
      };
      try {
        fn.run(passes);
        hasFailed = false;
      } catch (error) {
        expect(error).toBeInstanceOf(LimitError);
        failedIn.add(pass);
        expect(fn.read().map(({ instructions }) => JSON.stringify(instructions))).toEqual(asBuilt);
        for (const other of ballast) other.dispose();
        fn.run(passes, { verify: true });
      }
      expect(fn.print()).toBe(roomy.print());
    }
    expect([...failedIn]).toEqual(expect.arrayContaining(["none", "licm"]));
  });
});

/** Takes all the engine's memory, in functions that each hold a few blocks too large for its small lists. */
function fillUp(engine) {
  const ballast = [];
  try {
    for (;;) {
      const fn = engine.createFunction(PLAIN);
      ballast.push(fn);
      for (let slot = 0; slot < 5000; slot++) fn.slot(1);
    }
  } catch (error) {
    expect(error).toBeInstanceOf(LimitError);
  }
  return ballast;
}

describe("a trap inside the engine", () => {
  const trap = ({ exports }) => exports.openFunction(-4096);

  test("undoes the run, leaves every function readable, and stops the engine for good", () => {
    const engine = createEngine();
    const [fn, bystander] = [loops(engine, 3), loops(engine, 2)];
    for (const each of [fn, bystander]) each.run([]);
    const texts = [fn.print(), bystander.print()];
    tamper(runtimeOf(engine), 2, trap);
    expect(() => fn.run()).toThrow(/^internal error in "function": .*out of bounds; the engine has stopped$/);
    expect([fn.print(), bystander.print()]).toEqual(texts);
    const calls = [() => fn.run(), () => bystander.run(), () => loops(engine, 1), () => readMir(engine, MIR, X86)];
    for (const call of calls) expect(call).toThrow(/^this engine has stopped after an internal error/);
    fn.dispose();
    expect(optimizedText(createEngine(), 3)).toBe(clean);
  });

  test("leaves a Wasm module that still compiles as it was written", () => {
    const engine = createEngine();
    const module = wasmModule(engine);
    module.exportFunction("twice", ["i32"], ["i32"], (f, x) => f.return(f.i32.add(f.i32.mul(x, x), f.i32.mul(x, x))));
    const runtime = runtimeOf(engine);
    const { exports } = runtime;
    Object.assign(runtime, { exports: { ...exports, compileModule: () => trap({ exports }) } });
    expect(() => module.compile({ passes: ["cse"] })).toThrow(WindlassError);
    expect(new WebAssembly.Instance(new WebAssembly.Module(module.compile({ passes: [] }))).exports.twice(5)).toBe(50);
  });

  test("leaves a MIR file as it was read", () => {
    const engine = createEngine();
    const module = readMir(engine, MIR, X86);
    tamper(runtimeOf(engine), 1, trap);
    expect(() => module.functions[0].run(["dce"])).toThrow(/^internal error in "f"/);
    expect(module.print()).toBe(MIR);
  });
});

const X86 = { target: "x86_64" };
const MIR = mirFile("  bb.0:\n    %0:gr32 = MOV32ri 1\n    RET 0\n");

test("a large function comes back whole when its last pass fails", () => {
  const engine = createEngine();
  const fn = loops(engine, 500);
  fn.run([]);
  const before = fn.print();
  tamper(runtimeOf(engine), 2, () => {
    throw new Error("planted");
  });
  expect(() => fn.run(["licm", "cse"])).toThrow("planted");
  expect(fn.print()).toBe(before);
  fn.run(undefined, { verify: true });
  expect(fn.print()).toBe(optimizedText(createEngine(), 500));
});

test("a user's errors leave the other functions whole, and take no memory for good", () => {
  const engine = createEngine();
  const bystander = loops(engine, 3);
  const misuse = () => {
    const fn = loops(engine, 2);
    expect(() => fn.block().emit("no such opcode")).toThrow(WindlassError);
    expect(() => fn.run(["no such pass"])).toThrow(WindlassError);
    fn.block().phi();
    fn.block().emit("jmp", [fn.read()[1].block]);
    expect(() => fn.run()).toThrow("[phi-inputs]");
    fn.dispose();
    expect(() => readMir(engine, MIR.replace("RET", "RAT"), X86)).toThrow(WindlassError);
  };
  misuse();
  const settled = engine.memoryBytes;
  for (let round = 0; round < 150; round++) misuse();
  expect(engine.memoryBytes).toBe(settled);
  bystander.run();
  expect(bystander.print()).toBe(clean);
});
