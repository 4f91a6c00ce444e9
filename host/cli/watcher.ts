// Follows the passes for the flags that show what they do: it counts, times and prints, and serves the recorder.
import type { MachineFunction } from "../machine/function.js";
import type { Recorder } from "../report/recorder.js";
import { WasmFunction, type WasmSource } from "../report/wasm-function.js";
import type { Observer } from "../runtime/observer.js";
import type { PassName } from "../runtime/pass-table.js";
import type { Runtime } from "../runtime/runtime.js";
import type { Statistics, Stopwatch } from "./figures.js";
import type { Progress } from "./progress.js";

export interface Watch {
  readonly recorder: Recorder | undefined;
  readonly statistics: Statistics;
  readonly stopwatch: Stopwatch;
  readonly progress: Progress;
  readonly filter: (name: string) => boolean;
  /** The passes after which a function is printed. */
  readonly printed: readonly string[];
}

export class Watcher implements Observer {
  /** Whether the filter has let any function through. */
  hasMatched = false;
  #begun = 0;
  #name = "";
  #print = (): string => "";

  constructor(
    private readonly runtime: Runtime,
    private readonly watch: Watch,
  ) {}

  announce(name: string, print: () => string, count?: number): void {
    this.#name = name;
    this.#print = print;
    this.hasMatched ||= this.watch.filter(name);
    this.watch.progress.show(`optimizing ${++this.#begun}${count ? ` of ${count}` : ""}: ${name}`);
  }

  beforeRun(func: MachineFunction): void {
    this.watch.recorder?.beforeRun(func);
  }

  beforeLifting(): void {
    this.watch.recorder?.beforeLifting();
  }

  beforeWasmFunction(module: WasmSource, index: number): void {
    this.watch.stopwatch.stop("(read)");
    this.announce(module.functionName(index), () => new WasmFunction(this.runtime, module, index).print());
    this.watch.recorder?.beforeWasmFunction(module, index);
  }

  beforePass(): void {
    this.watch.recorder?.beforePass();
    this.watch.stopwatch.start();
  }

  afterPass(pass: PassName, hasChanged: boolean): void {
    const { stopwatch, statistics, recorder, printed, filter, progress } = this.watch;
    stopwatch.stop(pass);
    statistics.addPass(this.runtime, pass, hasChanged);
    recorder?.afterPass(pass, hasChanged);
    if (printed.includes(pass) && filter(this.#name)) progress.say(`# ${this.#name} after ${pass}\n${this.#print()}\n`);
  }

  afterRun(hasFinished: boolean, isUndone?: boolean): void {
    const { stopwatch, statistics, recorder } = this.watch;
    if (isUndone !== undefined) stopwatch.stop("(emit)");
    statistics.endFunction(isUndone);
    recorder?.afterRun(hasFinished, isUndone);
    stopwatch.start();
  }

  afterModule(bytes?: Uint8Array): void {
    this.watch.recorder?.afterModule(bytes);
  }
}
