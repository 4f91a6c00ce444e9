// Runs a guest by translating its code when it is first reached. Each translation is a Wasm module of its own, and
// they pass control to each other by tail calls, through a table. JavaScript runs only where that has no entry.
import type { Engine } from "windlass";
import { type CompileOptions, wasmModule } from "windlass/wasm";
import { decode } from "./decode.js";
import { HALTED, type Machine, RAM_SIZE } from "./machine.js";
import { isLeftOut, translate } from "./translate.js";

export class Jit {
  /** How long windlass has taken over each translation, in milliseconds. */
  readonly compileTimes: number[] = [];
  readonly #translations = new WebAssembly.Table({ element: "anyfunc", initial: RAM_SIZE / 4 });

  constructor(
    readonly engine: Engine,
    readonly machine: Machine,
    readonly options?: CompileOptions,
  ) {}

  /** Runs the program from its start. Translations stay for the next run. */
  run(): void {
    const { machine } = this;
    for (let pc = machine.reset(); pc !== HALTED;) {
      const translation = this.#translations.get(pc >> 2) as (() => number) | null;
      const instruction = decode(machine.view.getInt32(pc, true), pc);
      if (translation) {
        pc = translation();
      } else if (!isLeftOut(instruction)) {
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
    const module = wasmModule(this.engine);
    translate(module, this.machine, pc);
    const bytes = module.compile(this.options);
    this.compileTimes.push(performance.now() - start);
    const env = { memory: this.machine.memory, translations: this.#translations };
    this.#translations.set(pc >> 2, new WebAssembly.Instance(new WebAssembly.Module(bytes), { env }).exports.run);
  }
}
