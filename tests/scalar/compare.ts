// The property: a random program does the same under V8 with and without passes, from the builder and from its bytes.
// That covers its result, its trap, the memory and globals that it leaves, and each call of an import with effects,
// with what that call can see.
import { strictEqual } from "node:assert";
import { createContext, Script } from "node:vm";
import fc from "fast-check";
import { createEngine, type PassName } from "windlass";
import { type Declarations, optimize, wasmModule } from "windlass/wasm";
import { observe } from "./machine.js";
import { declarationsOf, type Program, programOf } from "./programs.js";

export const PASSES =
  "full-unroll memoize fold prove narrow peel rotate exit-stores unswitch promote dse licm cse load-pre sink dce share-exits".split(
    " ",
  ) as PassName[];
export const LARGEST_CHOICE = 5039;
/** Shrinking a large program could go on for hours. */
const LONGEST_SEARCH_MS = 180_000;

/** Few random loops are small enough for unswitch's own limit. */
export const OPTIONS = { unswitch: { limit: 200 } };

type Bytes = Uint8Array<ArrayBuffer>;

const sandbox = createContext({ task: undefined });
const runTask = new Script("task()");

/** A wrong pass can make a loop endless, and only a script's timeout can stop one. */
export function withTimeout<Result>(milliseconds: number, task: () => Result): Result {
  sandbox.task = task;
  return runTask.runInContext(sandbox, { timeout: milliseconds });
}

export class Comparison {
  readonly totals = { functions: 0, runs: 0, traps: 0, calls: 0 };
  /** How many modules each pipeline changed. */
  readonly changedBy: Record<string, number> = {};
  #engine = createEngine();
  #step = "";

  /** Throws if the default pipeline, or one of `others`, changes what the program does. */
  check(declarations: number[], functions: number[][], others: PassName[][]): void {
    const program = programOf(declarations, functions);
    // A failure can then show the program as code.
    const build = new Function("module", program.source) as (module: unknown) => void;
    const task = (): void => {
      const written = this.#compile(build, []);
      const expected = observe(written, program);
      this.#count(functions.length, expected);
      // With any pass at all, the code is also simplified as it is read. These programs have nothing to inline.
      const simplified = this.#compile(build, ["inline"], false);
      this.#compare(simplified, written, program, expected, "simplified");
      for (const passes of [undefined, ...others]) {
        const bytes = this.#compile(build, passes);
        // The verifier makes every analysis afresh, and so would hide a stale one from the emitter.
        if (passes?.length !== 1) strictEqual(Buffer.compare(this.#compile(build, passes, false), bytes), 0);
        this.#compare(
          bytes,
          simplified,
          program,
          expected,
          !passes ? "default" : passes.length > 1 ? "shuffled" : passes[0],
        );
      }
      const staysInBounds = !expected.some((line) => line.includes("out of bounds"));
      for (const [passes, declared] of [
        [undefined, {}],
        [written.length % 2 ? others[0] : undefined, declarationsOf(staysInBounds)],
      ] as [PassName[] | undefined, Declarations][]) {
        this.#step = `${passes ?? "default"}, on bytes with ${JSON.stringify(declared)}`;
        const bytes = optimize(this.#engine, written, { ...declared, passes, options: { ...OPTIONS, verify: true } });
        this.#compare(bytes, written, program, expected, declared.imports ? "declared bytes" : "bytes");
      }
    };
    try {
      withTimeout(30_000, task);
    } catch (cause) {
      this.#engine = createEngine();
      throw new Error(`with the passes [${this.#step}]:\n${program.source}`, { cause });
    }
  }

  /** Checks one function at a time, with passes in a random order and each alone, and shrinks a failure. */
  search(parameters: fc.Parameters<[number[], number[], PassName[]]>): void {
    const choices = (maxLength: number) => fc.noBias(fc.array(fc.nat(LARGEST_CHOICE), { maxLength, size: "max" }));
    const order = fc.array(fc.constantFrom(...PASSES), { maxLength: 8 });
    const property = fc.property(choices(12), choices(1500), order, (declarations, body, shuffled) =>
      this.check(declarations, [body], [shuffled, ...PASSES.map((pass) => [pass])]),
    );
    fc.assert(property, { interruptAfterTimeLimit: LONGEST_SEARCH_MS, markInterruptAsFailure: true, ...parameters });
  }

  /** `checked` is known to be right. */
  #compare(bytes: Bytes, checked: Bytes, program: Program, expected: string[], name: string): void {
    if (Buffer.compare(bytes, checked) === 0) return;
    this.changedBy[name] = (this.changedBy[name] ?? 0) + 1;
    strictEqual(observe(bytes, program).join("\n"), expected.join("\n"));
  }

  #compile(build: (module: unknown) => void, passes?: PassName[], verify = passes?.length !== 0): Bytes {
    this.#step = passes?.join() ?? "default";
    const module = wasmModule(this.#engine);
    build(module);
    const options = { ...OPTIONS, verify };
    return module.compile({ passes, options }) as Bytes;
  }

  #count(functions: number, lines: string[]): void {
    const { totals } = this;
    totals.functions += functions;
    for (const line of lines) {
      if (line.startsWith("ends")) totals.traps++;
      if (line.startsWith("ends") || line.startsWith("returns")) totals.runs++;
      else totals.calls++;
    }
  }
}
