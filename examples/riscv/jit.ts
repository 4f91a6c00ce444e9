// Runs a guest by translating its code when it is first reached. Each translation is a Wasm module of its own.
import type { Engine } from "windlass";
import { type CompileOptions, type WasmModule, wasmModule } from "windlass/wasm";
import { decode } from "./decode.js";
import { HALTED, type Machine, RAM_SIZE } from "./machine.js";
import { isLeftOut, translate } from "./translate.js";

/** Exports `run(pc)`, which goes from one translation to the next, and returns the first address that has none. */
function writeDispatcher(module: WasmModule): void {
  const translations = module.importTable("env", "translations", "funcref");
  const signature = module.signature([], ["i32"]);
  module.exportFunction("run", ["i32"], ["i32"], (f, start) => {
    const pc = f.variable(start);
    f.loop(() => {
      const index = f.i32.shr_u(pc.get(), f.i32.const(2));
      f.if(f.ref.is_null(f.table.get(translations, index)), () => f.return(pc.get()));
      pc.set(f.call_indirect(translations, signature, index));
    });
  });
}

export class Jit {
  /** How long windlass has taken over each translation, in milliseconds. */
  readonly compileTimes: number[] = [];
  readonly #translations = new WebAssembly.Table({ element: "anyfunc", initial: RAM_SIZE / 4 });
  readonly #dispatch: (pc: number) => number;

  constructor(
    readonly engine: Engine,
    readonly machine: Machine,
    readonly options?: CompileOptions,
  ) {
    this.#dispatch = this.#instantiate(this.#compile(writeDispatcher));
  }

  /** Runs the program from its start. Translations stay for the next run. */
  run(): void {
    const { machine } = this;
    for (let pc = machine.reset(); pc !== HALTED;) {
      pc = this.#dispatch(pc);
      const instruction = decode(machine.view.getInt32(pc, true), pc);
      if (!isLeftOut(instruction)) {
        this.#translate(pc);
      } else if (instruction.name === "ecall") {
        machine.retired[0]++;
        pc = machine.systemCall(pc);
      } else {
        throw new Error(`illegal instruction at 0x${pc.toString(16)}`);
      }
    }
  }

  #translate(pc: number): void {
    const start = performance.now();
    const bytes = this.#compile((module) => translate(module, this.machine, pc));
    this.compileTimes.push(performance.now() - start);
    this.#translations.set(pc >> 2, this.#instantiate(bytes));
  }

  #compile(write: (module: WasmModule) => void): BufferSource {
    const module = wasmModule(this.engine);
    write(module);
    return module.compile(this.options);
  }

  #instantiate(bytes: BufferSource): (pc: number) => number {
    const env = { memory: this.machine.memory, translations: this.#translations };
    return new WebAssembly.Instance(new WebAssembly.Module(bytes), { env }).exports.run as (pc: number) => number;
  }
}
