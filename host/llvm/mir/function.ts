// One function of a MIR file: reading it into the engine, and the edits that bring its text up to date.
import { FunctionFlag, View } from "../../../assembly/abi/ir.js";
import type { Columns } from "../../columns.js";
import type { Core } from "../../core.js";
import type { RunOptions, RunResult, Stage } from "../../passes/table.js";
import type { Description } from "../../target/description.js";
import type { Body } from "../../text/body.js";
import { BodyReader } from "../../text/read-body.js";
import { Reprinter } from "../../text/reprint.js";
import type { Edit, Source, Span } from "../../text/source.js";
import { Unit } from "../../unit.js";
import { type Document, field, items, scalar } from "./documents.js";
import { functionFlags, type IrIndex } from "./ir-index.js";
import { MirMemory } from "./memory.js";
import { instructionEdits } from "./references.js";

const idOf = field("id");
const classOf = field("class");

export class MirFunction {
  readonly name: string;
  readonly #unit: Unit;
  readonly #source: Source;
  readonly #document: Document;
  readonly #body: Body;
  readonly #bodySpan: Span;
  readonly #nameAt: number;
  /** By register id: where its class starts in the list of registers. */
  readonly #classStarts: number[] = [];

  constructor(core: Core, target: Description, source: Source, document: Document, index: IrIndex) {
    this.#source = source;
    this.#document = document;
    const name = document.get("name");
    if (!name) throw source.error([...document.values()][0].keyAt, 'a function needs a "name:"');
    this.#nameAt = name.keyAt;
    this.name = this.#setting("name") ?? "";
    this.#bodySpan = this.#findBody();
    const irFunction = index.function(this.name);
    // With no IR to say otherwise, any call may change the rounding mode.
    const flags = irFunction ? functionFlags(irFunction.header) : FunctionFlag.StrictFp;
    const isLivenessGiven = this.#setting("tracksRegLiveness") === "true";
    this.#unit = new Unit(core, target, this.name, flags | (isLivenessGiven ? FunctionFlag.LivenessGiven : 0));
    try {
      const reader = new BodyReader(this.#unit, source, new MirMemory(this.#unit, source, document, index, irFunction));
      this.#body = reader.body;
      const { lineStarts } = this.#body;
      this.#unit.provenance = { door: "mir", source, lineStarts, listing: () => new Reprinter(this.#body) };
      this.#readRegisters(reader);
      reader.read(this.#bodySpan.start, this.#bodySpan.end);
      this.#unit.stages = this.#stages(reader.operands);
      this.#unit.isExempt = /\soptnone\b/.test(irFunction?.header ?? "");
      this.#unit.finish();
    } catch (error) {
      this.#unit.dispose();
      throw error;
    }
  }

  run(passes?: readonly string[], options?: RunOptions): RunResult {
    return this.#unit.run(passes, options, (reason) =>
      this.#source.error(this.#nameAt, `in "${this.name}": ${reason}`),
    );
  }

  print(): string {
    return new Reprinter(this.#body).body();
  }

  /** In no particular order. */
  edits(): Edit[] {
    if (!this.#unit.hasChanged) return [];
    const columns = this.#unit.columns();
    const body = { ...this.#bodySpan, text: this.print() };
    return [
      body,
      ...this.#classEdits(columns),
      ...instructionEdits(this.#body, this.#document, columns),
      ...this.#phiEdits(columns),
    ];
  }

  dispose(): void {
    this.#unit.dispose();
  }

  #setting(key: string): string | undefined {
    const entry = this.#document.get(key);
    return entry && scalar(this.#source.text.slice(entry.start, entry.end));
  }

  #findBody(): Span {
    const entry = this.#document.get("body");
    if (!entry) return { start: 0, end: 0 };
    const firstLineEnd = this.#source.lineEnd(entry.start);
    if (!/^[ \t]*(?:\|[-+\d]*[ \t]*)?(?:#.*)?$/.test(this.#source.text.slice(entry.start, firstLineEnd))) {
      throw this.#source.error(entry.start, 'expected "|" after "body:", and the blocks on the lines below');
    }
    return { start: Math.min(firstLineEnd + 1, entry.end), end: entry.end };
  }

  #readRegisters({ operands }: BodyReader): void {
    const source = this.#source;
    for (const item of items(source, this.#document.get("registers"))) {
      const id = idOf(source, item);
      const regClass = classOf(source, item);
      if (!id || !/^\d{1,9}$/.test(id.value) || !regClass)
        throw source.error(item.start, 'a register needs a number as its "id", and a "class"');
      const reg = operands.regId(Number(id.value), id.start);
      operands.setClass(reg, regClass.value, regClass.start);
      this.#classStarts[reg] = regClass.start;
    }
  }

  #stages({ hasVirtual, isSsa }: BodyReader["operands"]): Stage[] {
    const saysSsa = this.#setting("isSSA");
    if (hasVirtual) return isSsa && saysSsa !== "false" ? ["ssa"] : ["neither"];
    if (saysSsa === "false") return ["allocated"];
    return saysSsa === "true" ? ["ssa", "allocated"] : ["allocated", "ssa"];
  }

  #classEdits(columns: Columns): Edit[] {
    const { list } = this.#unit.target.classes.names;
    const edits: Edit[] = [];
    this.#classStarts.forEach((start, reg) => {
      const was = this.#body.classes[reg];
      const now = columns.get(View.RegClass, reg);
      if (now !== was) edits.push({ start, end: start + list[was].length, text: list[now] });
    });
    return edits;
  }

  /** A function that had no phis may have gained one. */
  #phiEdits(columns: Columns): Edit[] {
    const entry = this.#document.get("noPhis");
    if (!entry || this.#setting("noPhis") !== "true") return [];
    const startsWithPhi = (block: number): boolean =>
      columns.get(View.InstrOpcode, columns.get(View.BlockFirst, block)) === this.#unit.target.phi;
    return columns.list(columns.entry, View.BlockNext).some(startsWithPhi) ? [{ ...entry, text: " false\n" }] : [];
  }
}
