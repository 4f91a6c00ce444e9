// Random programs for windlass/wasm, as the JavaScript that builds them. A list of numbers makes every choice, and
// 0 always makes the simplest, so fast-check shrinks a program by shrinking its list.
//
// Every declaration holds, given the layout below and the arguments that machine.ts passes:
//   state 0..64, with `low` 0..32 and `high` 32..64 within it; table 64..128, which nothing writes;
//   data 256..512; `left` and `right`, both 512..544, of which a run uses the first if `ok` is set and else the second;
//   heap, the last 256 bytes of the first page and all that lies beyond; `rom`, the end of that page and the start of
//   the second, for functions that store nothing to the heap.
// `s` points into state and `h` into heap. `maybe` points into state only if `ok` is set. `minus` is negative.
// `size` is that of the first page. The memory can grow to two.
import type { Declarations } from "windlass/wasm";

export const PAGE = 65536;
export const HEAP = PAGE - 256;

const BINARY = "add add sub mul and or xor shl shr_u shr_s rotl rotr".split(" ");
const COMPARISONS = "eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u".split(" ");
const DIVISIONS = "div_s div_u rem_s rem_u".split(" ");
const UNARY = "eqz clz ctz popcnt extend8_s extend16_s".split(" ");
const CONSTANTS = [1, 0, 2, 3, 4, 7, -1, 8, 31, 32, 127, 255, 256, 0xffff, -(2 ** 31), 2 ** 31 - 1, 0x9e3779b1 | 0];
const WIDTHS = ["i32.", "i32.", "i32.", "i32.", "i32.8", "i32.8", "i32.16", "i64.", "i64.8", "i64.32", "f64.", "f32."];

interface Place {
  /** The region and the address, and what follows the value. */
  readonly at: string;
  readonly options: string;
  readonly width: string;
  /** Puts an access where its declarations are true. Without it they are true anywhere. */
  readonly guard?: (access: string) => string;
  /** An access with the same address that needs no guard. A pass must not mix up what the two promise. */
  readonly twin?: Place;
}

function placeOf(at: string, width: string, offset = 0, inBounds = false): Place {
  const options = [offset && `offset: ${offset}`, inBounds && "inBounds: true"].filter(Boolean).join(", ");
  return { at, width, options: options && `, { ${options} }` };
}

function bytesOf(width: string): number {
  const [type, bits] = width.split(".");
  return Number(bits || type.slice(1)) / 8;
}

class Writer {
  #next = 0;
  #names = 0;
  #loops: string[] = [];
  readonly #favourites: Place[] = [];
  /** How much of the program disturbs its loops, from 0 to 3. Calm programs give the passes more to do. */
  readonly #unrest: number;
  readonly #readsRom: boolean;

  constructor(readonly choices: readonly number[]) {
    this.#unrest = this.below(4);
    this.#readsRom = this.oneIn(5);
    for (let count = 2 + this.below(5); count--;) {
      this.#favourites.push(this.oneIn(4) ? this.#guardedPlace() : this.#fixedPlace());
    }
  }

  below(limit: number): number {
    return (this.choices[this.#next++] ?? 0) % limit;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  oneIn(count: number): boolean {
    return this.below(count) === count - 1;
  }

  #disturbs(): boolean {
    return this.below(4) > 2 - this.#unrest;
  }

  #fixedPlace(): Place {
    const width = this.pick(WIDTHS);
    const n = this.oneIn(8) ? this.below(24) : 8 * this.below(4);
    const forms = [
      () => [`state, k(${n + 32 * this.below(2)})`, 0],
      () => [`low, k(${n})`, 0],
      () => [`high, k(32)`, n],
      () => [`state, s`, n],
      () => [`state, i32.add(s, k(${n}))`, 0],
      () => [`data, k(${256 + n})`, 0],
      () => [`heap, h`, n],
      () => [`heap, i32.add(h, k(${n}))`, 0],
      () => [`heap, k(${HEAP + n})`, 0],
      () => (this.#disturbs() ? [`memory, k(${n})`, 0] : [`state, i32.mul(k(4), k(${n >> 2}))`, 0]),
      () => (this.oneIn(4) ? [`memory, minus`, 32 + n] : [`memory, i32.add(minus, k(${32 + n}))`, 0]),
    ];
    const [at, offset] = this.pick(forms)() as [string, number];
    return placeOf(at, width, offset);
  }

  /** One whose declarations are only just true. */
  #guardedPlace(): Place {
    const width = this.pick(WIDTHS);
    const [n, bytes] = [8 * this.below(4), bytesOf(width)];
    const when = (condition: string) => (access: string) => this.#only(condition, access);
    const bounded = (address: string, offset: number): Place => ({
      ...placeOf(`heap, ${address}`, width, offset, true),
      guard: when(`i32.le_u(${address}, i32.sub(size, k(${offset + bytes})))`),
      twin: placeOf(`heap, ${address}`, width, offset),
    });
    const turn = (region: string, condition: string): Place => ({
      ...placeOf(`${region}, k(${512 + (n & 8)})`, width),
      guard: when(condition),
    });
    const forms = [
      () => ({ ...placeOf("state, maybe", width, n), guard: when("ok"), twin: placeOf("memory, maybe", width, n) }),
      () => bounded("h", n),
      // These fold to constants: far out of bounds, on the last bytes, or one byte further.
      () => bounded(this.oneIn(2) ? "i32.shl(k(1), k(31))" : `i32.sub(k(${PAGE + this.below(2)}), k(${bytes}))`, 0),
      // The sum wraps and the offset does not, so this is out of bounds where its twin is not.
      () => ({
        ...placeOf("state, i32.add(s, k(-16))", width, 16 + n),
        guard: when("i32.ge_u(s, k(16))"),
        twin: placeOf("state, s", width, n),
      }),
      () => {
        this.#favourites.push(turn("right", "i32.eqz(ok)"));
        return turn("left", "ok");
      },
      () => ({
        ...placeOf(`${this.#readsRom ? "rom" : "heap"}, i32.sub(size, k(${bytes >> 1}))`, width, 0, true),
        guard: (access: string) => this.#afterGrowing(access),
      }),
    ];
    return this.#readsRom && this.oneIn(2) ? forms.at(-1)!() : this.pick(forms)();
  }

  /** Runs the code only if the condition holds, which is 0 or 1, in a way that is more or less plain to see. */
  #only(condition: string, code: string): string {
    const counter = `i${this.#names++}`;
    return this.pick([
      () => `f.if(${condition}, () => { ${code} });`,
      () => `f.if(i32.and(${condition}, v${this.below(3)}.get()), () => { ${code} });`,
      () => `f.if(i32.gt_u(${condition}, i32.and(v2.get(), k(1))), () => { ${code} });`,
      () =>
        `const ${counter} = f.variable(${condition});
f.while(() => ${counter}.get(), () => { ${code} ${counter}.set(i32.sub(${counter}.get(), k(1))); });`,
    ])();
  }

  #afterGrowing(code: string): string {
    return this.pick([
      `f.memory.grow(k(1)); ${code}`,
      `f.call(enlarge, a); ${code}`,
      `f.if(i32.gt_u(f.memory.size(), k(1)), () => { ${code} }); f.memory.grow(i32.and(v2.get(), k(1)));`,
    ]);
  }

  #place(depth: number): Place {
    const kind = this.below(8);
    if (kind < 5) return this.pick(this.#favourites);
    if (kind === 5) return this.oneIn(6) ? this.#guardedPlace() : this.#fixedPlace();
    const [region, mask, offset] = this.#disturbs()
      ? this.pick([["heap", 255, HEAP], ["state", 28, 0], ["memory", 28, 0], ["high", 24, 32]]) // prettier-ignore
      : ["data", 127, 256];
    return placeOf(`${region}, i32.and(${this.value(depth - 1)}, k(${mask}))`, this.pick(WIDTHS), offset);
  }

  #load({ at, options, width }: Place): string {
    const [type, bits] = width.split(".");
    const loaded = `${type}.load${bits && bits + this.pick(["_u", "_s"])}(${at}${options})`;
    if (type === "i64") return `fromLong(${loaded})`;
    return type === "i32" ? loaded : `i32.trunc_sat_${type}_s(${loaded})`;
  }

  /** A floating-point value comes from an integer, so no NaN reaches memory. */
  #store(place: Place, value: string): string {
    const { at, options, width } = place;
    if (this.#readsRom && /^(heap|rom|memory, maybe)/.test(at)) return this.#accumulate(place);
    const [type, bits] = width.split(".");
    const converted = type === "i32" ? value : type === "i64" ? `toLong(${value})` : `${type}.convert_i32_s(${value})`;
    return `${type}.store${bits}(${at}, ${converted}${options});`;
  }

  #accumulate(place: Place): string {
    return `v${this.below(3)}.set(i32.add(v${this.below(3)}.get(), ${this.#load(place)}));`;
  }

  #constant(): number {
    return this.pick(CONSTANTS);
  }

  /** One that no loop changes. */
  #invariant(depth: number): string {
    const inner = (): string => this.#invariant(depth - 1);
    const forms = [
      () => this.pick(["a", "b", "ok"]),
      () => `k(${this.#constant()})`,
      () => `i32.load8_u(table, k(${64 + this.below(4)}))`,
      () => `i32.${this.pick(BINARY)}(${inner()}, ${inner()})`,
      () => `i32.${this.pick(COMPARISONS)}(${inner()}, ${inner()})`,
      () => `i32.${this.pick(DIVISIONS)}(${inner()}, ${this.pick(["a", "k(3)", inner()])})`,
      () => `f.call(mix, ${this.oneIn(2) ? "f.global.get(g1)" : inner()})`,
    ];
    return forms[this.below(depth > 0 ? forms.length : 3)]();
  }

  #wide(depth: number): string {
    const forms = [
      () => `i64.const(${BigInt(this.#constant()) << BigInt(32 * this.below(2))}n)`,
      () => `i64.extend_i32_${this.pick(["s", "u"])}(${this.value(depth - 1)})`,
      () => `f.global.get(long)`,
      () =>
        `i64.${this.pick([...BINARY, ...BINARY, ...DIVISIONS])}(${this.#wide(depth - 1)}, ${this.#wide(depth - 1)})`,
      () => `i64.${this.pick([...UNARY.slice(1), "extend32_s"])}(${this.#wide(depth - 1)})`,
    ];
    return forms[this.below(depth > 0 ? forms.length : 3)]();
  }

  #float(type: string, depth: number): string {
    const inner = (): string => this.#float(type, depth - 1);
    const forms = [
      () => `${type}.const(${this.pick(["1", "0", "-0", "0.1", "-2.5", "1e30", "Infinity", "NaN"])})`,
      () => `${type}.convert_i32_s(${this.value(depth - 1)})`,
      () => `${type}.${this.pick(["add", "sub", "mul", "div"])}(${inner()}, ${inner()})`,
      () => `${type}.${this.pick(["neg", "abs", "sqrt"])}(${inner()})`,
    ];
    return forms[this.below(depth > 0 ? forms.length : 2)]();
  }

  value(depth: number): string {
    const inner = (): string => this.value(depth - 1);
    const variable = (): string => `v${this.below(3)}.get()`;
    const load = (): string => {
      const place = depth > 0 ? this.#place(depth) : this.pick(this.#favourites);
      return place.guard ? variable() : this.#load(place);
    };
    const rare = [
      () => `i32.${this.pick(UNARY)}(${inner()})`,
      () => `i32.${this.pick(COMPARISONS)}(${inner()}, ${inner()})`,
      () => `f.select(${inner()}, ${inner()}, ${inner()})`,
      () => `i32.${this.pick(DIVISIONS)}(${inner()}, ${this.#disturbs() ? inner() : `k(${this.#constant() || 5})`})`,
      () => `fromLong(${this.#wide(depth)})`,
      () => `i64.${this.pick(COMPARISONS)}(${this.#wide(depth - 1)}, ${this.#wide(depth - 1)})`,
      () =>
        `f.call(${this.pick(["mix", "peek"])}, ${this.pick([inner, () => "a", () => `f.global.get(g${this.below(3)})`, () => "k(1)"])()})`,
      (type = this.pick(["f64", "f32"])) =>
        `i32.trunc${this.oneIn(8) ? "" : "_sat"}_${type}_s(${this.#float(type, depth)})`,
      (type = this.pick(["f64", "f32"])) =>
        `${type}.${this.pick(["eq", "ne", "lt", "le", "gt", "ge"])}(${this.#float(type, 1)}, ${this.#float(type, 1)})`,
    ];
    const forms = [
      variable,
      load,
      () => this.#invariant(depth),
      () => `k(${this.#constant()})`,
      () => (this.oneIn(2) ? `f.global.get(g${this.below(3)})` : load()),
      () => `i32.${this.pick(BINARY)}(${inner()}, ${inner()})`,
      () => `i32.${this.pick(BINARY)}(${inner()}, k(${this.#constant()}))`,
      () => this.pick(rare)(),
    ];
    return forms[this.below(depth > 0 ? forms.length : 5)]();
  }

  #condition(): string {
    return this.pick([
      () => `i32.and(v${this.below(3)}.get(), k(1))`,
      () => `i32.eqz(i32.and(${this.value(1)}, k(3)))`,
      () => this.#invariant(1),
      () => `i32.${this.pick(COMPARISONS)}(${this.value(1)}, ${this.value(1)})`,
    ])();
  }

  #access(): string {
    const place = this.#place(2);
    const code = this.pick([
      () => this.#store(place, `i32.add(${this.#load(place)}, ${this.value(1)})`),
      () => this.#store(place, this.value(2)),
      () => this.#store(place, this.pick([this.#condition(), "k(200)", `i32.shr_u(${this.value(0)}, k(24))`])),
      () => [this.#store(place, this.value(0)), this.#statement(0), this.#store(place, this.value(1))].join("\n"),
      () => this.#accumulate(place),
      () => this.#accumulate(place),
    ])();
    return place.guard ? place.guard(code) : code;
  }

  /** Accesses to the twins of some favourites. Those that may trap come under a condition half of the time. */
  #twins(): string {
    const accesses = this.#favourites.map(({ twin }) => {
      if (!twin || this.oneIn(2)) return "";
      const isSafe = twin.at.startsWith("state");
      const code = isSafe && this.oneIn(2) ? this.#store(twin, this.value(0)) : this.#accumulate(twin);
      return isSafe || this.oneIn(2) ? code : `f.if(${this.#condition()}, () => { ${code} });`;
    });
    return accesses.join("");
  }

  #effect(): string {
    return this.pick([
      () => `f.call(${this.pick(["anything", "vague"])}, ${this.value(1)});`,
      () => `f.call(watch, ${this.value(1)});`,
      () => `f.call(poke, ${this.value(1)});`,
      () => `f.call(risky, ${this.value(1)});`,
      () => `v0.set(i32.atomic.rmw.add(state, k(${8 * this.below(4)}), ${this.value(0)}));`,
      () => `f.memory.fill(state, k(${this.below(32)}), ${this.value(0)}, k(${this.below(12)}));`,
      () => `f.memory.copy(data, k(256), state, k(${this.below(32)}), k(${this.below(12)}));`,
      () => `f.v128.store8_lane(state, k(${8 * this.below(4)}), f.v128.load(data, k(256)), ${this.below(16)});`,
    ])();
  }

  #leave(): string {
    const loops = this.#loops;
    const ways = loops.length ? [`f.break(${this.pick(loops)})`, `f.continue(${this.pick(loops)})`, "f.break()"] : [];
    return `f.if(${this.#condition()}, () => { ${this.pick([...ways, ...ways, "finish()", "f.unreachable()"])}; });`;
  }

  /** Its counter goes up before the body, so `continue` cannot make it endless. */
  #loop(depth: number): string {
    const [counter, loop] = [`i${this.#names}`, `loop${this.#names++}`];
    const limit = this.pick(["n", `k(${3 - this.below(4) || 5})`, "i32.and(i32.load8_u(table, k(64)), k(3))", "n"]);
    const test = `i32.lt_u(${counter}.get(), ${limit})`;
    const step = `${counter}.set(i32.add(${counter}.get(), k(1))); v2.set(i32.add(v2.get(), ${counter}.get()));`;
    const start = `const ${counter} = f.variable(k(0));`;
    this.#loops.push(loop);
    const body = this.statements(depth - 1);
    this.#loops.pop();
    if (!this.oneIn(3)) return `${start}\nf.while(() => ${test}, (${loop}) => {\n${step}\n${body}\n});`;
    const isEndless = body.includes(`f.continue(${loop})`)
      ? `f.if(i32.gt_u(${counter}.get(), k(8)), () => f.break());\n`
      : "";
    return `${start}\nf.loop((${loop}) => {\n${isEndless}${step}\n${body}\nf.if(i32.eqz(${test}), () => f.break());\n});`;
  }

  /** A loop of a few trips that does little but compute from its counter, which may wrap, and may be read after it. */
  #countedLoop(depth: number): string {
    const [counter, loop] = [`i${this.#names}`, `loop${this.#names++}`];
    const [first, step, trips] = [this.pick([0, 0, 1, -2, 2 ** 31 - 2]), this.pick([1, 1, 3, -1]), this.below(6)];
    const i = `${counter}.get()`;
    const index = (): string =>
      `i32.${this.pick(BINARY)}(i32.${this.pick(DIVISIONS)}(${i}, k(${this.pick([3, 2, -1])})), i32.mul(${i}, k(5)))`;
    const element = (): Place => placeOf(`data, i32.and(${index()}, k(127))`, this.pick(WIDTHS), 256);
    const forms = [
      () => this.#accumulate(element()),
      () => this.#store(element(), this.value(0)),
      () => `f.if(i32.and(${index()}, k(1)), () => { ${this.#accumulate(element())} }, () => v1.set(${i}));`,
      () => `f.switch(i32.and(${i}, k(3)), [() => v0.set(${index()}), () => f.continue(${loop})]);`,
      () => `f.if(${this.#condition()}, () => v1.set(${index()})); f.if(i32.and(v1.get(), k(2)), () => v2.set(${i}));`,
      () => this.#leave(),
      () => (depth ? this.#countedLoop(depth - 1) : this.#access()),
    ];
    this.#loops.push(loop);
    const body = Array.from({ length: 1 + this.below(3) }, () => this.pick(forms)()).join("\n");
    this.#loops.pop();
    return `${this.oneIn(3) ? `v1.set(k(${this.#constant()}));` : ""}const ${counter} = f.variable(k(${first}));
f.while(() => i32.ne(${i}, k(${(first + step * trips) | 0})), (${loop}) => {
${counter}.set(i32.add(${i}, k(${step})));\n${body}\n});
v2.set(i32.xor(v2.get(), ${i}));`;
  }

  /** Blocks that jump anywhere, often into the middle of a cycle, until their fuel is spent. */
  #graph(depth: number): string {
    const name = this.#names++;
    const blocks = Array.from({ length: 2 + this.below(3) }, (_, at) => `b${name}_${at}`);
    const [end, fuel] = [`end${name}`, `fuel${name}`];
    const jump = (): string =>
      this.pick([
        () => `f.branch(${this.#condition()}, ${this.pick(blocks)}, ${this.pick([...blocks, end])});`,
        () => `f.jump(${this.pick(blocks)});`,
        () =>
          `f.jumpTable(i32.and(${this.value(1)}, k(3)), [${this.pick(blocks)}, ${this.pick(blocks)}], ${this.pick(blocks)});`,
      ])();
    const burn = `${fuel}.set(i32.sub(${fuel}.get(), k(1))); f.if(i32.eqz(${fuel}.get()), () => f.jump(${end}));`;
    return [
      `const ${fuel} = f.variable(k(7)), ${[...blocks, end].map((block) => `${block} = f.block()`).join(", ")};`,
      jump(),
      ...blocks.map((block) => `f.begin(${block});\n${burn}\n${this.statements(Math.min(depth - 1, 1))}\n${jump()}`),
      `f.begin(${end});`,
    ].join("\n");
  }

  #statement(depth: number): string {
    const inner = (): string => `() => {\n${this.statements(depth - 1)}\n}`;
    const access = (): string => this.#access();
    const forms = [
      access,
      access,
      access,
      () => `v${this.below(3)}.set(${this.value(3)});`,
      () =>
        this.oneIn(4) ? `f.global.set(long, ${this.#wide(1)});` : `f.global.set(g${this.below(3)}, ${this.value(2)});`,
      () => (this.#disturbs() ? this.#effect() : `f.if(${this.#condition()}, () => { ${this.#effect()} });`),
      () => (this.oneIn(2) ? this.#leave() : access()),
      () => `f.if(${this.#condition()}, () => { ${access()} });`,
      () => (this.oneIn(2) ? this.#countedLoop(1) : this.#loop(depth)),
      () => `f.if(${this.#condition()}, ${inner()}, ${inner()});`,
      () =>
        this.oneIn(2) ? this.#graph(depth) : `f.switch(i32.and(${this.value(1)}, k(3)), [${inner()}, ${inner()}]);`,
    ];
    return forms[this.below(depth > 0 ? forms.length : 8)]();
  }

  statements(depth: number): string {
    return Array.from({ length: 1 + this.below(5) }, () => this.#statement(depth)).join("\n");
  }

  body(): string {
    const main = this.oneIn(6) ? this.#graph(2) : this.#loop(2 + this.below(2));
    const [before, after] = [0, 1].map((depth) => (this.oneIn(2) ? this.statements(depth) : ""));
    return [before, this.#twins(), main, this.#twins(), after].join("\n");
  }
}

export interface Program {
  /** The body of a function of `module`. It exports `run0`, `run1` and so on. */
  readonly source: string;
  readonly isShared: boolean;
  /** Whether the two imported globals are to be the same one. */
  readonly globalsAreOne: boolean;
  readonly count: number;
}

/** A module with a function for each list of `functions`. */
export function programOf(declarations: readonly number[], functions: readonly (readonly number[])[]): Program {
  let next = 0;
  const oneIn = (count: number): boolean => (declarations[next++] ?? 0) % count === count - 1;
  const isShared = oneIn(5);
  const promise = (): string => `inBounds: ${!oneIn(4)}`;
  const source = `
const memory = module.importMemory("env", "memory", { initial: 1, maximum: 2, shared: ${isShared} });
const state = memory.region("state", { ${promise()} }), low = state.region("low"), high = state.region("high");
const table = memory.region("table", { readOnly: ${oneIn(2)}, ${promise()} });
const data = memory.region("data", { ${promise()} }), heap = memory.region("heap");
const rom = heap.region("rom", { readOnly: true });
const left = memory.region("left", { ${promise()} }), right = memory.region("right", { ${promise()} });
const g0 = module.importGlobal("env", "g0", "i32"), g1 = module.importGlobal("env", "g1", "i32");
const g2 = module.global("i32"), long = module.global("i64");
module.export("g2", g2); module.export("long", long);
const callee = (name, results, effects) => module.importFunction("env", name, ["i32"], results, { effects });
const anything = callee("anything", []), mix = callee("mix", ["i32"], "none");
const peek = callee("peek", ["i32"], { reads: [low], pure: true });
const watch = callee("watch", [], { reads: [high, g2], writes: [], alwaysReturns: true });
const poke = callee("poke", [], { reads: [], writes: [low, g2], alwaysReturns: true });
const risky = callee("risky", [], { reads: [], writes: [data] });
const vague = callee("vague", [], { alwaysReturns: true });
const enlarge = callee("enlarge", [], { reads: [], writes: [memory], alwaysReturns: true });
${functions.map(functionOf).join("\n")}`;
  return { source, isShared, globalsAreOne: oneIn(2), count: functions.length };
}

/** What is true of any program's bytes. `staysInBounds` tells that no run of this one goes out of bounds. */
export function declarationsOf(staysInBounds: boolean): Declarations {
  const env = {
    mix: "none",
    peek: { reads: ["memory"], pure: true },
    watch: { reads: ["memory", "g2"], writes: [], alwaysReturns: true },
    poke: { reads: [], writes: ["memory", "g2"], alwaysReturns: true },
    risky: { reads: [], writes: ["env.memory"] },
    enlarge: { reads: [], writes: ["memory"], alwaysReturns: true },
    vague: { alwaysReturns: true },
  } as const;
  return { imports: { env }, cells: [{ start: 512, end: 544 }], inBounds: staysInBounds };
}

function functionOf(choices: readonly number[], index: number): string {
  return `module.exportFunction("run${index}", Array(9).fill("i32"), ["i32"], (f, n, a, b, s, h, ok, maybe, minus, size) => {
const { i32, i64, f32, f64 } = f, k = i32.const;
const toLong = (x) => i64.mul(i64.extend_i32_s(x), i64.const(0x100000003n));
const fromLong = (x) => i32.xor(i32.wrap_i64(x), i32.wrap_i64(i64.shr_u(x, i64.const(32))));
const v0 = f.variable(a), v1 = f.variable(b), v2 = f.variable(k(0));
const finish = () => f.return(i32.add(i32.mul(v0.get(), k(31)), i32.xor(v1.get(), v2.get())));
${new Writer(choices).body()}
finish();
});`;
}
