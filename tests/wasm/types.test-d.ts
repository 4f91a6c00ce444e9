// Checked by tsc and never run: each marked line must fail to compile, and the others must not.
import { createEngine as createFullEngine } from "windlass";
import { createEngine, optimize, type Value, type ValueType, type WasmModule } from "windlass/wasm";

export function typed(module: WasmModule) {
  const memory = module.memory();
  const pair = module.importFunction("env", "pair", ["f64"], ["i32", "i64"]);
  const count = module.global("i64");
  module.exportFunction("run", ["i32", "f64"], ["i64"], (f, n, x) => {
    const { add, atomic } = f.i32;
    const [small, large]: [Value<"i32">, Value<"i64">] = f.call(pair, x);
    const lane: Value<"f32"> = f.f32x4.extract_lane(
      f.v128.load32_lane(memory, n, f.i8x16.splat(n), 1, { offset: 4 }),
      3,
    );
    f.f32.store(memory, atomic.rmw8.cmpxchg_u(memory, n, small, f.f64.lt(x, x)), lane);
    // @ts-expect-error an f64 where an i32 belongs
    add(n, x);
    // @ts-expect-error a number where a value belongs
    add(n, 1);
    // @ts-expect-error no such operation
    f.i32.sqrt(n);
    // @ts-expect-error a store without its value
    f.i32.store(memory, n);
    // @ts-expect-error a wrong argument
    f.call(pair, n);
    // @ts-expect-error a missing argument
    f.call(pair);
    // @ts-expect-error a wrong type for the variable
    f.variable(n).set(x);
    // @ts-expect-error a wrong type for the global
    f.global.set(count, n);
    // @ts-expect-error two types to select from
    f.select(n, x, n);
    // @ts-expect-error a condition that is no i32
    f.if(large, () => {});
    // @ts-expect-error a wrong result
    f.return(n);
    f.return(large);
  });
  module.function("bare", [], [], (f) => f.return());
  module.function("fewer", ["i32", "f64"], ["i32"], (f, n) => f.return(n));
  // @ts-expect-error more parameters than the function has
  module.function("more", ["i32"], [], (f, _n, _x) => f.return());
}

export function ofWasm3(module: WasmModule, unknown: ValueType[]) {
  const [narrow, wide] = [module.memory(), module.memory({ address: "i64" })];
  const unary = module.signature(["i32"], ["i32"]);
  const table = module.table(unary, { address: "i64" });
  const tag = module.tag(["i32", "f64"]);
  const varying = module.importFunction("env", "varying", [], unknown);
  const real = module.importFunction("env", "real", [], ["f64"]);
  module.exportFunction("run", ["i32", "i64", unary.nonNull], ["i32"], (f, n, far, sure) => {
    const size: Value<"i64"> = f.memory.size(wide);
    f.i32.store(wide.region("part"), size, f.i32.load(narrow, f.memory.size()));
    f.memory.copy(wide, far, narrow, n, n);
    f.memory.copy(wide, far, wide, far, far);
    f.try_table(() => {}, [
      f.catch_ref(tag, (a, b, exception) => (f.f64.neg(b), f.i32.eqz(a), f.throw_ref(exception))),
    ]);
    f.if(f.unlikely(n), () => f.return_call_ref(unary, sure, n));
    // @ts-expect-error a 32-bit address for a 64-bit memory
    f.i32.load(wide, n);
    // @ts-expect-error the reverse
    f.i32.load(narrow, far);
    // @ts-expect-error a 32-bit index for a 64-bit table
    f.table.get(table, n);
    // @ts-expect-error a missing value of the tag
    f.throw(tag, n);
    // @ts-expect-error a value of the tag taken for another type
    f.catch(tag, (_, b) => f.i32.eqz(b));
    // @ts-expect-error a tail call that gives other results
    f.return_call(real);
    // @ts-expect-error results whose number is not known may be no array
    f.call(varying).map(String);
    // @ts-expect-error a number is no reference
    f.call_ref(unary, n, n);
    f.return_call_indirect(table, unary, far, f.call_ref(unary, f.ref.as_non_null(f.table.get(table, far)), n));
  });
}

export function ofBytes(bytes: ArrayBuffer) {
  const better = optimize(createEngine(), bytes, {
    imports: { env: { sin: "none", random: { reads: [], writes: [], alwaysReturns: true } } },
    cells: [{ start: 0, end: 4096, functions: ["compute", 3] }, { parameter: 0 }],
    inBounds: true,
    passes: ["fold", "cse"],
    onSkip: ({ index, name, reason }) => [index.toFixed(), name?.length, reason.length],
    onOrigins: (originAt) => originAt(0)?.toFixed(),
  });
  new WebAssembly.Module(optimize(createFullEngine(), better));
  // @ts-expect-error text where bytes belong
  optimize(createEngine(), "(module)");
  // @ts-expect-error no such effects
  optimize(createEngine(), bytes, { imports: { env: { sin: "pure" } } });
  // @ts-expect-error only the full engine has it
  createEngine().createFunction(undefined as never);
}
