// One function of a file of LLVM IR.
import type { Runtime } from "../../runtime/runtime.js";
import type { Provenance } from "../../machine/provenance.js";
import type { RunOptions, RunResult } from "../../runtime/pass-table.js";
import { type Edit, Source } from "../../machine/text/source.js";
import { MachineFunction } from "../../machine/function.js";
import { finishFunction, runFunction } from "../../machine/run.js";
import { functionFlags } from "../mir/ir-index.js";
import type { TargetName } from "../targets/names.js";
import { readBody } from "./body.js";
import { keepIdioms } from "./idioms.js";
import { type Lifted, Lifter } from "./lift.js";
import type { Header, Outline } from "./outline.js";
import { IrPrinter } from "./print.js";
import type { Body } from "./syntax.js";
import { featuresOf, irTarget } from "./targets.js";

export class IrFunction {
  readonly name: string;
  readonly #func: MachineFunction;
  readonly #outline: Outline;
  readonly #body: Body;
  readonly #lifted: Lifted;

  constructor(runtime: Runtime, target: TargetName, outline: Outline, header: Header) {
    this.name = header.name;
    this.#outline = outline;
    const body = (this.#body = readBody(outline, header));
    const attributes = outline.attributesOf(header);
    const features = featuresOf(attributes);
    keepIdioms(body, target, features);
    const func = (this.#func = new MachineFunction(
      runtime,
      irTarget(target, features),
      this.name,
      functionFlags(attributes),
    ));
    func.stages = ["immediates"];
    func.isExempt = /\soptnone\s/.test(attributes) || body.hasUseOrder || outline.hasUseOrder;
    try {
      this.#lifted = new Lifter(func, outline, body).lift();
      func.provenance = this.#provenance();
      finishFunction(func);
    } catch (error) {
      func.dispose();
      throw error;
    }
  }

  run(passes?: readonly string[], options?: RunOptions): RunResult {
    return runFunction(this.#func, passes, options, (reason) =>
      this.#outline.source.error(this.#body.start, `in "${this.name}": ${reason}`),
    );
  }

  print(): string {
    const { start, end } = this.#body;
    const edits = this.edits().map((edit) => ({ ...edit, start: edit.start - start, end: edit.end - start }));
    return `${new Source(this.#outline.source.text.slice(start, end), "").edited(edits)}\n`;
  }

  edits(): Edit[] {
    return this.#func.hasChanged ? this.#printer().edits() : [];
  }

  dispose(): void {
    this.#func.dispose();
  }

  #provenance(): Provenance {
    return {
      frontEnd: "ir",
      source: this.#outline.source,
      lineStarts: this.#lifted.instructions.map((instruction) => (instruction ?? this.#body).start),
      listing: () => {
        const printer = this.#printer();
        return {
          instruction: (instr) =>
            printer
              .linesOf(instr)
              .map((line) => line.replace(/\s+/g, " "))
              .join("\n"),
          valueName: (reg) => `%${this.#lifted.names[reg] ?? "const"}`,
          blockName: (block) => `%${this.#body.blocks[block - 1].name}`,
        };
      },
    };
  }

  #printer(): IrPrinter {
    return new IrPrinter(this.#func, this.#outline, this.#body, this.#lifted);
  }
}
