// Loops of the kinds that JITs emit. Each exports `run`, which goes once over the data that `prepare` leaves.
import type { FunctionBuilder, Region, Value, Variable, WasmModule } from "windlass/wasm";
import { FIELD_SIZE, record, type Style } from "./record.js";

type Builder = FunctionBuilder<[]>;
export type Kernel = (module: WasmModule, style: Style) => void;

export const PAGES = 16;
const COUNT = 1 << 15;
/** Where things lie in memory. Each kernel has its own state at 0. */
const [SETTINGS, CLASSES, LINES, TEXT, KEYS, AMOUNTS, OUTPUT] = [256, 512, 1024, 0x10000, 0x20000, 0x40000, 0x80000];

/** Fills a memory, and returns the imports that go with it. */
export function prepare(memory: WebAssembly.Memory): WebAssembly.ModuleImports {
  const view = new DataView(memory.buffer);
  const bytes = new Uint8Array(memory.buffer);
  const text = new TextEncoder().encode("let total = price * (1 + rate) - 42;\n  if (total > limit) warn(total);\n");
  for (let at = 0; at < COUNT; at++) {
    bytes[TEXT + at] = text[at % text.length];
    view.setInt32(KEYS + 4 * at, (at * 37) % 101, true);
    view.setFloat64(AMOUNTS + 8 * at, (at % 64) / 8, true);
  }
  for (let code = 0; code < 128; code++) bytes[CLASSES + code] = Number(/\w/.test(String.fromCharCode(code)));
  [COUNT, TEXT, KEYS, AMOUNTS, OUTPUT, 90, 0].forEach((word, at) =>
    view.setInt32(SETTINGS + FIELD_SIZE * at, word, true),
  );
  [0.25, 3].forEach((number, at) => view.setFloat64(SETTINGS + FIELD_SIZE * (7 + at), number, true));
  return { memory, exp: Math.exp, newLine: () => bytes[LINES]++ };
}

const SETTINGS_LAYOUT = {
  count: "i32",
  text: "i32",
  keys: "i32",
  amounts: "i32",
  output: "i32",
  limit: "i32",
  hasNulls: "i32",
  rate: "f64",
  scale: "f64",
} as const;

interface Frame {
  readonly f: Builder;
  readonly style: Style;
  readonly settings: ReturnType<typeof record<typeof SETTINGS_LAYOUT>>;
  /** Regions. Only `unchecked` may trap. */
  readonly state: Region;
  readonly input: Region;
  readonly output: Region;
  readonly unchecked: Region;
}

function kernel(write: (frame: Frame, module: WasmModule) => void): Kernel {
  return (module, style) => {
    const memory = module.importMemory("env", "memory");
    const [fixed, state, input, output] = ["settings", "state", "input", "output"].map((name) =>
      memory.region(name, { inBounds: true }),
    );
    const unchecked = memory.region("unchecked");
    module.exportFunction("run", [], [], (f) => {
      const settings = record(f, style, fixed, SETTINGS, SETTINGS_LAYOUT);
      write({ f, style, settings, state, input, output, unchecked }, module);
    });
  };
}

const increase = ({ i32 }: Builder, counter: Variable<"i32">): void =>
  counter.set(i32.add(counter.get(), i32.const(1)));

const element = ({ i32 }: Builder, array: Variable<"i32">, index: Variable<"i32">, shift: number): Value<"i32"> =>
  i32.add(array.get(), i32.shl(index.get(), i32.const(shift)));

function forEach({ f, settings }: Frame, index: Variable<"i32">, body: () => void): void {
  index.set(f.i32.const(0));
  f.while(
    () => f.i32.lt_u(index.get(), settings.count.get()),
    () => (body(), increase(f, index)),
  );
}

/** An expert computes it once, here. */
function sameForAll<Result>({ style }: Frame, compute: () => Result): () => Result {
  const early = style === "ideal" && compute();
  return () => early || compute();
}

export const KERNELS: Readonly<Record<string, Kernel>> = {
  /** Counts and hashes the words of a text, with all of the scanner's state in memory. */
  "byte scan": kernel((frame) => {
    const { f, style, settings, state, input } = frame;
    const { i32 } = f;
    const layout = { at: "i32", line: "i32", column: "u16", words: "i32", hash: "i32", inWord: "u8" } as const;
    const scanner = record(f, style, state, 0, layout);
    forEach(frame, scanner.at, () => {
      const byte = i32.load8_u(input, i32.add(settings.text.get(), scanner.at.get()));
      const isLetter = i32.load8_u(input, byte, { offset: CLASSES });
      scanner.words.set(i32.add(scanner.words.get(), i32.gt_u(isLetter, scanner.inWord.get())));
      scanner.inWord.set(isLetter);
      scanner.hash.set(i32.xor(i32.rotl(scanner.hash.get(), i32.const(5)), byte));
      increase(f, scanner.column);
      f.if(i32.eq(byte, i32.const(10)), () => {
        increase(f, scanner.line);
        scanner.column.set(i32.const(0));
      });
    });
    scanner.commit();
  }),

  /** The same kind of loop, with input that may be out of bounds, and a call that is known to leave the scanner alone. */
  "checked scan": kernel((frame, module) => {
    const { f, style, settings, state, output, unchecked } = frame;
    const { i32 } = f;
    const newLine = module.importFunction("env", "newLine", [], [], { effects: { writes: [output] } });
    const scanner = record(f, style, state, 0, { at: "i32", sum: "i32", sumOfSums: "i32" } as const);
    scanner.sum.set(i32.const(1));
    scanner.sumOfSums.set(i32.const(0));
    forEach(frame, scanner.at, () => {
      // A trap must find the memory up to date.
      scanner.commit();
      const byte = i32.load8_u(unchecked, i32.add(settings.text.get(), scanner.at.get()));
      f.if(i32.eq(byte, i32.const(10)), () => f.call(newLine));
      scanner.sum.set(i32.add(scanner.sum.get(), byte));
      scanner.sumOfSums.set(i32.add(scanner.sumOfSums.get(), scanner.sum.get()));
    });
    scanner.commit();
  }),

  /** SELECT count(*), sum(key), max(key) WHERE key < limit, over a column that may have nulls and has none. */
  "column aggregate": kernel((frame) => {
    const { f, style, settings, state, input } = frame;
    const { i32, i64 } = f;
    const totals = record(f, style, state, 0, { row: "i32", count: "i32", sum: "i64", most: "i32" } as const);
    const scan = (hasNulls: () => Value<"i32"> | undefined): void =>
      forEach(frame, totals.row, () => {
        const key = i32.load(input, element(f, settings.keys, totals.row, 2));
        const passes = f.variable(i32.lt_s(key, settings.limit.get()));
        const checks = hasNulls();
        if (checks) f.if(checks, () => passes.set(i32.and(passes.get(), i32.ne(key, i32.const(-1)))));
        f.if(passes.get(), () => {
          increase(f, totals.count);
          totals.sum.set(i64.add(totals.sum.get(), i64.extend_i32_s(key)));
          f.if(i32.gt_s(key, totals.most.get()), () => totals.most.set(key));
        });
      });
    if (style === "naive") scan(settings.hasNulls.get);
    else
      f.if(
        settings.hasNulls.get(),
        () => scan(() => i32.const(1)),
        () => scan(() => undefined),
      );
    totals.commit();
  }),

  /** Writes amount * exp(rate) for each row where amount > scale / (1 + rate). */
  "column projection": kernel((frame, module) => {
    const { f, style, settings, state, input, output } = frame;
    const { f64 } = f;
    const exp = module.importFunction("env", "exp", ["f64"], ["f64"], { effects: "none" });
    const cursor = record(f, style, state, 0, { row: "i32", written: "i32" } as const);
    const growth = sameForAll(frame, () => f.call(exp, settings.rate.get()));
    const least = sameForAll(frame, () => f64.div(settings.scale.get(), f64.add(f64.const(1), settings.rate.get())));
    cursor.written.set(f.i32.const(0));
    forEach(frame, cursor.row, () => {
      const amount = f64.load(input, element(f, settings.amounts, cursor.row, 3));
      f.if(f64.gt(amount, least()), () => {
        f64.store(output, element(f, settings.output, cursor.written, 3), f64.mul(amount, growth()));
        increase(f, cursor.written);
      });
    });
    cursor.commit();
  }),

  /** A checksum loop of an 8-bit processor, whose registers and flags are bytes. */
  "8-bit guest": kernel((frame) => {
    const { f, style, state, input } = frame;
    const { add, and, or, xor, shl, shr_u, eqz, const: k } = f.i32;
    const layout = { round: "i32", a: "u8", x: "u8", sum: "u8", carry: "u8", zero: "u8", cycles: "i32" } as const;
    const cpu = record(f, style, state, 0, layout);
    const finish = (register: Variable<"i32">, value: Value<"i32">, cycles: number): void => {
      register.set(value);
      cpu.zero.set(eqz(register.get()));
      cpu.cycles.set(add(cpu.cycles.get(), k(cycles)));
    };
    const withCarry = (value: Value<"i32">): Value<"i32"> => (cpu.carry.set(and(shr_u(value, k(8)), k(1))), value);
    forEach(frame, cpu.round, () => {
      finish(cpu.a, f.i32.load8_u(input, cpu.x.get(), { offset: TEXT }), 4);
      finish(cpu.a, withCarry(add(add(cpu.a.get(), cpu.sum.get()), cpu.carry.get())), 3);
      finish(cpu.a, withCarry(or(shl(cpu.a.get(), k(1)), cpu.carry.get())), 2);
      finish(cpu.a, xor(cpu.a.get(), k(0x1d)), 2);
      finish(cpu.sum, cpu.a.get(), 3);
      finish(cpu.x, add(cpu.x.get(), k(1)), 2);
    });
    cpu.commit();
  }),

  /** An oscillator with a decaying envelope, whose coefficients come from the settings. */
  synthesizer: kernel((frame, module) => {
    const { f, style, settings, state, output } = frame;
    const { add, sub, mul, div, neg, sqrt, const: k } = f.f64;
    const exp = module.importFunction("env", "exp", ["f64"], ["f64"], { effects: "none" });
    const voice = record(f, style, state, 0, { at: "i32", sine: "f64", cosine: "f64", level: "f64" } as const);
    const step = sameForAll(frame, () => div(settings.rate.get(), sqrt(settings.scale.get())));
    const decay = sameForAll(frame, () => f.call(exp, div(neg(settings.scale.get()), k(48000))));
    voice.cosine.set(k(1));
    voice.level.set(k(1));
    forEach(frame, voice.at, () => {
      voice.sine.set(add(voice.sine.get(), mul(step(), voice.cosine.get())));
      voice.cosine.set(sub(voice.cosine.get(), mul(step(), voice.sine.get())));
      voice.level.set(mul(voice.level.get(), decay()));
      f.f64.store(output, element(f, settings.output, voice.at, 3), mul(voice.sine.get(), voice.level.get()));
    });
    voice.commit();
  }),
};
