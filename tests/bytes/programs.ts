// Random modules that cover Wasm 3.0, as trees of the text format. They are full of small helpers, of which some are
// pure, some only read and some do anything, so that inlining and inferred effects have work. Every loop and every
// recursion is bounded. Few addresses, globals and objects are in play, so that accesses often meet.
import { Random } from "../differential/random.js";

export type Tree = string | number | Tree[];

export interface Dialect {
  /** Several memories, one of them 64-bit, and typed function references. */
  readonly isModern: boolean;
  readonly hasObjects: boolean;
  readonly exceptions: "none" | "legacy" | "table";
}

export interface Func {
  readonly name: string;
  readonly params: readonly string[];
  readonly results: readonly string[];
  readonly kind: Kind;
  /** Types by name, with the parameters first. */
  readonly locals: Map<string, string>;
  body: Tree[];
}

export interface Program {
  readonly dialect: Dialect;
  readonly functions: readonly Func[];
  /** The functions in the table, which have the type `$unary`. */
  readonly elements: readonly Func[];
}

/** What a function may do. Each kind includes those before it. */
const enum Kind {
  Computes,
  Reads,
  Writes,
  Anything,
}

export const TAGS: Record<string, string[]> = { $first: ["i32"], $twin: ["i32"], $pair: ["i32", "i64"], $bare: [] };
export const GLOBALS = ["$one", "$other", "$shown", "$hidden"];
export const ENTRIES = 3;

const [BASE, SURE_BASE, SUB, SURE_SUB] = ["(ref null $base)", "(ref $base)", "(ref null $sub)", "(ref $sub)"];
const [ARRAY, UNARY, SURE_UNARY] = ["(ref null $array)", "(ref null $unary)", "(ref $unary)"];
const LOWER: Record<string, string[]> = {
  [BASE]: [SURE_BASE, SUB, SURE_SUB],
  [SURE_BASE]: [SURE_SUB],
  [SUB]: [SURE_SUB],
  [UNARY]: [SURE_UNARY],
  anyref: [BASE, SURE_BASE, SUB, ARRAY],
};
const OPERATORS = ["add", "add", "sub", "xor", "mul", "and", "or", "shl", "shr_u"];

const i32 = (value: number): Tree => ["i32.const", value];

class Writer {
  readonly #random: Random;
  readonly #types: string[];
  readonly functions: Func[] = [];
  readonly elements: Func[] = [];
  #func!: Func;
  /** The blocks without results that enclose the code at hand. */
  #exits: string[] = [];
  #names = 0;
  #loopDepth = 0;

  constructor(
    seed: number,
    readonly dialect: Dialect,
  ) {
    this.#random = new Random(seed);
    const references = dialect.hasObjects ? [BASE, SURE_BASE, SUB, SURE_SUB, ARRAY, "anyref"] : [];
    this.#types = ["i32", "i32", "i32", "i64", ...references, ...(dialect.isModern ? [UNARY, SURE_UNARY] : [])];
    const random = this.#random;
    const someTypes = (most: number) => this.#times(random.below(most + 1), () => random.pick(this.#types));
    this.elements.push(this.#declare(["i32"], ["i32"], Kind.Computes));
    for (let left = 2 + random.below(6); left; left--) {
      const isUnary = random.chance(30);
      const results = isUnary || random.chance(50) ? ["i32"] : someTypes(2);
      const func = this.#declare(isUnary ? ["i32"] : someTypes(3), results, random.below(4));
      if (isUnary) this.elements.push(func);
    }
    this.#times(ENTRIES, () => this.#declare(["i32", "i32"], ["i32"], Kind.Anything));
    this.functions.forEach((func, at) => this.#define(func, at >= this.functions.length - ENTRIES));
  }

  #times<Item>(count: number, make: () => Item): Item[] {
    return Array.from({ length: count }, make);
  }

  /** Makes one of the choices that are open. */
  #oneOf<Item>(...choices: (false | (() => Item))[]): Item {
    return this.#random.pick(choices.filter((choice) => choice !== false))();
  }

  #may(kind: Kind): boolean {
    return this.#func.kind >= kind;
  }

  #declare(params: string[], results: string[], kind: Kind): Func {
    const locals = new Map(params.map((type, at) => [`$p${at}`, type]));
    this.functions.push({ name: `$f${this.functions.length}`, params, results, kind, locals, body: [] });
    return this.functions.at(-1)!;
  }

  #define(func: Func, isEntry: boolean): void {
    this.#func = func;
    const types = ["i32", ...this.#times(isEntry ? 5 : this.#random.below(2), () => this.#random.pick(this.#types))];
    const starts = types.flatMap((type): Tree[] => {
      const value = this.#value(type, 1);
      const name = this.#local("$v", type);
      return type === "i32" && this.#random.chance(50) ? [] : [["local.set", name, value]];
    });
    const statements = this.#statements(isEntry ? 6 : 2, isEntry ? 3 : this.#random.below(3));
    const sum = this.#named("i32").reduce<Tree>((sum, name) => ["i32.add", sum, ["local.get", name]], i32(0));
    const shown = isEntry && this.dialect.hasObjects ? this.#named(BASE).map((name) => this.#show(name)) : [];
    func.body = [...starts, ...statements, ...shown, isEntry ? ["return", sum] : this.#leave()];
  }

  #show(name: string): Tree {
    return ["call", "$show", ["local.get", name]];
  }

  #local(prefix: string, type: string): string {
    const name = `${prefix}${this.#names++}`;
    this.#func.locals.set(name, type);
    return name;
  }

  /** The parameters and variables that serve as the type. The others are counters and the like. */
  #named(type: string, isExact = false): string[] {
    return [...this.#func.locals]
      .filter(([name, own]) => /^\$[pv]/.test(name) && (own === type || (!isExact && LOWER[type]?.includes(own))))
      .map(([name]) => name);
  }

  #values(types: readonly string[], depth: number): Tree[] {
    return types.map((type) => this.#value(type, depth));
  }

  #callees(results?: readonly string[]): Func[] {
    return this.functions
      .slice(0, this.functions.indexOf(this.#func))
      .filter((func) => this.#may(func.kind) && (!results || String(func.results) === String(results)));
  }

  #call(op: string, callees: readonly Func[], depth: number): Tree {
    const { name, params } = this.#random.pick(callees);
    return [op, name, ...this.#values(params, depth)];
  }

  /** Only the entries call through the table and references, so those make no cycle. */
  get #mayCallAnything(): boolean {
    return this.functions.indexOf(this.#func) >= this.functions.length - ENTRIES;
  }

  #indirectCall(prefix: string, depth: number): Tree {
    const argument = this.#value("i32", depth);
    if (this.dialect.isModern && this.#random.chance(50))
      return [`${prefix}call_ref`, "$unary", argument, this.#value(UNARY, depth)];
    return [`${prefix}call_indirect`, ["type", "$unary"], argument, this.#slot(depth)];
  }

  #slot(depth: number): Tree {
    return ["i32.rem_u", this.#value("i32", depth), i32(this.elements.length)];
  }

  #leave(): Tree {
    const { results } = this.#func;
    const callees = this.#callees(results);
    if (callees.length && this.#random.chance(20)) return this.#call("return_call", callees, 1);
    if (this.#mayCallAnything && this.#random.chance(20)) return this.#indirectCall("return_", 1);
    return ["return", ...this.#values(results, 2)];
  }

  #memory(): string {
    return this.dialect.isModern ? this.#random.pick(["$near", "$near", "$same", "$own", "$wide"]) : "$near";
  }

  #address(memory: string, depth: number): Tree {
    const random = this.#random;
    const address = this.#oneOf<Tree>(
      () => i32(random.chance(2) ? 65536 - random.below(9) : 4 * random.below(4)),
      () => i32(4 * random.below(4)),
      random.chance(15) && (() => ["i32.mul", ["i32.and", this.#value("i32", depth), i32(7)], i32(10_000)]),
      () => ["i32.and", this.#value("i32", depth), i32(random.chance(4) ? 0x1000c : 12)],
    );
    if (memory !== "$wide") return address;
    const wide = ["i64.extend_i32_u", address];
    return random.chance(3) ? ["i64.add", wide, ["i64.const", 2 ** 32]] : wide;
  }

  #access(op: string, depth: number, ...stored: string[]): Tree {
    const memory = this.#memory();
    const offset = memory === "$wide" && this.#random.chance(3) ? 2 ** 32 : this.#random.pick([0, 0, 0, 4, 8]);
    return [op, memory, `offset=${offset}`, this.#address(memory, depth), ...this.#values(stored, depth)];
  }

  #value(type: string, depth: number): Tree {
    const random = this.#random;
    const named = this.#named(type);
    if (named.length && (depth <= 0 || random.chance(type.includes("ref") ? 50 : 20)) && random.chance(85))
      return ["local.get", random.pick(named)];
    const callees = this.#callees([type]);
    const inner = (): Tree => this.#value(type, depth - 1);
    if (depth > 0 && callees.length && random.chance(20)) return this.#call("call", callees, depth - 1);
    if (depth > 0 && random.chance(12)) {
      const test = this.#condition(depth - 1);
      return this.#oneOf<Tree>(
        () => ["select", ["result", type], inner(), inner(), test],
        () => ["if", ["result", type], test, ["then", inner()], ["else", inner()]],
      );
    }
    if (type === "i32") return depth > 0 ? this.#integer(depth - 1) : i32(random.below(7) - 1);
    if (type !== "i64") return this.#reference(type, depth - 1);
    return this.#oneOf<Tree>(
      () => ["i64.extend_i32_s", this.#value("i32", depth - 1)],
      depth > 0 && (() => [`i64.${random.pick(OPERATORS)}`, inner(), inner()]),
      depth > 0 && this.#may(Kind.Reads) && (() => this.#access("i64.load", depth - 1)),
    );
  }

  #condition(depth: number): Tree {
    const value = this.#value("i32", depth);
    return this.#random.chance(50) ? ["i32.and", value, i32(1)] : ["i32.lt_u", value, this.#value("i32", 0)];
  }

  #rarely(): Tree {
    return ["i32.eq", ["i32.and", this.#value("i32", 1), i32(15)], i32(this.#random.below(16))];
  }

  #integer(depth: number): Tree {
    const random = this.#random;
    const reads = this.#may(Kind.Reads);
    const any = (): Tree => this.#value("i32", depth);
    return this.#oneOf<Tree>(
      () => [`i32.${random.pick(OPERATORS)}`, any(), any()],
      () => [`i32.${random.pick(OPERATORS)}`, any(), any()],
      random.chance(20) && (() => ["i32.wrap_i64", this.#value("i64", depth)]),
      random.chance(20) && (() => ["global.get", random.pick(["$fixed", "$unwritten"])]),
      random.chance(5) && (() => ["i32.div_u", any(), any()]),
      reads && (() => this.#access(random.pick(["i32.load", "i32.load", "i32.load8_s"]), depth)),
      reads && (() => ["global.get", random.pick(GLOBALS)]),
      reads && random.chance(20) && (() => ["memory.size", this.dialect.isModern ? "$same" : "$near"]),
      this.#mayCallAnything && random.chance(30) && (() => this.#indirectCall("", depth)),
      this.dialect.isModern && random.chance(20) && (() => ["ref.is_null", this.#value(UNARY, depth)]),
      this.dialect.hasObjects && (() => this.#inspection(depth)),
      this.dialect.hasObjects && (() => this.#inspection(depth)),
    );
  }

  #inspection(depth: number): Tree {
    const random = this.#random;
    const reads = this.#may(Kind.Reads);
    const of = (type: string): Tree => this.#value(type, depth);
    return this.#oneOf<Tree>(
      () => ["ref.test", random.pick([SUB, SURE_SUB, SURE_BASE, ARRAY, "(ref i31)"]), of("anyref")],
      () => [random.pick(["ref.is_null", "ref.is_null", "array.len"]), of(ARRAY)],
      () => ["ref.eq", of(BASE), of(BASE)],
      () => ["ref.is_null", of(BASE)],
      reads && (() => ["struct.get", "$base", random.pick(["$count", "$count", "$fixed"]), of(BASE)]),
      reads && (() => ["struct.get", "$sub", random.pick(["$count", "$extra"]), of(SUB)]),
      reads && (() => [random.pick(["struct.get_s", "struct.get_u"]), "$base", "$byte", of(BASE)]),
      reads && (() => ["struct.get", "$box", 0, ["global.get", "$box"]]),
      reads && (() => ["array.get", "$array", of(ARRAY), this.#element(depth)]),
    );
  }

  #element(depth: number): Tree {
    return ["i32.and", this.#value("i32", depth), i32(this.#random.chance(10) ? 3 : 1)];
  }

  #reference(type: string, depth: number): Tree {
    const random = this.#random;
    const of = (wanted: string): Tree => this.#value(wanted, depth);
    const nullable = /null (\$\w+)/.exec(type)?.[1];
    if (nullable && random.chance(8)) return ["ref.null", nullable];
    const [isDeep, reads] = [depth >= 0, this.#may(Kind.Reads)];
    const fields = (): Tree[] => [of("i32"), of("i32"), isDeep ? of(BASE) : ["ref.null", "$base"], of("i32")];
    if (type === SURE_UNARY || type === UNARY)
      return isDeep && random.chance(30)
        ? ["ref.as_non_null", of(UNARY)]
        : ["ref.func", random.pick(this.elements).name];
    if (type === ARRAY) {
      return this.#oneOf<Tree>(
        () => ["array.new", "$array", of("i32"), i32(2 + random.below(3))],
        () => ["array.new_fixed", "$array", 2, of("i32"), of("i32")],
        reads && (() => ["global.get", "$list"]),
      );
    }
    if (type === "anyref") {
      return this.#oneOf<Tree>(
        () => of(random.pick(LOWER.anyref)),
        () => of(random.pick(LOWER.anyref)),
        () => ["ref.i31", of("i32")],
        isDeep && (() => ["any.convert_extern", ["extern.convert_any", of("anyref")]]),
      );
    }
    const isSub = type.includes("$sub");
    return this.#oneOf<Tree>(
      () => ["struct.new", "$sub", ...fields(), of("i32"), ["global.get", "$origin"]],
      !isSub && (() => ["struct.new", "$base", ...fields()]),
      !isSub && isDeep && (() => ["ref.as_non_null", of(BASE)]),
      isDeep && random.chance(30) && (() => ["ref.cast", type, of(BASE)]),
      reads && (() => ["global.get", isSub ? "$leaf" : random.pick(["$leaf", "$root"])]),
      reads && isDeep && !isSub && (() => ["struct.get", "$sub", "$owner", of(SUB)]),
      reads && isDeep && type === BASE && (() => ["struct.get", "$base", "$next", of(BASE)]),
    );
  }

  #statements(most: number, depth: number): Tree[] {
    return this.#times(this.#random.below(most + 1), () => this.#statement(depth));
  }

  #statement(depth: number): Tree {
    const random = this.#random;
    const { exceptions, hasObjects } = this.dialect;
    const [writes, anything] = [this.#may(Kind.Writes), this.#may(Kind.Anything)];
    if (depth > 0 && random.chance(45)) {
      const arm = (): Tree[] => this.#statements(3, depth - 1);
      return this.#oneOf<Tree>(
        () => ["if", this.#condition(1), ["then", ...arm()], ["else", ...(random.chance(50) ? arm() : [])]],
        (anything || random.chance(30)) && this.#loopDepth < 2 && (() => this.#loop(depth - 1)),
        random.chance(40) && (() => this.#block(arm)),
        hasObjects && random.chance(40) && (() => this.#narrowing(arm)),
        anything && exceptions !== "none" && (() => this.#try(depth - 1)),
      );
    }
    return this.#oneOf<Tree>(
      () => this.#assignment(),
      () => this.#assignment(),
      this.#callees().length > 0 && (() => this.#callStatement(random.pick(this.#callees()))),
      this.#exits.length > 0 && (() => ["br_if", random.pick(this.#exits), this.#condition(1)]),
      random.chance(40) && (() => ["if", this.#rarely(), ["then", this.#ending()]]),
      writes && (() => this.#write()),
      writes && (() => this.#write()),
      writes && this.#callees().length > 0 && (() => this.#callsBetweenWrites()),
      writes && hasObjects && (() => this.#writeObject()),
      anything && (() => this.#effect()),
    );
  }

  /** Takes a value of the type from the stack. */
  #taker(type: string): Tree {
    const names = [type, ...Object.keys(LOWER).filter((above) => LOWER[above].includes(type))].flatMap((own) =>
      this.#named(own, true),
    );
    return names.length ? ["local.set", this.#random.pick(names)] : ["drop"];
  }

  #takers(types: readonly string[]): Tree[] {
    return types.map((type) => this.#taker(type)).reverse();
  }

  #assignment(): Tree {
    const type = this.#random.pick(this.#types.filter((type) => this.#named(type, true).length));
    return ["local.set", this.#random.pick(this.#named(type, true)), this.#value(type, 2)];
  }

  #callStatement(callee: Func): Tree {
    return ["block", this.#call("call", [callee], 1), ...this.#takers(callee.results)];
  }

  /** A wrong idea of the callee would drop a store, merge the calls, or keep a value across one. */
  #callsBetweenWrites(): Tree {
    const random = this.#random;
    const callee = random.pick(this.#callees());
    const place = random.chance(50) ? [random.pick(GLOBALS)] : ["$near", "offset=0", i32(4 * random.below(4))];
    const [get, set] = place.length === 1 ? ["global.get", "global.set"] : ["i32.load", "i32.store"];
    const bump = (): Tree => [set, ...place, ["i32.add", [get, ...place], i32(1 + random.below(3))]];
    const call = this.#callStatement(callee);
    return ["block", bump(), call, bump(), call, bump()];
  }

  #ending(): Tree {
    const exits = this.#exits;
    const targets = (): string[] => this.#times(3, () => this.#random.pick(exits));
    return this.#oneOf<Tree>(
      () => this.#leave(),
      this.#random.chance(20) && (() => ["unreachable"]),
      exits.length > 0 && (() => ["br_table", ...targets(), this.#value("i32", 1)]),
      this.#may(Kind.Reads) && this.dialect.exceptions !== "none" && (() => this.#throw()),
    );
  }

  #throw(): Tree {
    const [tag, types] = this.#random.pick(this.#tags);
    return ["throw", tag, ...this.#values(types, 1)];
  }

  get #tags(): [string, string[]][] {
    return Object.entries({ ...TAGS, ...(this.dialect.hasObjects && { $object: [SURE_BASE] }) });
  }

  #write(): Tree {
    const random = this.#random;
    const global = random.pick(GLOBALS);
    const [to, other] = [this.#memory(), this.#memory()];
    // binaryen cannot read a copy between memories of two widths.
    const from = to === "$wide" || other === "$wide" ? to : other;
    const length: Tree = [to === "$wide" ? "i64.const" : "i32.const", random.below(9)];
    return this.#oneOf<Tree>(
      () => this.#access(random.pick(["i32.store", "i32.store", "i32.store8"]), 1, "i32"),
      () => this.#access("i32.store", 1, "i32"),
      () => ["global.set", global, ["i32.add", ["global.get", global], this.#value("i32", 1)]],
      random.chance(40) && (() => ["drop", this.#access("i32.atomic.rmw.add", 0, "i32")]),
      random.chance(30) && (() => this.#access("i64.store", 1, "i64")),
      random.chance(20) && (() => ["memory.copy", to, from, this.#address(to, 0), this.#address(from, 0), length]),
      random.chance(10) && (() => ["memory.fill", to, this.#address(to, 0), this.#value("i32", 0), length]),
    );
  }

  #writeObject(): Tree {
    const random = this.#random;
    const of = (type: string): Tree => this.#value(type, 1);
    return this.#oneOf<Tree>(
      () => ["struct.set", "$base", random.pick(["$count", "$count", "$byte"]), of(BASE), of("i32")],
      () => ["struct.set", "$sub", random.pick(["$count", "$extra"]), of(SUB), of("i32")],
      () => ["struct.set", "$base", "$next", of(BASE), of(BASE)],
      () => ["struct.set", "$sub", "$owner", of(SUB), of(SURE_BASE)],
      () => ["struct.set", "$box", 0, ["global.get", "$box"], of("i32")],
      () => ["array.set", "$array", of(ARRAY), this.#element(0), of("i32")],
      () => ["global.set", "$root", of(SURE_BASE)],
      random.chance(30) && (() => ["global.set", "$list", of(ARRAY)]),
      random.chance(30) && (() => ["array.fill", "$array", of(ARRAY), i32(0), of("i32"), i32(2)]),
      random.chance(30) && (() => ["array.copy", "$array", "$array", of(ARRAY), i32(0), of(ARRAY), i32(1), i32(1)]),
    );
  }

  #effect(): Tree {
    const random = this.#random;
    const fuel: Tree = ["global.get", "$fuel"];
    const burn: Tree = ["global.set", "$fuel", ["i32.sub", fuel, i32(1)]];
    return this.#oneOf<Tree>(
      () => ["call", "$host", this.#value("i32", 1)],
      () => ["call", "$host", this.#value("i32", 1)],
      () => ["if", fuel, ["then", burn, this.#callStatement(random.pick(this.functions))]],
      this.dialect.exceptions !== "none" && (() => ["if", this.#condition(1), ["then", this.#throw()]]),
      random.chance(15) && (() => ["drop", ["memory.grow", "$near", i32(1)]]),
      random.chance(15) &&
        (() => ["table.set", "$table", this.#slot(0), ["ref.func", random.pick(this.elements).name]]),
    );
  }

  #block(contents: () => Tree[]): Tree {
    const label = `$exit${this.#names++}`;
    this.#exits.push(label);
    const statements = contents();
    this.#exits.pop();
    return ["block", label, ...statements];
  }

  #loop(depth: number): Tree {
    const [left, again] = [this.#local("$left", "i32"), `$again${this.#names++}`];
    const rounds = this.#random.chance(30) ? i32(3) : ["i32.and", this.#value("i32", 0), i32(3)];
    const step: Tree = ["local.tee", left, ["i32.sub", ["local.get", left], i32(1)]];
    this.#loopDepth++;
    const loop = this.#block(() => [
      ["local.set", left, rounds],
      ["br_if", this.#exits.at(-1)!, ["i32.eqz", ["local.get", left]]],
      ["loop", again, this.#statement(0), ...this.#statements(4, depth), ["br_if", again, step]],
    ]);
    this.#loopDepth--;
    return loop;
  }

  /** A branch on a null or a cast, with the reference going to a variable on either way. */
  #narrowing(arm: () => Tree[]): Tree {
    const label = `$found${this.#names++}`;
    const wanted = this.#random.pick([SUB, SURE_SUB]);
    const rest = wanted === SUB ? SURE_BASE : BASE;
    return this.#block(() => {
      const [done, value] = [this.#exits.at(-1)!, this.#value(BASE, 1)];
      const [type, ...test] = this.#random.pick<[string, ...Tree[]]>([
        [wanted, ["br_on_cast", label, BASE, wanted, value], this.#taker(rest)],
        [rest, ["br_on_cast_fail", label, BASE, wanted, value], this.#taker(wanted)],
        [SURE_BASE, ["br_on_non_null", label, value]],
        [SURE_BASE, ["br", label, ["br_on_null", done, value]]],
      ]);
      return [["block", label, ["result", type], ...test, ...arm(), ["br", done]], this.#taker(type), ...arm()];
    });
  }

  #try(depth: number): Tree {
    const random = this.#random;
    const guarded = (): Tree[] => [this.#statement(0), this.#effect(), ...this.#statements(3, depth)];
    const clauses = this.#times(random.below(3), () => random.pick(this.#tags));
    if (!clauses.length || random.chance(40)) clauses.push(["", []]);
    const handle = (types: string[]): Tree[] => [...this.#takers(types), ...this.#statements(2, depth)];
    if (this.dialect.exceptions === "legacy") {
      if (random.chance(20)) return ["try", ["do", ...guarded()], ["delegate", random.pick([0, ...this.#exits])]];
      const arms = clauses.map(([tag, types]) => [...(tag ? ["catch", tag] : ["catch_all"]), ...handle(types)]);
      return ["try", ["do", ...guarded()], ...arms];
    }
    return this.#block(() => {
      const leave = ["br", this.#exits.at(-1)!];
      const labels = clauses.map(() => `$caught${this.#names++}`);
      const kept = clauses.map(() => (random.chance(30) ? this.#local("$exception", "exnref") : undefined));
      const heading = clauses.map(([tag], at) =>
        [`${tag ? "catch" : "catch_all"}${kept[at] ? "_ref" : ""}`, tag, labels[at]].filter(Boolean),
      );
      return clauses.reduce<Tree[]>(
        (inner, [, types], at) => {
          const name = kept[at];
          const block = ["block", labels[at], ["result", ...types, ...(name ? ["exnref"] : [])], ...inner, leave];
          if (!name) return [block, ...handle(types)];
          const again = ["if", this.#condition(0), ["then", ["throw_ref", ["local.get", name]]]];
          return [block, ["local.set", name], ...handle(types), again];
        },
        [["try_table", ...heading, ...guarded()]],
      );
    });
  }
}

export function programOf(seed: number, dialect: Dialect): Program {
  const { functions, elements } = new Writer(seed, dialect);
  return { dialect, functions, elements };
}
