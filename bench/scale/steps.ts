// Everything that must scale: building, each pass under each of its policies, and each front end's ways in and out.
import { type BlockCode, createEngine, type Engine, LimitError } from "windlass";
import { type LlvmModule, readIr, readMir } from "windlass/llvm";
import type { CompileOptions } from "windlass/wasm";
import { PASS_CASES, type PassCase } from "../pass-cases.js";
import type { Spec } from "../target.js";
import { Writer } from "../writer.js";
import { irOf } from "./as-ir.js";
import { bytecodeOf, wasmOf } from "./as-wasm.js";
import type { Shape } from "./shapes.js";

/** Does what is not to be timed, and returns what is. */
export type Step = (engine: Engine, shape: Shape, size: number) => () => unknown;

function write(engine: Engine, shape: Shape, size: number, isAllocated = false): Writer["fn"] {
  const code = new Writer(engine, isAllocated);
  shape.write(code, size);
  code.end("PseudoRET");
  code.fn.run([]);
  return code.fn;
}

const codeOf = (shape: Shape, size: number): BlockCode<Spec>[] => write(createEngine(), shape, size).read();

function mirOf(shape: Shape, size: number): string {
  return `---\nname: f\ntracksRegLiveness: true\nbody: |\n${write(createEngine(), shape, size).print()}...\n`;
}

function passStep({ name, isAllocated, prepare, run }: PassCase): [string, Step] {
  return [
    name,
    (engine, shape, size) => {
      const fn = write(engine, shape, size, isAllocated);
      prepare(fn);
      return () => run(fn);
    },
  ];
}

function onBuilt(work: (fn: Writer["fn"]) => unknown): Step {
  return (engine, shape, size) => {
    const fn = write(engine, shape, size);
    return () => work(fn);
  };
}

function textSteps(
  format: string,
  textOf: (shape: Shape, size: number) => string,
  reader: typeof readMir,
): Record<string, Step> {
  const read = (engine: Engine, text: string): LlvmModule => reader(engine, text, { target: "riscv64" });
  return {
    [`read ${format}`](engine, shape, size) {
      const text = textOf(shape, size);
      return () => read(engine, text);
    },
    [`optimize and print ${format}`](engine, shape, size) {
      const module = read(engine, textOf(shape, size));
      return () => [module.functions[0].run(), module.print()];
    },
  };
}

function compileWasm(options: CompileOptions): Step {
  return (engine, shape, size) => {
    const bytecode = bytecodeOf(codeOf(shape, size));
    return () => {
      try {
        wasmOf(engine, bytecode).compile(options);
      } catch (error) {
        // Some shapes need more locals than Wasm allows. That shows only once the code has been emitted.
        if (!(error instanceof LimitError && error.message.includes("locals"))) throw error;
      }
    };
  };
}

export const STEPS: Readonly<Record<string, Step>> = {
  build: (engine, shape, size) => () => write(engine, shape, size),
  ...Object.fromEntries(PASS_CASES.map(passStep)),
  "default pipeline": onBuilt((fn) => fn.run()),
  verify: onBuilt((fn) => fn.run([], { verify: true })),
  "read back": onBuilt((fn) => fn.read()),
  print: onBuilt((fn) => fn.print()),
  ...textSteps("MIR", mirOf, readMir),
  ...textSteps("IR", (shape, size) => irOf(codeOf(shape, size)), readIr),
  "Wasm as written": compileWasm({ passes: [] }),
  "Wasm optimized": compileWasm({}),
};
