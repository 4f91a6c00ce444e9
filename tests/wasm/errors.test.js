import { expect, test } from "vitest";
import { createEngine, defineTarget, WindlassError } from "windlass";
import { wasmModule } from "windlass/wasm";
import { engine, instantiate } from "./support.js";

/** Makes the mistake, and shows that the module and the engine are none the worse for it. */
function messageOf(mistake) {
  const module = wasmModule(engine);
  const memory = module.memory({ initial: 1 });
  const other = {};
  module.exportFunction("good", ["i32"], ["i32"], (f, x) => {
    Object.assign(other, { value: x, constant: f.i32.const(1), variable: f.variable(x), block: f.block(), f });
    f.return(f.i32.add(x, x));
  });
  let error;
  try {
    mistake({ module, memory, other });
  } catch (caught) {
    error = caught;
  }
  expect(error).toBeInstanceOf(WindlassError);
  expect(instantiate(module.compile()).good(21)).toBe(42);
  return error.message;
}

function inArm(f, x, make) {
  let made;
  f.if(x, () => void (made = make()));
  return made;
}

const elsewhere = () => wasmModule(engine);
const nothing = () => {};

// prettier-ignore
test.each([
  ["i32.add needs a value of type i32, but was given one of type f64", (f, x) => f.i32.add(x, f.f64.const(1))],
  ["i32.add needs a value of type i32, but was given the number 1", (f, x) => f.i32.add(x, 1)],
  ["i32.add needs a value of type i32, but was given undefined", (f, x) => f.i32.add(x)],
  ["was given a variable, not the value from its get()", (f, x) => f.i32.eqz(f.variable(x))],
  ["variable.set needs a value of type i32, but was given one of type i64", (f, x) => f.variable(x).set(f.i64.const(1))],
  ["select needs a value of type i32, but was given one of type f32", (f, x) => f.select(x, f.f32.const(1), x)],
  ['i32.eqz was given a value of another function, "good"', (f, x, { other }) => f.i32.eqz(other.value)],
  ['i32.eqz was given a value of another function, "good"', (f, x, { other }) => f.i32.eqz(other.constant)],
  ['a variable of another function, "good"', (f, x, { other }) => other.variable.get()],
  ['jump was given a block of another function, "good"', (f, x, { other }) => f.jump(other.block)],
  ["i32.const needs a whole number that fits 32 bits, but was given the number 1.5", (f) => f.i32.const(1.5)],
  ["i32.const needs a whole number that fits 32 bits", (f) => f.i32.const(2 ** 32)],
  ["i64.const needs a safe integer, or a bigint that fits 64 bits", (f) => f.i64.const(2 ** 53)],
  ["i64.const needs a safe integer, or a bigint that fits 64 bits", (f) => f.i64.const(2n ** 64n)],
  ['f64.const needs a number, but was given "1"', (f) => f.f64.const("1")],
  ["v128.const needs a typed array of 16 bytes", (f) => f.v128.const(new Uint8Array(8))],
  ["i32x4.extract_lane needs a lane from 0 to 3, but was given the number 4", (f, x) => f.i32x4.extract_lane(f.i32x4.splat(x), 4)],
  ["i32.load needs a region, but was given a value", (f, x) => f.i32.load(x)],
  ["i32.load was given a region of another module", (f, x) => f.i32.load(elsewhere().memory(), x)],
  ['has the unknown property "ofset"', (f, x, { memory }) => f.i32.load(memory, x, { ofset: 4 })],
  ['has the unknown property "align"', (f, x, { memory }) => f.i32.load(memory, x, { offset: 4, align: 1 })],
  ["offset must be a whole number from 0 to 4294967295, not -4", (f, x, { memory }) => f.i32.load(memory, x, { offset: -4 })],
  ["the options of i32.load must be an object, not 4", (f, x, { memory }) => f.i32.load(memory, x, 4)],
  ['i32.store writes "rom", which is read-only', (f, x, { memory }) => f.i32.store(memory.region("rom", { readOnly: true }), x, x)],
  ['memory.fill writes "part", which is read-only', (f, x, { memory }) => f.memory.fill(memory.region("rom", { readOnly: true }).region("part"), x, x, x)],
  ["which is read-only", (f, x, { module }) => f.global.set(module.global("i32", { mutable: false }), x)],
  ['the call of "one" needs 1 value, but was given 2', (f, x, { module }) => f.call(module.function("one", ["i32"], [], nothing), x, x)],
  ["call needs a function, but was given a callback", (f) => f.call(Math.sin)],
  ["call_indirect cannot take a table of externref", (f, x, { module }) => f.call_indirect(module.table("externref"), module.signature([], []), x)],
  ["return needs 1 value, but was given 0", (f) => f.return()],
  ["if needs a callback, but was given undefined", (f, x) => f.if(x, f.i32.eqz(x) && undefined)],
  ["the condition of while needs a callback, but was given a value", (f, x) => f.while(x, nothing)],
  ["the condition of while needs a value of type i32, but was given undefined", (f) => f.while(nothing, nothing)],
  ["break is not inside a loop", (f) => f.break()],
  ["continue is not inside the loop that it names", (f, x) => { let old; f.while(() => x, (loop) => void (old = loop)); f.continue(old); }],
  ['switch has the case "default"', (f, x) => f.switch(x, { default: nothing })],
  ["switch has the case 4294967295 twice", (f, x) => f.switch(x, { [-1]: nothing, 0xffffffff: nothing })],
  ["i32.clz uses a value where it is not defined", (f, x) => f.i32.clz(inArm(f, x, () => f.i32.eqz(x)))],
  ["i32.clz uses a value where it is not defined", (f, x) => { let v; f.if(x, () => void (v = f.i32.eqz(x)), () => f.i32.clz(v)); }],
  ["return uses a value where it is not defined", (f, x) => { let v; f.while(() => x, () => void (v = f.i32.eqz(x))); f.return(v); }],
  ["a variable is used where it is not defined", (f, x) => inArm(f, x, () => f.variable(x)).get()],
  ['the block "next" has been begun before', (f) => { const b = f.block("next"); f.jump(b); f.begin(b); f.jump(b); f.begin(b); }],
  ['the block "a" is left open where block 2 begins', (f) => { const a = f.block("a"); f.jump(a); f.begin(a); f.begin(f.block()); }],
  ["cannot be compiled from the callback of one of its functions", (f, x, { module }) => module.compile()],
])("at the call: %s", (expected, mistake) => {
  const build = (parts) => (f, x) => {
    mistake(f, x, parts);
    throw new Error("the mistake went unnoticed");
  };
  expect(messageOf((parts) => parts.module.exportFunction("bad", ["i32"], ["i32"], build(parts)))).toContain(expected);
});

/** Two ways to one block, of which only one runs `make`. */
function diamond(f, x, make) {
  const [arm, join] = [f.block(), f.block()];
  f.branch(x, arm, join);
  f.begin(arm);
  const made = make();
  f.jump(join);
  f.begin(join);
  return made;
}

// prettier-ignore
test.each([
  ["the function has results, but can reach its end without f.return", nothing],
  ["the function has results, but can reach its end without f.return", (f, x) => f.if(x, () => f.return(x))],
  [`the block "exit" is left open at the function's end`, (f) => f.fallInto(f.block("exit"))],
  ['the block "exit" is jumped to, but never begun', (f) => f.jump(f.block("exit"))],
  ["return uses the result of i32.eqz where it is not defined", (f, x) => f.return(diamond(f, x, () => f.i32.eqz(x)))],
  ["a variable is used where it is not defined", (f, x) => f.return(diamond(f, x, () => f.variable(x)).get())],
  ["a variable is used where it is not defined", (f, x) => { diamond(f, x, () => f.variable(x)).set(x); f.return(x); }],
  ["uses the result of i32.eqz where it is not defined", (f, x) => { const b = f.block(); f.jump(b); const dead = f.i32.eqz(x); f.begin(b); f.return(dead); }],
  ["an error has left an if, a loop or a switch open", (f, x) => { try { f.if(x, () => f.return()); } catch { f.return(x); } }],
  ["a callback must not be async", async (f, x) => f.return(x)],
])("at the function's end: %s", (expected, build) => {
  const message = messageOf(({ module }) => module.exportFunction("bad", ["i32"], ["i32"], build));
  expect(message).toContain(expected);
  expect(message).toContain('in "bad"');
});

// prettier-ignore
test.each([
  ["the builder works only while a function's callback runs", ({ other }) => other.f.i32.const(1)],
  ['"int" is not a type; the types are i32, i64', ({ module }) => module.importFunction("env", "a", ["int"], [])],
  ["the results must be an array", ({ module }) => module.exportFunction("a", [], "i32", nothing)],
  ['the function "a" needs a callback', ({ module }) => module.exportFunction("a", [], [])],
  ['the module exports "good" already', ({ module }) => module.exportFunction("good", [], [], nothing)],
  ["a shared memory needs a maximum", () => elsewhere().memory({ shared: true })],
  ["the maximum, 1, is below the initial size, 2", () => elsewhere().table("funcref", { initial: 2, maximum: 1 })],
  ['options.effects must be "none" or an object such as { pure: true }, not "pure"', ({ module }) => module.importFunction("env", "a", [], [], { effects: "pure" })],
  ['has the unknown property "write"', ({ module }) => module.importFunction("env", "a", [], [], { effects: { write: [] } })],
  ["a pure function cannot have writes", ({ module, memory }) => module.signature([], [], { effects: { pure: true, writes: [memory] } })],
  ['has the unknown property "readonly"', ({ memory }) => memory.region("a", { readonly: true })],
  ["export needs a function, memory, global, table or tag, but was given a region", ({ module, memory }) => module.export("a", memory.region("a"))],
  ['there is no pass "lcim"', ({ module }) => module.compile({ passes: ["lcim"] })],
  ["expected an engine from createEngine()", () => wasmModule({})],
])("in a module: %s", (expected, mistake) => {
  expect(messageOf(mistake)).toContain(expected);
});

test("a callback can catch a mistake and go on", () => {
  const module = wasmModule(engine);
  const pair = module.function("pair", ["i32"], ["i32", "i32"], (f, x) => f.return(x, x));
  module.exportFunction("run", ["i32"], ["i32"], (f, x) => {
    expect(() => f.call(pair, f.f32.const(1))).toThrow(WindlassError);
    f.return(f.i32.mul(...f.call(pair, x)));
  });
  expect(instantiate(module.compile({ options: { verify: true } })).run(5)).toBe(25);
});

test("a declared function is defined once, before compiling; a compiled module is done with", () => {
  const module = wasmModule(engine);
  const later = module.declareFunction("later", [], []);
  expect(() => module.compile()).toThrow('the function "later" is declared, but never defined');
  later.define(nothing);
  expect(() => later.define(nothing)).toThrow('the function "later" is defined already');
  module.compile();
  expect(() => module.compile()).toThrow("the module has been compiled or disposed");
  expect(() => module.function("more", [], [], nothing)).toThrow("the module has been compiled or disposed");
});

test("a function that runs out of memory as it is built leaves the others whole", () => {
  const module = wasmModule(createEngine({ memoryLimit: 2 ** 21 }));
  module.exportFunction("small", ["i32"], ["i32"], (f, x) => f.return(f.i32.add(x, x)));
  const endless = (f, x) => {
    for (;;) x = f.i32.add(x, x);
  };
  expect(() => module.exportFunction("large", ["i32"], [], endless)).toThrow("memory limit");
  expect(instantiate(module.compile()).small(4)).toBe(8);
});

test("a module that runs out of memory as it is compiled can be compiled again", () => {
  const small = createEngine({ memoryLimit: 2 ** 24 });
  const module = wasmModule(small);
  const memory = module.memory({ initial: 1 });
  module.exportFunction("run", ["i32"], ["i32"], (f, x) => {
    const cell = () => f.i32.load(memory, f.i32.const(0));
    for (let at = 0; at < 500; at++) {
      f.while(
        () => f.i32.le_u(cell(), f.i32.mul(x, f.i32.const(at))),
        () => f.i32.store(memory, f.i32.const(0), f.i32.add(cell(), f.i32.const(1))),
      );
    }
    f.return(cell());
  });
  const ballast = [];
  expect(() => {
    for (;;) {
      ballast.push(small.createFunction(defineTarget({ opcodes: {} })));
      for (let slot = 0; slot < 5000; slot++) ballast.at(-1).slot(1);
    }
  }).toThrow("memory limit");
  expect(() => module.compile()).toThrow("memory limit");
  // With no passes it needs no room in this engine.
  expect(instantiate(module.compile({ passes: [] })).run(2)).toBe(999);
});

test("a function with more live values than Wasm engines have locals is refused", () => {
  const module = wasmModule(engine);
  const memory = module.memory();
  module.function("wide", ["i32"], [], (f, at) => {
    const values = Array.from({ length: 50_001 }, (_, offset) => f.i32.load8_u(memory, at, { offset }));
    values.forEach((value, offset) => f.i32.store8(memory, at, value, { offset }));
  });
  expect(() => module.compile({ passes: [] })).toThrow(/"wide" has 5000\d locals, and Wasm engines allow 50000/);
  module.dispose();
});
