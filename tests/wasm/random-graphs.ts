// Random programs with any graph of blocks, and structured statements inside the blocks. Each piece is made twice
// from the same draws: as calls to the builder, and as a closure that does the same in JavaScript.
import type { Block, Callee, FunctionBuilder, Loop, Memory, Value, Variable, WasmModule } from "windlass/wasm";

type I32 = Value<"i32">;

interface Building {
  f: FunctionBuilder<["i32"]>;
  memory: Memory;
  note: Callee<["i32"], ["i32", "i32"]>;
  variables: Variable<"i32">[];
  values: I32[];
  blocks: Block[];
  loops: Loop[];
  fuel: Variable<"i32">;
}

export interface State {
  variables: number[];
  values: number[];
  memory: Int32Array;
  notes: number[];
  fuel: number;
}

/** How a statement is left, if not by its end. */
type Leap = { block: number } | { loop: number; again: boolean } | { result: number } | undefined;

interface Piece<Built, Ran> {
  build(to: Building): Built;
  run(state: State): Ran;
}

type Expression = Piece<I32, number>;
type Statement = Piece<void, Leap>;

/** How many variables, values and loops are in reach. */
interface Reach {
  variables: number;
  values: number;
  loops: number;
}

const FUEL = 60;
const VARIABLES = 4;
const OPERATORS = {
  add: (a: number, b: number) => (a + b) | 0,
  sub: (a: number, b: number) => (a - b) | 0,
  mul: Math.imul,
  xor: (a: number, b: number) => a ^ b,
  lt_u: (a: number, b: number) => Number(a >>> 0 < b >>> 0),
  rem_u(a: number, b: number) {
    if (!b) throw new WebAssembly.RuntimeError("remainder by zero");
    return ((a >>> 0) % (b >>> 0)) | 0;
  },
};

export function note(state: Pick<State, "memory" | "notes">, value: number) {
  state.memory[value & 3] += state.notes.push(value);
  return [value ^ 5, state.notes.length];
}

export function randomProgram(seed: number) {
  seed = Math.imul(seed, 0x2545f491);
  const below = (bound: number) => {
    seed = (seed + 0x9e3779b9) | 0;
    const mixed = Math.imul(seed ^ (seed >>> 16), 0x21f0aaad);
    return (Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 8) % bound;
  };
  const several = <Item>(count: number, make: () => Item) => Array.from({ length: count }, make);
  const blockCount = 1 + below(9);

  function masked(reach: Reach, mask: number, depth = 2): Expression {
    const inner = expression(reach, depth);
    return { build: (to) => to.f.i32.and(inner.build(to), to.f.i32.const(mask)), run: (s) => inner.run(s) & mask };
  }

  function expression(reach: Reach, depth = 2): Expression {
    const kind = below(depth ? 11 : 4);
    if (kind === 0) {
      const value = below(40) - 8;
      return { build: ({ f }) => f.i32.const(value), run: () => value };
    }
    if (kind < 3) {
      const at = below(reach.variables);
      return { build: (to) => to.variables[at].get(), run: (s) => s.variables[at] };
    }
    if (kind === 3) {
      const at = below(reach.values);
      return { build: (to) => to.values[at], run: (s) => s.values[at] };
    }
    if (kind === 4) {
      const address = masked(reach, 12, depth - 1);
      return { build: (to) => to.f.i32.load(to.memory, address.build(to)), run: (s) => s.memory[address.run(s) >> 2] };
    }
    const a = expression(reach, depth - 1);
    if (kind === 5) return { build: (to) => to.f.i32.eqz(a.build(to)), run: (s) => Number(!a.run(s)) };
    if (kind === 6) {
      const pick = below(2);
      return { build: (to) => to.f.call(to.note, a.build(to))[pick], run: (s) => note(s, a.run(s))[pick] };
    }
    const b = expression(reach, depth - 1);
    const name = Object.keys(OPERATORS)[below(below(8) ? 5 : 6)] as keyof typeof OPERATORS;
    // Swapped inputs are made in another order than the stack wants them in.
    const [first, second] = below(2) ? [0, 1] : [1, 0];
    return {
      build(to) {
        const made = [a.build(to), b.build(to)];
        return to.f.i32[name](made[first], made[second]);
      },
      run(s) {
        const made = [a.run(s), b.run(s)];
        return OPERATORS[name](made[first], made[second]);
      },
    };
  }

  const burn: Statement = {
    build({ f, fuel, variables }) {
      fuel.set(f.i32.sub(fuel.get(), f.i32.const(1)));
      f.if(f.i32.eqz(fuel.get()), () =>
        f.return(
          variables
            .slice(0, VARIABLES)
            .map((one) => one.get())
            .reduce((a, b) => f.i32.add(a, b)),
        ),
      );
    },
    run: (s) => (--s.fuel ? undefined : { result: s.variables.slice(0, VARIABLES).reduce(OPERATORS.add) }),
  };

  function inOrder(list: Statement[]): Statement {
    return {
      build: (to) => list.forEach((one) => one.build(to)),
      run: (s) => list.reduce<Leap>((leap, one) => leap ?? one.run(s), undefined),
    };
  }

  function sequence(outer: Reach, depth: number, last?: (reach: Reach) => Statement): Statement {
    const reach = { ...outer };
    const list = several(below(4), () => statement(reach, depth));
    return inOrder(last || !below(6) ? [...list, (last ?? leap)(reach)] : list);
  }

  function statement(reach: Reach, depth: number): Statement {
    const kind = below(depth ? 11 : 7);
    const value = expression(reach);
    if (kind < 3) {
      const at = below(reach.variables);
      return {
        build: (to) => to.variables[at].set(value.build(to)),
        run: (s) => void (s.variables[at] = value.run(s)),
      };
    }
    if (kind === 3) {
      const at = reach.values++;
      return { build: (to) => void (to.values[at] = value.build(to)), run: (s) => void (s.values[at] = value.run(s)) };
    }
    if (kind === 4) {
      const at = reach.variables++;
      return {
        build: (to) => void (to.variables[at] = to.f.variable(value.build(to))),
        run: (s) => void (s.variables[at] = value.run(s)),
      };
    }
    if (kind === 5) {
      const address = masked(reach, 12, 1);
      return {
        build: (to) => to.f.i32.store(to.memory, address.build(to), value.build(to)),
        run: (s) => void (s.memory[address.run(s) >> 2] = value.run(s)),
      };
    }
    if (kind === 6) {
      const [a, b] = [below(reach.variables), below(reach.variables)];
      return {
        build({ variables }) {
          const old = variables[a].get();
          variables[a].set(variables[b].get());
          variables[b].set(old);
        },
        run: ({ variables }) => void ([variables[a], variables[b]] = [variables[b], variables[a]]),
      };
    }
    return kind < 9 ? choice(reach, depth - 1) : kind === 9 ? loop(reach, depth - 1) : cases(reach, depth - 1);
  }

  function choice(reach: Reach, depth: number): Statement {
    const condition = below(2) ? masked(reach, 1) : expression(reach);
    const [then, otherwise] = several(1 + below(2), () => sequence(reach, depth));
    return {
      build: (to) => to.f.if(condition.build(to), () => then.build(to), otherwise && (() => otherwise.build(to))),
      run: (s) => (condition.run(s) ? then : otherwise)?.run(s),
    };
  }

  function cases(reach: Reach, depth: number): Statement {
    const value = masked(reach, below(2) ? 3 : -29);
    const [otherwise, ...arms] = several(2 + below(3), () => sequence(reach, depth));
    const hasDefault = below(2);
    const keys = several(below(6), () => (below(4) ? below(4) : 32 * (below(3) - 1)));
    const table = Object.fromEntries(keys.map((key) => [key, below(arms.length)]));
    return {
      build(to) {
        const callbacks = arms.map((arm) => () => arm.build(to));
        const given = Object.fromEntries(keys.map((key) => [key, callbacks[table[key]]]));
        to.f.switch(value.build(to), given, hasDefault ? () => otherwise.build(to) : undefined);
      },
      run: (s) => (arms[table[value.run(s)]] ?? (hasDefault ? otherwise : undefined))?.run(s),
    };
  }

  function loop(reach: Reach, depth: number): Statement {
    const condition = below(4) ? masked(reach, 3) : undefined;
    const level = reach.loops;
    const body = inOrder([burn, sequence({ ...reach, loops: level + 1 }, depth)]);
    return {
      build(to) {
        const repeat = (name: Loop) => ((to.loops[level] = name), body.build(to));
        if (condition) to.f.while(() => condition.build(to), repeat);
        else to.f.loop(repeat);
      },
      run(s) {
        while (!condition || condition.run(s)) {
          const leap = body.run(s);
          if (leap && !("loop" in leap && leap.loop === level)) return leap;
          if (leap && !leap.again) break;
        }
      },
    };
  }

  function leap(reach: Reach): Statement {
    if (reach.loops && below(4)) {
      const to = { loop: below(reach.loops), again: !below(2) };
      return { build: ({ f, loops }) => (to.again ? f.continue : f.break)(loops[to.loop]), run: () => to };
    }
    const kind = below(12);
    const value = masked(reach, kind < 8 ? 1 : 7);
    const [first, ...rest] = several(kind < 8 ? 2 : 1 + below(6), () => below(blockCount));
    if (kind === 0) return { build: (to) => to.f.return(value.build(to)), run: (s) => ({ result: value.run(s) }) };
    if (kind < 3) return { build: ({ f, blocks }) => f.jump(blocks[first]), run: () => ({ block: first }) };
    if (kind < 8) {
      return {
        build: (to) => to.f.branch(value.build(to), to.blocks[first], to.blocks[rest[0]]),
        run: (s) => ({ block: value.run(s) ? first : rest[0] }),
      };
    }
    return {
      build: (to) =>
        to.f.jumpTable(
          value.build(to),
          rest.map((at) => to.blocks[at]),
          to.blocks[first],
        ),
      run: (s) => ({ block: rest[value.run(s)] ?? first }),
    };
  }

  const top = { variables: VARIABLES, values: 2, loops: 0 };
  const entry = sequence(top, 2, leap);
  const bodies = several(blockCount, () => inOrder([burn, sequence(top, below(3), leap)]));

  return {
    define(module: WasmModule) {
      const memory = module.importMemory("env", "memory");
      const imported = module.importFunction("env", "note", ["i32"], ["i32", "i32"]);
      module.exportFunction("run", ["i32", "i32"], ["i32"], (f, a, b) => {
        const variables = [a, b, f.i32.const(1), f.i32.add(a, b)].map((value) => f.variable(value));
        const blocks = bodies.map(() => f.block());
        const fuel = f.variable(f.i32.const(FUEL));
        const to = { f, memory, note: imported, variables, values: [a, b], blocks, loops: [], fuel };
        entry.build(to);
        bodies.forEach((body, at) => (f.begin(blocks[at]), body.build(to)));
      });
    },

    run(seen: Pick<State, "memory" | "notes">, a: number, b: number) {
      const state = { ...seen, variables: [a, b, 1, (a + b) | 0], values: [a, b], fuel: FUEL };
      let leap = entry.run(state)!;
      while ("block" in leap) leap = bodies[leap.block].run(state)!;
      return (leap as { result: number }).result;
    },
  };
}
