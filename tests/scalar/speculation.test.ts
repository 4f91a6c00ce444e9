// What `inBounds` and regions promise, and no more: each declaration here is true only of the accesses that run.
import { describe, expect, test } from "vitest";
import { BOTH, start } from "../wasm/support.js";

const PAGE = 65536;

/** Runs `body` for 0, 1, … below `count`, with the test at the top. */
function times(f: any, count: any, body: (i: any) => void): void {
  const i = f.variable(f.i32.const(0));
  f.while(
    () => f.i32.lt_u(i.get(), count),
    () => (body(i.get()), i.set(f.i32.add(i.get(), f.i32.const(1)))),
  );
}

describe.each(BOTH)("%s", (_, options) => {
  /** `run(p, n, c)` over one page. It returns the total that `body` adds to. */
  function program(body: (parts: Record<string, any>) => void, { shared = false } = {}) {
    const memory = new WebAssembly.Memory({ initial: 1, maximum: 4, shared });
    const env = { memory, grow: () => void memory.grow(1) };
    const { run } = start(
      (module) => {
        const whole = module.importMemory("env", "memory", { initial: 1, maximum: 4, shared });
        const [a, b] = ["a", "b"].map((name) => whole.region(name, { inBounds: true }));
        const rom = whole.region("rom", { inBounds: true, readOnly: true });
        const effects = { reads: [], writes: [whole], alwaysReturns: true };
        const grow = module.importFunction("env", "grow", [], [], { effects });
        module.exportFunction("run", ["i32", "i32", "i32"], ["i32"], (f, p, n, c) => {
          const total = f.variable(f.i32.const(0));
          const sum = (value: any) => total.set(f.i32.add(total.get(), value));
          body({ f, ...f.i32, k: f.i32.const, whole, a, b, rom, grow, p, n, c, sum });
          f.return(total.get());
        });
      },
      options,
      env,
    );
    return { run, words: () => new Int32Array(memory.buffer) };
  }

  test("a load keeps its trap after the same load has run ahead of a guard", () => {
    const { run } = program(({ f, load, whole, a, p, n, c, sum, lt_u, k }) => {
      times(f, n, () => f.if(lt_u(p, k(PAGE - 3)), () => sum(load(a, p))));
      f.if(c, () => sum(load(whole, p)));
    });
    expect(run(2 * PAGE, 5, 0)).toBe(0);
    expect(() => run(2 * PAGE, 5, 1)).toThrow(WebAssembly.RuntimeError);
  });

  test("an address that only folds to a constant is not promised to be in bounds", () => {
    const { run } = program(({ f, load, mul, a, n, c, sum, k }) => {
      times(f, n, () => f.if(c, () => sum(load(a, mul(k(PAGE), k(3))))));
    });
    expect(run(0, 5, 0)).toBe(0);
  });

  test("a sum that wraps is not in bounds because the plain address is", () => {
    const { run, words } = program(({ f, load, store, add, eq, a, p, n, c, k }) => {
      store(a, p, k(5));
      const below = add(p, k(-64));
      const bump = () => store(a, below, add(load(a, below, { offset: 64 }), k(1)), { offset: 64 });
      times(f, n, (i) => f.if(eq(i, c), bump));
    });
    run(8, 3, -1);
    run(80, 3, 1);
    expect([words()[2], words()[20]]).toEqual([5, 6]);
  });

  test.each(["an instruction", "a call"])("a read-only load waits for %s that grows the memory", (how) => {
    const { run, words } = program(({ f, load, rom, grow, p, n, sum, k }) => {
      times(f, n, () => (how === "a call" ? f.call(grow) : f.memory.grow(k(1)), sum(load(rom, p))));
    });
    words()[PAGE / 4 - 1] = 7 << 16;
    expect(run(PAGE - 2, 2, 0)).toBe(14);
  });

  /** Region `b` writes the words from 0 on. Region `a` adds to the word at `p` on the trip `c`. */
  const sometimesStored = ({ f, load, store, add, shl, eq, a, b, p, n, c, k }: Record<string, any>) =>
    times(f, n, (i) => {
      store(b, shl(i, k(2)), k(9));
      f.if(eq(i, c), () => store(a, p, add(load(a, p), k(1))));
    });

  test.each([false, true])("a cell that a call never accesses is not written back (shared: %s)", (shared) => {
    const { run, words } = program(sometimesStored, { shared });
    run(4, 3, -1);
    run(2 * PAGE, 3, -1);
    run(16, 3, 1);
    expect([...words().subarray(0, 5)]).toEqual([9, 9, 9, 0, 1]);
  });

  test("nor is it where a later pass moves its load past another region's store", () => {
    const { run, words } = program(({ f, load, store, add, a, b, p, n, c, sum, k }) =>
      times(f, n, () => {
        sum(load(b, k(8)));
        store(b, p, add(load(b, p), k(1)));
        times(f, c, (j) => store(a, k(8), add(load(a, k(8)), j)));
      }),
    );
    expect(run(8, 4, 0)).toBe(6);
    expect(words()[2]).toBe(4);
  });

  test("half of a word is read where the whole would be out of bounds", () => {
    const { run, words } = program(({ f, load, store, add, eq, a, p, n, c, sum, k }) =>
      times(f, n, (i) => {
        f.if(eq(i, c), () => f.i64.store(a, p, f.i64.add(f.i64.load(a, p), f.i64.const(1n << 32n))));
        f.if(add(i, k(1)), () => (sum(load(a, p)), store(a, p, i)));
      }),
    );
    words()[PAGE / 4 - 1] = 40;
    expect(run(PAGE - 4, 3, -1)).toBe(41);
    expect(run(8, 3, 1)).toBe(1);
    expect([...words().subarray(2, 4)]).toEqual([2, 1]);
  });

  test("a value that is stored back to what it was still counts after a call has changed it", () => {
    const { run, words } = program(({ f, store, eq, a, b, grow, p, n, c, k }) =>
      times(f, n, (i) => {
        store(b, k(64), i);
        f.if(eq(i, c), () => (store(a, p, k(3)), f.call(grow)));
        f.if(eq(i, k(2)), () => store(a, p, k(0)));
      }),
    );
    run(8, 4, 1);
    expect(words()[2]).toBe(0);
  });
});
