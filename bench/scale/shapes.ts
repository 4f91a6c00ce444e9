// The kinds of function that tend to make an optimizer quadratic.
import { writeKernel } from "../kernel.js";
import type { Register, Writer } from "../writer.js";

export interface Shape {
  readonly write: (code: Writer, size: number) => void;
  /** The smaller of the two sizes that are compared. The larger is ten times that. The default is 5,000. */
  readonly size?: number;
}

const WIDE = 0x1234_5678_0000;

const times = <Item>(count: number, make: (at: number) => Item): Item[] =>
  Array.from({ length: count }, (_, at) => make(at));

function nest(code: Writer, depth: number): void {
  let outer = code.base;
  const closers = times(depth, (at) => {
    const [counter, close] = code.openLoop();
    code.store(code.compute("ADD", outer, code.compute("ADDI", code.limit, at)), counter, 0);
    outer = counter;
    return close;
  });
  for (const close of closers.reverse()) close();
}

/** A branch to `size` blocks, each of which computes a value and goes on to one join. */
function fanOut(code: Writer, size: number, selector: Register, arm: (at: number) => Register): Register {
  const arms = times(size, () => code.fn.block());
  const join = code.fn.block();
  code.end("PseudoBRIND", [selector, ...arms]);
  const values = arms.map((block, at) => {
    code.at = block;
    const value = arm(at);
    code.end("PseudoBR", [join]);
    return value;
  });
  code.at = join;
  const phi = code.phi();
  arms.forEach((block, at) => code.feed(phi, values[at], block));
  return phi;
}

export const SHAPES: Readonly<Record<string, Shape>> = {
  "constants in one loop": {
    write: (code, size) => code.loop((counter) => times(size, (at) => code.store(code.compute("LUI", at), counter, 0))),
  },
  "wide immediates in one loop": {
    write: (code, size) =>
      code.loop((counter) => times(size, (at) => code.store(code.compute("XOR", counter, WIDE + 24 * at), counter, 0))),
  },
  "wide immediates in loops in a row": {
    write: (code, size) =>
      times(size, (at) =>
        code.loop((counter) => code.store(code.compute("XOR", counter, WIDE + (at % 2000)), counter, 0)),
      ),
  },
  "one expression repeated in one loop": {
    write: (code, size) =>
      code.loop((counter) => times(size, () => code.store(code.compute("MUL", code.base, code.limit), counter, 0))),
  },
  "a chain of invariants": {
    write: (code, size) =>
      code.loop((counter) => {
        let value = code.base;
        for (let at = 0; at < size; at++) value = code.compute("MUL", value, code.limit);
        code.store(value, counter, 0);
      }),
  },
  "loops in a row": {
    write: (code, size) =>
      times(size, (at) =>
        code.loop((counter) => code.store(code.compute("MUL", code.limit, code.compute("LUI", at % 7)), counter, 0)),
      ),
  },
  "loops of four trips in a row": {
    write(code, size) {
      const end = code.compute("ADDI", code.base, 32);
      times(size, () => code.loop((counter) => code.store(code.limit, counter, 0), end));
    },
  },
  "an exit in every block": {
    write(code, size) {
      const header = code.next();
      const body = times(size, () => code.fn.block());
      const exit = code.fn.block();
      body.forEach((block, at) => {
        code.at = block;
        code.end("BNE", [code.compute("LD", code.base, 8 * at), code.compute("ADDI", code.limit, at), exit]);
      });
      code.end("PseudoBR", [header]);
      code.at = exit;
    },
  },
  "invariant branches in one loop": {
    write: (code, size) =>
      code.loop((counter) =>
        times(size, (at) => {
          const [arm, join] = [code.fn.block(), code.fn.block()];
          code.end("BNE", [code.base, code.compute("LUI", at), join]);
          code.at = arm;
          code.store(code.compute("ADD", code.compute("LD", code.base, 0), counter), code.base, 0);
          code.at = join;
        }),
      ),
  },
  "cycles with two entries": {
    write: (code, size) =>
      times(size, () => {
        const [first, second] = [code.fn.block(), code.fn.block()];
        code.end("BNE", [code.base, code.limit, second]);
        code.at = first;
        code.store(code.limit, code.base, 0);
        code.at = second;
        code.end("BNE", [code.compute("LD", code.base, 0), code.limit, first]);
        code.next();
      }),
  },
  "cases of a switch in a loop": {
    write: (code, size) =>
      code.loop((counter) => {
        const arm = (at: number): Register => {
          code.store(code.compute("MUL", code.limit, code.limit), code.base, 8 * at);
          return code.compute("LD", counter, 0);
        };
        code.store(fanOut(code, size, counter, arm), counter, 0);
      }),
  },
  "inputs of a phi": {
    write: (code, size) =>
      code.store(
        fanOut(code, size, code.limit, (at) => code.compute("LUI", at)),
        code.base,
        0,
      ),
  },
  "loads and stores in one loop": {
    write: (code, size) =>
      code.loop(() =>
        times(size, (at) =>
          code.store(code.compute("ADDI", code.compute("LD", code.base, 16 * at), 1), code.base, 16 * at + 8),
        ),
      ),
  },
  "variables live through a loop": {
    write(code, size) {
      const values = times(size, (at) => code.compute("LD", code.base, 8 * at));
      writeKernel(code, 2 * size);
      values.forEach((value, at) => code.store(value, code.limit, 8 * at));
    },
  },
  "variables that a loop changes": {
    write(code, size) {
      const before = code.at;
      code.loop((counter) => {
        for (const phi of times(size, () => code.phi())) {
          const changed = code.compute("ADD", phi, code.compute("MUL", counter, code.limit));
          code.store(changed, counter, 0);
          code.feed(phi, code.limit, before);
          code.feed(phi, changed, code.at);
        }
      });
    },
  },
  "nested loops": { write: nest, size: 500 },
  "instructions of ordinary code": { write: writeKernel, size: 100_000 },
};
