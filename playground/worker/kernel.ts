// A script that builds Wasm. One that fills the given `module` is timed, and one that compiles by itself is only watched.
import { type CompileOptions, optimize, type WasmModule, wasmModule } from "windlass/wasm";
import type { ModuleState } from "../../host/wasm/builder/parts.js";
import type { Result, Times } from "../messages.js";
import { errorAt } from "./faults.js";
import { consoleFor, packagesOf } from "./packages.js";
import { race } from "./race.js";
import { runScript } from "./script.js";
import { Session } from "./session.js";

/** The innermost Wasm frame of a stack trace. */
const TRAP_OFFSET = /wasm-function\[\d+\]:(0x[\da-f]+)/;

/** Runs the script. Returns the given module, unless the script has done without it. */
async function build(session: Session, { passes }: CompileOptions, notes: string[]): Promise<WasmModule | undefined> {
  let isGivenUsed = true;
  const chosen = <Options extends CompileOptions>(given?: Options): Options => {
    isGivenUsed = false;
    return { ...(!given?.effort && { passes }), ...given } as Options;
  };
  const packages = packagesOf(session, {
    optimize: (engine, bytes, options) => optimize(engine, bytes, chosen(options)),
    wasmModule(engine) {
      const own = wasmModule(engine);
      const compile = own.compile.bind(own);
      return Object.assign(own, { compile: (options?: CompileOptions) => compile(chosen(options)) });
    },
  });
  const module = exportingMemories(wasmModule(session.engine));
  await runScript(session.job.text, { module, console: consoleFor(notes) }, packages);
  return isGivenUsed ? module : undefined;
}

/** Only a memory that is exported can be compared. */
function exportingMemories(module: WasmModule): WasmModule {
  const addMemory = module.memory.bind(module);
  let count = 0;
  module.memory = (options) => {
    const memory = addMemory(options);
    module.export(`playground memory ${count++}`, memory);
    return memory;
  };
  return module;
}

export async function runKernel(session: Session, report: (result: Result) => void): Promise<Times | undefined> {
  const { offered, passes } = session.planFor(["wasm", "ssa"]);
  const notes: string[] = [];
  const optimized = (await build(session, { passes }, notes))?.compile({ passes });
  report({ passes: offered, notes, isTimed: !!optimized });
  if (!optimized) return undefined;

  const plain = (await build(new Session(session.job), {}, [])) as WasmModule & { state: ModuleState };
  // An origin is then the stack of the call that built the instruction, and no longer its tag.
  plain.state.originOf = (origin) => plain.state.stacks[origin];
  let stackAt = (_offset: number): unknown => undefined;
  const written = plain.compile({ passes: [], onOrigins: (originAt) => (stackAt = originAt) });
  return race(written, optimized, (trap, isAsWritten) => {
    if (!isAsWritten)
      return new Error(`Only the optimized code traps: ${trap.message}. Is all that you declared true?`);
    const offset = Number(TRAP_OFFSET.exec(trap.stack ?? "")?.[1]);
    return errorAt(stackAt(offset) as Error | undefined, `The kernel traps as it is written: ${trap.message}`);
  });
}
