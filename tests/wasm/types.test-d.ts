// Checked by tsc and never run: each marked line must fail to compile, and the others must not.
import type { Value, WasmModule } from "windlass/wasm";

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
