// Everything that must scale: building, each pass under each of its policies, reading back, printing and reading text.
import { createEngine, type Engine, type PassName, type PassOptions } from "windlass";
import { readMir } from "windlass/llvm";
import { type OptionDefinition, PASSES } from "../../host/passes/table.js";
import { Writer } from "../writer.js";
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

function mirOf(shape: Shape, size: number): string {
  return `---\nname: f\nbody: |\n${write(createEngine(), shape, size).print()}...\n`;
}

function passSteps(pass: PassName): [string, Step][] {
  const { stages, options } = PASSES[pass];
  const isAllocated = (stages as readonly string[]).includes("allocated");
  const variants = Object.entries<OptionDefinition>(options)
    .filter(([option]) => option === "policy" || option === "form")
    .flatMap(([option, { choices = {} }]) =>
      Object.keys(choices).map((choice): [string, PassOptions] => [
        `${pass} (${choice})`,
        { [pass]: { [option]: choice } },
      ]),
    );
  return (variants.length ? variants : [[pass, {}] as const]).map(([name, settings]) => [
    name,
    (engine, shape, size) => {
      const fn = write(engine, shape, size, isAllocated);
      // Sinking has work only where code has been hoisted.
      if (pass.endsWith("sink")) fn.run(["licm"], { licm: { policy: "modern" } });
      return () => fn.run([pass], settings);
    },
  ]);
}

function onBuilt(work: (fn: Writer["fn"]) => unknown): Step {
  return (engine, shape, size) => {
    const fn = write(engine, shape, size);
    return () => work(fn);
  };
}

export const STEPS: Readonly<Record<string, Step>> = {
  build: (engine, shape, size) => () => write(engine, shape, size),
  ...Object.fromEntries((Object.keys(PASSES) as PassName[]).flatMap(passSteps)),
  "default pipeline": onBuilt((fn) => fn.run()),
  "read back": onBuilt((fn) => fn.read()),
  print: onBuilt((fn) => fn.print()),
  "read MIR": (engine, shape, size) => {
    const text = mirOf(shape, size);
    return () => readMir(engine, text, { target: "riscv64" });
  },
  "print MIR": (engine, shape, size) => {
    const module = readMir(engine, mirOf(shape, size), { target: "riscv64" });
    module.functions[0].run();
    return () => module.print();
  },
};
