// The property: a random program does the same under V8 with and without passes. That covers its result, its trap,
// the memory and globals that it leaves, and each call of an import with effects, with what that call can see.
import { strictEqual } from "node:assert";
import { createContext, Script } from "node:vm";
import fc from "fast-check";
import { createEngine, type PassName } from "windlass";
import { wasmModule } from "windlass/wasm";
import { observe } from "./machine.js";
import { programOf } from "./programs.js";

export const PASSES: PassName[] = "fold peel unswitch promote dse licm cse load-pre sink dce".split(" ") as PassName[];

const options = { verify: true, unswitch: { limit: 400 } };

/** A wrong pass can make a loop endless, and only a script's timeout can stop one. */
const sandbox = createContext({ task: undefined });
const runTask = new Script("task()");

function withDeadline(task: () => void): void {
  sandbox.task = task;
  runTask.runInContext(sandbox, { timeout: 10_000 });
}

export interface Totals {
  programs: number;
  runs: number;
  traps: number;
  /** How many programs each pipeline changed. */
  changedBy: Record<string, number>;
}

/** Tries the default pipeline and passes in a random order, and with `singly` each pass alone. Throws on a difference. */
export function comparePrograms(count: number, seed: number, singly: boolean): Totals {
  const totals: Totals = { programs: 0, runs: 0, traps: 0, changedBy: {} };
  let engine = createEngine();

  function compare(choices: number[], shuffled: PassName[], globalsAreOne: boolean): void {
    const { source, isShared } = programOf(choices);
    // eslint-disable-next-line @typescript-eslint/no-implied-eval -- a failure can then show the program as code
    const build = new Function("module", source) as (module: unknown) => void;
    const pipelines = {
      default: undefined,
      shuffled,
      ...Object.fromEntries(singly ? PASSES.map((one) => [one, [one]]) : []),
    };
    let step = "as written";
    const compile = (passes?: PassName[]): Uint8Array<ArrayBuffer> => {
      const module = wasmModule(engine);
      build(module);
      return module.compile({ passes, options }) as Uint8Array<ArrayBuffer>;
    };
    try {
      withDeadline(() => {
        const written = compile([]);
        const expected = observe(written, isShared, globalsAreOne);
        totals.programs++;
        totals.runs += expected.filter((line) => /^(returns|ends)/.test(line)).length;
        totals.traps += expected.filter((line) => line.startsWith("ends")).length;
        for (const [name, passes] of Object.entries(pipelines)) {
          step = `compiling with ${passes?.join() ?? name}`;
          const bytes = compile(passes);
          if (Buffer.compare(bytes, written) === 0) continue;
          step = `running after ${passes?.join() ?? name}`;
          totals.changedBy[name] = (totals.changedBy[name] ?? 0) + 1;
          strictEqual(observe(bytes, isShared, globalsAreOne).join("\n"), expected.join("\n"));
        }
      });
    } catch (cause) {
      engine = createEngine();
      throw new Error(`${step}:\n${source}`, { cause });
    }
  }

  const choices = fc.noBias(fc.array(fc.nat(5039), { maxLength: 1500, size: "max" }));
  const order = fc.array(fc.constantFrom(...PASSES), { minLength: 2, maxLength: 8 });
  fc.assert(fc.property(choices, order, fc.boolean(), compare), { seed, numRuns: count });
  return totals;
}
