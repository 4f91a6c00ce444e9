import { expect, test } from "vitest";
import { createEngine, defineTarget, LimitError } from "windlass";
import { wasmModule } from "windlass/wasm";
import { buildKernel } from "../../bench/kernel.js";

const target = defineTarget({
  opcodes: { one: { pure: true }, mark: { results: 0, sideEffects: true }, end: { returns: true } },
});

test("a function can have twelve million instructions, and the next is refused at once", () => {
  const fn = createEngine().createFunction(target);
  const block = fn.block();
  for (let at = 0; at < 1000; at++) block.emit("mark", [block.emit("one", [7])]);
  for (let at = 2000; at < 11_999_999; at++) block.emit("mark");
  block.emit("end");
  expect(() => fn.block().emit("mark")).toThrow(new LimitError("a function can have at most 12000000 instructions"));
  expect(fn.run(["cse"]).cse.removed).toBe(999);
});

test("it can have four million blocks", () => {
  const fn = createEngine().createFunction(target);
  for (let at = 0; at < 4_000_000; at++) fn.block();
  expect(() => fn.block()).toThrow(new LimitError("a function can have at most 4000000 blocks"));
});

test("an instruction that would take it past 48 million operands is refused before they take any memory", () => {
  const engine = createEngine();
  const block = engine.createFunction(target).block();
  expect(() => block.emit("mark", Array(48_000_001))).toThrow(
    new LimitError("a function can have at most 48000000 operands"),
  );
  expect(engine.memoryBytes).toBeLessThan(1 << 20);
});

test("regions can nest 256 deep", () => {
  const fn = createEngine().createFunction(target);
  let within;
  for (let depth = 0; depth < 256; depth++) within = fn.region("level", { within });
  expect(() => fn.region("level", { within })).toThrow(new LimitError("regions can nest at most 256 deep"));
});

test("255 classes can have a limit", () => {
  const withClasses = (length) => {
    const classes = Object.fromEntries(Array.from({ length }, (_, at) => [`file${at}`, { limit: 4 }]));
    return defineTarget({ opcodes: { one: { pure: true } }, classes });
  };
  expect(() => withClasses(255)).not.toThrow();
  expect(() => withClasses(256)).toThrow(new LimitError("at most 255 classes can have a limit"));
});

test.each([0, 2 ** 20 - 1, 2 ** 31 + 1, 1.5, "1GB"])("the memory cap cannot be %s", (memoryLimit) => {
  expect(() => createEngine({ memoryLimit })).toThrow("options.memoryLimit");
});

test("a large function reads back as it was built, while another grows beside it", () => {
  const engine = createEngine();
  const functions = [engine.createFunction(target), engine.createFunction(target)];
  const blocks = functions.map((fn) => fn.block());
  const wide = (at: number) => 2 ** 40 + (at % 40_000);
  const count = 150_000;
  for (let at = 0; at < count; at++) {
    blocks[0].emit("one", [at, wide(at)]);
    if (at % 3 === 0) blocks[1].emit("one", [-at - 1]);
  }
  const inputs = functions.map((fn) => fn.read()[0].instructions.map(({ inputs }) => inputs.join()));
  expect(inputs[0].filter((text, at) => text === `${at},${wide(at)}`)).toHaveLength(count);
  expect(inputs[1].filter((text, at) => text === `${-3 * at - 1}`)).toHaveLength(count / 3);
});

test("a function of 300,000 instructions takes at most 200 bytes for each", () => {
  const engine = createEngine();
  const code = buildKernel(engine, 300_000);
  code.fn.run();
  expect(engine.memoryBytes / code.instructions).toBeLessThanOrEqual(200);
});

test("with its tape and its emitted code, such a Wasm function takes at most 300", () => {
  const engine = createEngine();
  const module = wasmModule(engine);
  const heap = module.memory({ initial: 1 }).region("heap", { inBounds: true });
  const [loops, rounds, perRound] = [3000, 20, 5];
  module.exportFunction("f", ["i32"], [], (f, limit) => {
    const { add, mul, xor, load, store, lt_u, const: k } = f.i32;
    for (let left = loops; left; left--) {
      const counter = f.variable(limit);
      const body = () => {
        let value = counter.get();
        for (let at = 0; at < rounds; at++) {
          value = xor(add(load(heap, value, { offset: 4 * at }), mul(limit, k(at + 3))), value);
          store(heap, counter.get(), value, { offset: 8 * at });
        }
        counter.set(add(counter.get(), k(1)));
      };
      f.while(() => lt_u(counter.get(), limit), body);
    }
  });
  expect(WebAssembly.validate(module.compile())).toBe(true);
  expect(engine.memoryBytes / (loops * (rounds * perRound + 6))).toBeLessThanOrEqual(300);
});

test("cse finds as much in each loop of a function whose table outgrows the cache as in a small one", () => {
  const removedPerLoop = (size: number) => {
    const { fn } = buildKernel(createEngine(), size);
    const blocks = fn.read().length;
    return fn.run(["licm", "cse"], { verify: true }).cse.removed / Math.floor(blocks / 4);
  };
  const inSmall = removedPerLoop(1000);
  expect(inSmall).toBeGreaterThan(0);
  expect(removedPerLoop(150_000)).toBe(inSmall);
});

test("building a large function grows the memory in few steps, since each can cost a collection of the whole heap", () => {
  const engine = createEngine();
  const block = engine.createFunction(target).block();
  const sizes = new Set();
  for (let at = 0; engine.memoryBytes < 128 << 20; at++) {
    for (let left = 1000; left; left--) block.emit("one", [at]);
    if (engine.memoryBytes > 32 << 20) sizes.add(engine.memoryBytes);
  }
  expect(sizes.size).toBeLessThanOrEqual(6);
});
