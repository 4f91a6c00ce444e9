// Functions that tend to make a builder or an emitter quadratic, written with statements, variables and blocks.
// Each exports `run`, which returns the size that it was built with when it is given 1.
import type { FunctionBuilder, Region, Value, Variable, WasmModule } from "windlass/wasm";

interface Parts {
  readonly f: FunctionBuilder<["i32"]>;
  readonly heap: Region;
  readonly one: Value<"i32">;
  readonly total: Variable<"i32">;
  readonly size: number;
}

export type Shape = (module: WasmModule, size: number) => void;

const times = <Item>(count: number, make: (at: number) => Item): Item[] =>
  Array.from({ length: count }, (_, at) => make(at));

function shape(write: (parts: Parts) => void): Shape {
  return (module, size) => {
    const heap = module.memory({ initial: 8 }).region("heap", { inBounds: true });
    module.exportFunction("run", ["i32"], ["i32"], (f, one) => {
      const total = f.variable(f.i32.const(0));
      write({ f, heap, one, total, size });
      f.return(total.get());
    });
  };
}

const add = ({ f, total }: Parts, value: Value<"i32">): void => total.set(f.i32.add(total.get(), value));

/** A loop of as many rounds as the parameter says. */
function repeat({ f, one }: Parts, body: () => void): void {
  const left = f.variable(one);
  f.while(
    () => left.get(),
    () => (body(), left.set(f.i32.sub(left.get(), f.i32.const(1)))),
  );
}

export const SHAPES: Readonly<Record<string, Shape>> = {
  "constants in one loop": shape((parts) => {
    const { f, one, size } = parts;
    repeat(parts, () => times(size, (at) => add(parts, f.i32.ne(one, f.i32.const(at + 2)))));
  }),
  "loops in a row": shape((parts) => times(parts.size, () => repeat(parts, () => add(parts, parts.one)))),
  "an exit in every block": shape((parts) => {
    const { f, one, total, size } = parts;
    f.loop(() =>
      times(size, () => (add(parts, one), f.if(f.i32.ge_u(total.get(), f.i32.const(size)), () => f.break()))),
    );
  }),
  "cases of a switch, and inputs of a phi": shape((parts) => {
    const { f, one, total, size } = parts;
    const cases = times(size, (at) => () => total.set(f.i32.const(at + 1)));
    repeat(parts, () => f.switch(f.i32.mul(one, f.i32.const(size - 1)), cases));
  }),
  "loads and stores in one loop": shape((parts) => {
    const { f, heap, one, total, size } = parts;
    const cell = (at: number): Value<"i32"> => f.i32.load(heap, f.i32.const(4 * at));
    repeat(parts, () => times(size, (at) => f.i32.store(heap, f.i32.const(4 * at + 4), f.i32.add(cell(at), one))));
    total.set(cell(size));
  }),
  "variables that a loop changes": shape((parts) => {
    const { f, one, size } = parts;
    const variables = times(size, () => f.variable(f.i32.const(0)));
    repeat(parts, () => variables.forEach((variable) => variable.set(f.i32.add(variable.get(), one))));
    for (const variable of variables) add(parts, variable.get());
  }),
  "variables that each have an if": shape((parts) => {
    const { f, one, size } = parts;
    const variables = times(size, () => f.variable(f.i32.const(0)));
    for (const variable of variables) f.if(one, () => variable.set(one));
    for (const variable of variables) add(parts, variable.get());
  }),
  "entries of one cycle": shape((parts) => {
    const { f, one, total, size } = parts;
    const [done, ...ring] = times(size + 1, () => f.block());
    f.jumpTable(one, ring, done);
    ring.forEach((block, at) => {
      f.begin(block);
      add(parts, one);
      f.branch(f.i32.lt_u(total.get(), f.i32.const(size)), ring[(at + 1) % size], done);
    });
    f.begin(done);
  }),
  "nested loops": shape((parts) => {
    const { f, one, total, size } = parts;
    const heads = times(size, () => f.block());
    for (const head of heads) {
      f.jump(head);
      f.begin(head);
      add(parts, one);
    }
    for (const head of heads.reverse()) {
      const after = f.block();
      f.branch(f.i32.lt_u(total.get(), f.i32.const(size)), head, after);
      f.begin(after);
    }
  }),
};
