// Compiles a query's condition to a loop that lists the matching rows: npx tsx examples/filter.ts
import { createEngine, type Value, wasmModule } from "windlass/wasm";

const COMPARISONS = { "<": "lt", ">": "gt", "=": "eq" } as const;
const ARITHMETIC = { "+": "add", "-": "sub", "*": "mul", "/": "div" } as const;
type Term = number | ["column" | "parameter", number] | [keyof typeof ARITHMETIC, Term, Term];
export type Condition = [keyof typeof COMPARISONS, Term, Term] | ["and" | "or", Condition, Condition];

/** The query's header in memory: two counts, then the parameters, then the address of each column of f64s. */
export const [ROW_COUNT, MATCH_COUNT, PARAMETERS, COLUMNS] = [0, 4, 8, 72];
const engine = createEngine();

/** The module's `filter(address)` writes the numbers of the matching rows from there on. */
export function compileFilter(condition: Condition): BufferSource {
  const module = wasmModule(engine);
  const memory = module.importMemory("env", "memory");
  const header = memory.region("header", { inBounds: true });
  const table = memory.region("table", { inBounds: true, readOnly: true });
  const matches = memory.region("matches", { inBounds: true });

  module.exportFunction("filter", ["i32"], [], (f, output) => {
    const { i32, f64 } = f;
    const field = (address: number): Value<"i32"> => i32.load(header, i32.const(address));
    const row = f.variable(i32.const(0));
    // Each node reads what it needs where it needs it. windlass moves out of the loop whatever is the same for all rows.
    const compute = (term: Term): Value<"f64"> => {
      if (typeof term === "number") return f64.const(term);
      if (term.length === 3) return f64[ARITHMETIC[term[0]]](compute(term[1]), compute(term[2]));
      if (term[0] === "parameter") return f64.load(header, i32.const(PARAMETERS + 8 * term[1]));
      return f64.load(table, i32.add(field(COLUMNS + 4 * term[1]), i32.shl(row.get(), i32.const(3))));
    };
    const test = ([operator, a, b]: Condition): Value<"i32"> =>
      operator === "and" || operator === "or"
        ? i32[operator](test(a), test(b))
        : f64[COMPARISONS[operator]](compute(a as Term), compute(b as Term));

    i32.store(header, i32.const(MATCH_COUNT), i32.const(0));
    f.while(
      () => i32.lt_u(row.get(), field(ROW_COUNT)),
      () => {
        f.if(test(condition), () => {
          i32.store(matches, i32.add(output, i32.shl(field(MATCH_COUNT), i32.const(2))), row.get());
          i32.store(header, i32.const(MATCH_COUNT), i32.add(field(MATCH_COUNT), i32.const(1)));
        });
        row.set(i32.add(row.get(), i32.const(1)));
      },
    );
  });
  return module.compile();
}

// price * quantity > budget / (1 + tax)
const bytes = compileFilter([
  ">",
  ["*", ["column", 0], ["column", 1]],
  ["/", ["parameter", 0], ["+", 1, ["parameter", 1]]],
]);
const memory = new WebAssembly.Memory({ initial: 1 });
const [words, numbers] = [new Int32Array(memory.buffer), new Float64Array(memory.buffer)];
const [PRICES, QUANTITIES, OUTPUT] = [1024, 2048, 4096];
words[ROW_COUNT / 4] = 5;
numbers.set([120, 0.2], PARAMETERS / 8);
words.set([PRICES, QUANTITIES], COLUMNS / 4);
numbers.set([9.5, 30, 2, 101, 25], PRICES / 8);
numbers.set([10, 4, 60, 1, 3], QUANTITIES / 8);
const { instance } = await WebAssembly.instantiate(bytes, { env: { memory } });
(instance.exports.filter as (output: number) => void)(OUTPUT);
console.log(`Rows over budget: ${new Int32Array(memory.buffer, OUTPUT, words[MATCH_COUNT / 4]).join(", ")}`);
