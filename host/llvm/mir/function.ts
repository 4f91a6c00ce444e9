// One function of a MIR file: reading it into the engine, and the edits that bring its text up to date.
import { FunctionFlag, View } from "../../../assembly/abi/ir.js";
import type { Columns } from "../../machine/columns.js";
import type { Runtime } from "../../runtime/runtime.js";
import type { RunOptions, RunResult, Stage } from "../../runtime/pass-table.js";
import type { Description } from "../../machine/target/description.js";
import type { Body } from "../../machine/text/body.js";
import { BodyReader } from "../../machine/text/read-body.js";
import { Reprinter } from "../../machine/text/reprint.js";
import type { Edit, Source, Span } from "../../machine/text/source.js";
import { MachineFunction } from "../../machine/function.js";
import { finishFunction, runFunction } from "../../machine/run.js";
import type { Document, Entry } from "./documents.js";
import { functionFlags, type IrFunction, type IrIndex } from "./ir-index.js";
import { MirMemory } from "./memory.js";
import { flagImplicitNullTests, IMPLICIT_NULL_TEST } from "./null-tests.js";
import { reserveRegisters } from "./platform.js";
import { type CallSite, callSiteEdits, jumpTableEdits, readCallSites, substitutionEdits } from "./references.js";
import { classEdits, readRegisters } from "./registers.js";
import { scalar, truth } from "./values.js";

export class MirFunction {
  readonly name: string;
  readonly #func: MachineFunction;
  readonly #source: Source;
  readonly #document: Document;
  readonly #body: Body;
  readonly #bodySpan: Span;
  readonly #classStarts: number[];
  readonly #callSites: CallSite[];

  constructor(
    runtime: Runtime,
    target: Description,
    source: Source,
    document: Document,
    index: IrIndex,
    platform = "",
  ) {
    this.#source = source;
    this.#document = document;
    const name = document.get("name");
    if (!name) throw source.error((document.get("") as Entry).keyAt, 'a function needs a "name:"');
    this.name = scalar(source, name);
    this.#bodySpan = this.#findBody();
    const irFunction = index.function(this.name);
    // With no IR to say otherwise, any call may change the rounding mode.
    const flags = irFunction ? functionFlags(irFunction.header) : FunctionFlag.StrictFp;
    const liveness = this.#says("tracksRegLiveness") ? FunctionFlag.LivenessGiven : 0;
    const returnsTwice = this.#says("exposesReturnsTwice") || mayReturnTwice(index, irFunction);
    const semantics = FunctionFlag.StoresRetype | (returnsTwice ? FunctionFlag.ReturnsTwice : 0);
    const func = (this.#func = new MachineFunction(runtime, target, this.name, flags | liveness | semantics));
    try {
      reserveRegisters(func, platform, index, irFunction);
      const reader = new BodyReader(func, source, new MirMemory(func, source, document, index, irFunction));
      const body = (this.#body = reader.body);
      body.tracksLiveness = liveness !== 0;
      func.provenance = provenanceOf(body);
      this.#classStarts = readRegisters(reader, document.get("registers"));
      reader.read(this.#bodySpan.start, this.#bodySpan.end);
      if (irFunction && index.mentions(IMPLICIT_NULL_TEST)) flagImplicitNullTests(body, irFunction);
      this.#callSites = readCallSites(body, document);
      func.stages = this.#stages(reader);
      func.isExempt = reader.instructions.hasFragileBundle || /[\s){]optnone\b/.test(irFunction?.header ?? "");
      finishFunction(func);
    } catch (error) {
      func.dispose();
      throw error;
    }
  }

  run(passes?: readonly string[], options?: RunOptions): RunResult {
    return runFunction(this.#func, passes, options, (reason) =>
      this.#source.error((this.#document.get("name") as Entry).keyAt, `in "${this.name}": ${reason}`),
    );
  }

  print(): string {
    return new Reprinter(this.#body).body();
  }

  /** In no particular order. */
  edits(): Edit[] {
    if (!this.#func.hasChanged) return [];
    const columns = this.#func.columns();
    return [{ ...this.#bodySpan, text: this.print() }].concat(
      classEdits(this.#body, this.#classStarts, columns),
      callSiteEdits(this.#callSites, columns),
      jumpTableEdits(this.#body, this.#document, columns),
      substitutionEdits(this.#body, this.#document, columns),
      this.#phiEdits(columns),
    );
  }

  dispose(): void {
    this.#func.dispose();
  }

  #says(key: string): boolean | undefined {
    const entry = this.#document.get(key);
    if (!entry) return undefined;
    const value = truth(scalar(this.#source, entry));
    if (value === undefined) throw this.#source.error(entry.keyAt, `"${key}" must be true or false`);
    return value;
  }

  #findBody(): Span {
    const entry = this.#document.get("body");
    if (!entry) return { start: 0, end: 0 };
    const firstLineEnd = this.#source.lineEnd(entry.start);
    if (!/^(?:\|[-+\d]*|''|"")?[ \t]*(?:#.*)?$/.test(this.#source.text.slice(entry.start, firstLineEnd).trim())) {
      throw this.#source.error(entry.start, 'expected "|" after "body:", and the blocks on the lines below');
    }
    return { start: Math.min(firstLineEnd + 1, entry.end), end: entry.end };
  }

  #stages({ entities: { redefinition }, instructions }: BodyReader): Stage[] {
    const saysSsa = this.#says("isSSA");
    if (saysSsa && redefinition) {
      throw this.#source.error(redefinition, 'with "isSSA: true", a register must be defined once, and as a whole');
    }
    if (instructions.operands.virtuals) return redefinition || saysSsa === false ? ["neither"] : ["ssa"];
    if (saysSsa === false) return ["allocated"];
    // Code without virtual registers is in SSA form too, and llc says so. Only this key shows that they are yet to come.
    return saysSsa && this.#says("noVRegs") === false ? ["ssa", "allocated"] : ["allocated", "ssa"];
  }

  /** A function that had no phis may have gained one. */
  #phiEdits(columns: Columns): Edit[] {
    const entry = this.#document.get("noPhis");
    if (!entry || !truth(scalar(this.#source, entry))) return [];
    const startsWithPhi = (block: number): boolean =>
      columns.get(View.InstrOpcode, columns.get(View.BlockFirst, block)) === this.#func.target.phi;
    return columns.list(columns.entry, View.BlockNext).some(startsWithPhi) ? [{ ...entry, text: " false\n" }] : [];
  }
}

/** llc does not count the built-in `setjmp` when it says `exposesReturnsTwice`. */
function mayReturnTwice(index: IrIndex, ir: IrFunction | undefined): boolean {
  const builtIn = "@llvm.eh.sjlj.setjmp";
  return !!ir && index.mentions(builtIn) && ir.body.includes(builtIn);
}

/** Made here, since a closure made in the constructor would keep the reader and its tables alive. */
function provenanceOf(body: Body): MachineFunction["provenance"] {
  return { frontEnd: "mir", source: body.source, lineStarts: body.lineStarts, listing: () => new Reprinter(body) };
}
