// Random functions that give the simplifier and the analyses of bits work: the patterns of the rules, guards, counted
// loops, packed flags, boxes, whole floats, and joins that decide a branch. No NaN that arithmetic has made is seen
// in full, since its bits are the machine's to choose.
import type { WasmModule } from "windlass/wasm";
import { type Expression, inputTypeOf, resultTypeOf } from "../../tools/generate/rule-syntax.js";
import { Random } from "../differential/random.js";
import { INSTANCES } from "./instances.js";
import { anyNumber, apply, fromBits, isFloat, OPERATIONS, toBits } from "./numbers.js";

const TYPES = ["i32", "i32", "i32", "i64", "i64", "f64", "f32"];
const SIGNED = ["eq", "ne", "lt_s", "le_s", "gt_s", "ge_s"];
const COMPARISONS = [...SIGNED, "lt_u", "le_u", "gt_u", "ge_u"];
const FLOAT_COMPARISONS = ["eq", "ne", "lt", "le", "gt", "ge"];
const TAGS = [-15, -14, 0, 1];
/** Every cycle burns one, so that all end. */
const FUEL = 60;

const byResult = <Item>(items: Item[], typeOf: (item: Item) => string): Record<string, Item[]> =>
  Object.fromEntries(TYPES.map((type) => [type, items.filter((item) => typeOf(item) === type)]));
const PATTERNS = byResult(
  INSTANCES.map(({ pattern }) => pattern),
  resultTypeOf,
);
const EXACT = byResult(
  OPERATIONS.filter(({ name, to }) => !isFloat(to) || /^(neg|abs|copysign|reinterpret|convert)/.test(name)),
  ({ to }) => to,
);

class Writer {
  readonly #variables: Record<string, any[]>;
  readonly #box;
  readonly #wholes;
  readonly #real;
  readonly #seen;
  readonly #fuel;

  constructor(
    readonly f: any,
    readonly random: Random,
    readonly memory: unknown,
    parameters: unknown[],
  ) {
    const variable = (type: string, at: number) =>
      f.variable(random.chance(65) ? fromBits(f, parameters[at % 3], type) : this.constant(type));
    const some = (type: string, length: number) => [type, Array.from({ length }, (_, at) => variable(type, at))];
    this.#variables = Object.fromEntries([some("i32", 4), some("i64", 2), some("f32", 1), some("f64", 2)]);
    this.#box = f.variable(random.chance(50) ? parameters[0] : this.boxed());
    this.#wholes = [0, 1].map(() => f.variable(this.whole(0)));
    this.#real = f.variable(random.chance(30) ? parameters[1] : toBits(f, this.constant("f64"), "f64"));
    this.#seen = f.variable(f.i64.const(0));
    this.#fuel = f.variable(f.i32.const(FUEL));
  }

  constant(type: string, bits = anyNumber(this.random, type)) {
    return fromBits(this.f, this.f.i64.const(bits), type);
  }

  small(limit = 12) {
    return this.f.i32.const(this.random.below(limit) - 2);
  }

  value(type: string, depth = 2): any {
    const { f, random } = this;
    if (depth <= 0 || random.chance(20))
      return random.chance(20) ? this.constant(type) : random.pick(this.#variables[type]).get();
    if (random.chance(45)) return this.instance(random.pick(PATTERNS[type]), type, {}, depth);
    if (random.chance(8)) return f.select(this.value(type, depth - 1), this.value(type, depth - 1), this.condition(0));
    if (!isFloat(type) && random.chance(30)) {
      return f[type][random.pick(["and", "and", "or", "add", "shl", "shr_u", "shr_s"])](
        this.value(type, depth - 1),
        this.constant(type),
      );
    }
    const { type: family, name, from, count } = random.pick(EXACT[type]);
    // A trap would end most runs early.
    if (/^(div|rem|trunc_f)/.test(name) && random.chance(80)) {
      return count === 1
        ? this.value(type, depth)
        : f[type][name](this.value(type, depth - 1), this.constant(type, BigInt(1 + random.below(9))));
    }
    return apply(
      f,
      family,
      name,
      Array.from({ length: count }, () => this.value(from, depth - 1)),
    );
  }

  instance(term: Expression, type: string, bound: Record<string, unknown>, depth: number): any {
    const { name, inputs } = term;
    if (inputs.length) {
      return apply(
        this.f,
        term.type,
        name,
        inputs.map((input, at) => this.instance(input, inputTypeOf(term, at), bound, depth)),
      );
    }
    if (/\d/.test(name)) return this.constant(type, BigInt(name));
    if (!bound[name] || this.random.chance(10))
      bound[name] = /[ABC]/.test(name) ? this.constant(type) : this.value(type, depth - 1);
    return bound[name];
  }

  condition(depth = 1): any {
    const { f, random } = this;
    if (depth && random.chance(20))
      return f.i32[random.pick(["and", "or"])](this.condition(depth - 1), this.condition(0));
    if (random.chance(15)) return this.value("i32", random.below(2));
    if (random.chance(10)) return f.f64[random.pick(FLOAT_COMPARISONS)](this.whole(1), this.whole(0));
    const type = random.pick(TYPES);
    const compare = f[type][random.pick(isFloat(type) ? FLOAT_COMPARISONS : COMPARISONS)];
    return compare(
      this.value(type, random.below(3) >> 1),
      random.chance(45) ? this.constant(type) : this.value(type, 0),
    );
  }

  /** A float that is mostly a whole number. */
  whole(depth: number): any {
    const { f, random } = this;
    if (depth && random.chance(70))
      return f.f64[random.pick(["add", "add", "sub", "mul"])](random.pick(this.#wholes).get(), this.whole(0));
    if (this.#wholes && random.chance(30)) return random.pick(this.#wholes).get();
    if (random.chance(25)) return f.f64[random.pick(["convert_i32_s", "convert_i32_u"])](this.value("i32", 0));
    return f.f64.const(
      random.chance(85) ? random.below(12) - 2 : random.pick([-0, 0.5, 2 ** 31, -(2 ** 31), 2 ** 32, 2 ** 52, 2 ** 53]),
    );
  }

  boxed(payload = this.value("i32", 0)) {
    const { i64, i32 } = this.f;
    const tag = this.random.chance(85) ? i32.const(this.random.pick(TAGS)) : this.value("i32", 0);
    return i64.or(i64.shl(i64.extend_i32_u(tag), i64.const(32)), i64.extend_i32_u(payload));
  }

  show(value: unknown, type: string): void {
    const { i64 } = this.f;
    const mixed = i64.mul(i64.add(this.#seen.get(), toBits(this.f, value, type)), i64.const(0x9e3779b97f4a7c15n));
    this.#seen.set(i64.rotl(mixed, i64.const(29)));
  }

  leave(): void {
    const { f, random } = this;
    for (const type of TYPES) if (random.chance(40)) this.show(random.pick(this.#variables[type]).get(), type);
    if (random.chance(50)) this.show(this.#box.get(), "i64");
    f.return(this.#seen.get());
  }

  burn(): void {
    const { f } = this;
    this.#fuel.set(f.i32.sub(this.#fuel.get(), f.i32.const(1)));
    f.if(f.i32.eqz(this.#fuel.get()), () => this.leave());
  }

  body(depth: number, most = 4): void {
    for (let left = 1 + this.random.below(most); left; left--) {
      const simple = [
        this.assign,
        this.assign,
        this.assign,
        this.observe,
        this.guard,
        this.checkedSum,
        this.slowPath,
        this.flag,
        this.takePart,
        this.compareAgain,
        this.unbox,
        this.count,
        this.access,
        this.compute,
      ];
      const nested = [this.branch, this.branch, this.loop, this.loop, this.decideTwice, this.tangle];
      this.random.pick(depth && this.random.chance(45) ? nested : simple).call(this, depth - 1);
    }
  }

  assign(): void {
    const type = this.random.pick(TYPES);
    this.random.pick(this.#variables[type]).set(this.value(type, 1 + this.random.below(2)));
  }

  observe(): void {
    const type = this.random.pick(TYPES);
    if (this.random.chance(40)) this.show(this.condition(), "i32");
    else this.show(this.value(type), type);
  }

  /** A branch on several conditions, one of whose ways is unlikely. */
  slowPath(): void {
    const { f, random } = this;
    const join = f.i32[random.pick(["and", "or"])];
    const compare = () => f.i32[random.pick(COMPARISONS)](this.value("i32", random.below(2)), this.small());
    const condition = join(compare(), random.chance(60) ? compare() : join(compare(), this.condition()));
    const [slow, after] = [f.block(), f.block()];
    const ways = random.chance(50) ? [slow, after] : [after, slow];
    f.branch(f[random.pick(["likely", "unlikely"])](random.chance(30) ? f.i32.eqz(condition) : condition), ...ways);
    f.begin(slow);
    this.assign();
    f.jump(after);
    f.begin(after);
  }

  /** A sum in 64 bits, with a check that it fits 32. */
  checkedSum(): void {
    const { i32, i64 } = this.f;
    const variable = this.random.pick(this.#variables.i32);
    const widened = i64.extend_i32_s(variable.get());
    if (this.random.chance(50)) this.f.if(i32.ge_s(variable.get(), this.value("i32", 0)), () => this.leave());
    const other = i64.extend_i32_s(this.random.chance(50) ? this.small(5) : this.value("i32", 1));
    const sum = i64[this.random.pick(["add", "add", "sub", "mul"])](widened, other);
    const again = this.random.chance(50) ? i64.extend32_s(sum) : i64.extend_i32_s(i32.wrap_i64(sum));
    this.f.if(i64.ne(again, sum), () => (this.random.chance(70) ? this.leave() : this.show(again, "i64")));
    this.show(again, "i64");
    variable.set(i32.wrap_i64(sum));
  }

  guard(): void {
    this.f.if(this.f.i32.and(this.condition(), this.random.chance(50) ? this.condition(0) : this.f.i32.const(1)), () =>
      this.leave(),
    );
  }

  flag(): void {
    const { and, or, shl, const: k } = this.f.i32;
    const word = this.#variables.i32[3];
    for (let left = 1 + this.random.below(3); left; left--) {
      const bit = this.random.pick([0, 1, 7, 31]);
      word.set(or(and(word.get(), k(~(1 << bit))), shl(this.condition(0), k(bit))));
    }
    if (this.random.chance(50)) this.show(and(word.get(), k(1 << this.random.pick([0, 1, 7, 31]))), "i32");
  }

  /** A chain of operations with constants, of whose result only some bits matter. */
  takePart(): void {
    const { f, random } = this;
    const type = random.pick(["i32", "i64"]);
    const variable = random.pick(this.#variables[type]);
    let value = variable.get();
    for (let left = 1 + random.below(4); left; left--) {
      const name = random.pick("and and or or xor add sub mul shl shr_u shr_s extend8_s extend16_s".split(" "));
      const other = random.chance(70) ? this.constant(type) : f[type].shl(this.value(type, 0), this.constant(type));
      value = /^extend/.test(name)
        ? f[type][name](value)
        : random.chance(85)
          ? f[type][name](value, other)
          : f[type][name](other, value);
    }
    if (random.chance(30)) variable.set(value);
    if (random.chance(30)) f[type].store8(this.memory, this.f.i32.const(random.below(8)), value);
    else this.show(f[type].and(value, this.constant(type)), type);
  }

  /** Comparisons of a few values, under a branch on another of them. */
  compareAgain(): void {
    const { f, random } = this;
    const type = random.pick(TYPES);
    const values = [0, 0, 1].map((depth) => this.value(type, depth));
    const compare = () =>
      f[type][random.pick(isFloat(type) ? FLOAT_COMPARISONS : COMPARISONS)](random.pick(values), random.pick(values));
    const arm = () => f.if(compare(), () => (this.show(compare(), "i32"), this.show(compare(), "i32")));
    f.if(compare(), arm, arm);
  }

  unbox(): void {
    const { f, random } = this;
    const box = this.#box.get();
    const tag = f.i32.wrap_i64(f.i64.shr_u(box, f.i64.const(32)));
    f.if(f.i32.eq(tag, f.i32.const(random.pick(TAGS))), () => this.show(tag, "i32"));
    this.#box.set(this.boxed(f.i32.add(f.i32.wrap_i64(box), this.small())));
  }

  /** Arithmetic on a float in a box, and the test of whether the box still holds a float. */
  compute(): void {
    const { i64, f64 } = this.f;
    const operate = f64[this.random.pick(["add", "mul", "div"])];
    const before = this.#real.get();
    this.show(i64.ge_u(before, i64.const(-16n << 32n)), "i32");
    this.#real.set(
      i64.reinterpret_f64(operate(f64.reinterpret_i64(before), f64.const(this.random.pick([0, 0.5, Infinity])))),
    );
    this.show(i64.trunc_sat_f64_s(f64.reinterpret_i64(this.#real.get())), "i64");
  }

  count(): void {
    const { f, random } = this;
    const type = random.pick(["i32", "i64"]);
    if (random.chance(50)) random.pick(this.#wholes).set(this.whole(1));
    const name = `trunc_${random.chance(90) ? "sat_" : ""}f64_${random.pick(["s", "u"])}`;
    if (random.chance(85)) this.show(f[type][name](this.whole(1)), type);
    else this.show(this.whole(1), "f64");
  }

  access(): void {
    const { f, random } = this;
    const type = random.pick(["i32", "i64"]);
    const base = random.chance(90) ? f.i32.and(this.value("i32", 1), f.i32.const(random.pick([7, 63]))) : this.small(3);
    const address = f.i32.add(
      random.chance(10) ? f.i32.or(base, f.i32.const(-8)) : base,
      f.i32.const(8 + random.below(8)),
    );
    if (random.chance(50)) f[type][random.pick(["store", "store8", "store16"])](this.memory, address, this.value(type));
    else
      random
        .pick(this.#variables[type])
        .set(f[type][random.pick(["load", "load8_s", "load8_u", "load16_s"])](this.memory, address));
  }

  branch(depth: number): void {
    const arm = () => this.body(depth, 2);
    if (this.random.chance(10)) this.f.switch(this.value("i32", 1), [arm, arm, arm], arm);
    else this.f.if(this.condition(), arm, this.random.maybe(50, arm));
  }

  decideTwice(depth: number): void {
    const { f, random } = this;
    const variable = random.pick(this.#variables.i32);
    const condition = this.condition();
    const arm = () => (this.assign(), random.chance(70) && variable.set(this.small(4)));
    f.if(condition, arm, random.maybe(60, arm));
    if (random.chance(40)) this.assign();
    const again = random.chance(30) ? condition : f.i32[random.pick(SIGNED)](variable.get(), this.small(4));
    f.if(again, () => this.body(depth, 2));
  }

  loop(depth: number): void {
    const { f, random } = this;
    const type = random.pick(["i32", "i32", "i64", "f64"]);
    const counter = random.pick(type === "f64" ? this.#wholes : this.#variables[type]);
    const near = () =>
      type === "f64"
        ? this.whole(0)
        : random.chance(60)
          ? this.constant(type, BigInt(random.below(20) - 3))
          : this.value(type, 0);
    if (random.chance(80)) counter.set(near());
    const end = near();
    const compare = f[type][random.pick(type === "f64" ? FLOAT_COMPARISONS : [...COMPARISONS, "lt_s", "lt_u"])];
    const test = () => f.if(f.i32.eqz(compare(counter.get(), end)), () => f.break());
    const testsFirst = random.chance(60);
    f.loop(() => {
      this.burn();
      if (testsFirst) test();
      this.body(depth);
      counter.set(f[type].add(counter.get(), f[type].const(random.pick([1, 1, 1, 2, -1, 2 ** 30]))));
      if (!testsFirst) test();
    });
  }

  /** A cycle with two entries. */
  tangle(): void {
    const { f } = this;
    const [first, second, after] = [f.block(), f.block(), f.block()];
    f.branch(this.condition(), first, second);
    for (const [block, next] of [
      [first, second],
      [second, first],
    ]) {
      f.begin(block);
      this.burn();
      this.body(0, 2);
      f.branch(this.condition(), next, after);
    }
    f.begin(after);
  }
}

/** Adds a function for each seed, exported under that number. It takes three i64 and gives one. */
export function addPrograms(module: WasmModule, seeds: readonly number[]): void {
  const memory = module.importMemory("env", "memory");
  for (const seed of seeds) {
    module.exportFunction(String(seed), ["i64", "i64", "i64"], ["i64"], (f, ...parameters) => {
      const writer = new Writer(f, new Random(seed), memory, parameters);
      writer.body(1 + (seed % 3), 6);
      writer.leave();
    });
  }
}
