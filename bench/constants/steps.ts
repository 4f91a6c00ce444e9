// What must scale on LLVM IR: reading, each pass under each of its policies, and printing.
import type { Engine, PassName, PassOptions } from "windlass";
import { type LlvmModule, readIr } from "windlass/llvm";
import type { IrShape } from "./shapes.js";

/** Does what is not to be timed, and returns what is. */
type Step = (engine: Engine, shape: IrShape, size: number) => () => unknown;

const LIKE_LLVM: PassOptions = { "const-hoist": { policy: "llvm" } };

function run(module: LlvmModule, passes: PassName[], options?: PassOptions): void {
  for (const fn of module.functions) fn.run(passes, options);
}

function pass(name: PassName, options?: PassOptions): Step {
  return (engine, shape, size) => {
    const text = shape.write(size);
    let module = readIr(engine, text);
    // When the engine's memory grows, V8 collects its whole heap. Among many small runs, that would be all the time.
    if (module.functions.length > 1) {
      run(module, [name], options);
      module.dispose();
      module = readIr(engine, text);
    }
    return () => run(module, [name], options);
  };
}

export const IR_STEPS: Readonly<Record<string, Step>> = {
  "read IR": (engine, shape, size) => {
    const text = shape.write(size);
    return () => readIr(engine, text);
  },
  "const-hoist (weighed)": pass("const-hoist"),
  "const-hoist (llvm)": pass("const-hoist", LIKE_LLVM),
  "phi-constants": pass("phi-constants"),
  "print IR": (engine, shape, size) => {
    const module = readIr(engine, shape.write(size));
    run(module, ["const-hoist", "phi-constants"], LIKE_LLVM);
    return () => module.print();
  },
};
