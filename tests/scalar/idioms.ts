// Small loops in the idioms of stack machines and of JITs that box their values, each with a random flaw that makes the
// obvious optimization wrong: pushes without their pops, a tag that reaches into the payload, an effect before the test.
import type { WasmModule } from "windlass/wasm";
import { Random } from "../differential/random.js";

export function idiomsOf(seed: number): (module: WasmModule) => void {
  return (module) => {
    const random = new Random(seed);
    const memory = module.memory({ initial: 1 });
    module.export("memory", memory);
    const [state, stack] = ["state", "stack"].map((name) => memory.region(name, { inBounds: true }));
    module.exportFunction("run", ["i32", "i32"], ["i32"], (f, count, x) => {
      const { add, and, or, mul, shl, shr_s, lt_u, load, store, const: k } = f.i32;
      const [i, sum] = [f.variable(k(0)), f.variable(x)];
      const move = (bytes: number) => store(state, k(0), add(load(state, k(0)), k(bytes)));
      const statements = [
        () => {
          move(4);
          store(stack, load(state, k(0)), sum.get());
          sum.set(add(mul(load(stack, load(state, k(0))), k(3)), i.get()));
          if (random.chance(50)) move(-4);
        },
        () => f.if(and(i.get(), k(1)), () => move(random.pick([0, 4, 8]))),
        () => {
          const tag = f.i64.const((0xfff9n << 48n) | random.pick([0n, 0n, 0x100n]));
          f.i64.store(state, k(8), f.i64.or(tag, f.i64.extend_i32_u(add(sum.get(), i.get()))));
        },
        () => store(state, k(16), i.get()),
        () => {
          const packed = or(and(sum.get(), k(0xffff)), shl(i.get(), k(31)));
          sum.set(add(i.get(), and(shr_s(packed, k(random.pick([8, 24]))), k(random.pick([0xf, 0xff00, 0xf0000000])))));
        },
      ];
      store(state, k(0), k(256));
      const counts = random.chance(30);
      f.while(
        () => {
          if (counts) store(state, k(20), add(load(state, k(20)), k(1)));
          return lt_u(i.get(), count);
        },
        () => {
          for (let left = 1 + random.below(3); left; left--) random.pick(statements)();
          i.set(add(i.get(), k(1)));
        },
      );
      f.return(sum.get());
    });
  };
}

export function observeIdioms(bytes: Uint8Array<ArrayBuffer>): string[] {
  const { run, memory } = new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports as any;
  return [0, 1, 2, 7].map((count) => `${run(count, count - 2)} ${new Int32Array(memory.buffer, 0, 128)}`);
}
