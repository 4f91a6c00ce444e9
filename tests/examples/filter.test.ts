import fc from "fast-check";
import { expect, test, vi } from "vitest";

const log = vi.spyOn(console, "log").mockImplementation(() => {});
const { COLUMNS, compileFilter, MATCH_COUNT, PARAMETERS, ROW_COUNT } = await import("../../examples/filter.js");
const printed = log.mock.calls.join();
log.mockRestore();

test("the example's program prints the rows over budget", () => {
  expect(printed).toBe("Rows over budget: 1, 2, 3");
});

test("random conditions match the rows that JavaScript matches", () => {
  const columns = [0, 1, 2].map((column) => Array.from({ length: 50 }, (_, row) => ((row * (3 + column)) % 7) - 2));
  const parameters = [0, 2, -1.5];
  const memory = new WebAssembly.Memory({ initial: 1 });
  const [words, numbers] = [new Int32Array(memory.buffer), new Float64Array(memory.buffer)];
  words[ROW_COUNT / 4] = 50;
  numbers.set(parameters, PARAMETERS / 8);
  columns.forEach((cells, column) => numbers.set(cells, (words[COLUMNS / 4 + column] = 1024 * (column + 1)) / 8));

  const evaluate = (node: any, row: number): any => {
    if (typeof node === "number") return node;
    if (node.length === 2) return node[0] === "column" ? columns[node[1]][row] : parameters[node[1]];
    const [a, b] = [evaluate(node[1], row), evaluate(node[2], row)];
    const arithmetic = { "+": a + b, "-": a - b, "*": a * b, "/": a / b };
    return { ...arithmetic, "<": a < b, ">": a > b, "=": a === b, and: a && b, or: a || b }[node[0] as string];
  };
  const { condition } = fc.letrec((tie) => ({
    term: fc.oneof(
      { maxDepth: 3 },
      fc.tuple(fc.constantFrom("column", "parameter"), fc.nat(2)),
      fc.nat(2),
      fc.tuple(fc.constantFrom(..."+-*/"), tie("term"), tie("term")),
    ),
    condition: fc.oneof(
      { maxDepth: 3 },
      fc.tuple(fc.constantFrom(..."<>="), tie("term"), tie("term")),
      fc.tuple(fc.constantFrom("and", "or"), tie("condition"), tie("condition")),
    ),
  }));
  const property = fc.property(condition, (query) => {
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(compileFilter(query as any)), {
      env: { memory },
    });
    (exports.filter as any)(8192);
    const found = [...new Int32Array(memory.buffer, 8192, words[MATCH_COUNT / 4])];
    expect(found).toEqual([...columns[0].keys()].filter((row) => evaluate(query, row)));
  });
  fc.assert(property, { seed: 5, numRuns: 150 });
});
