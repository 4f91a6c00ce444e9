// All that is recorded about one function: its steps, its estimates, and those remarks that still hold.
import { Trait, View } from "../../assembly/abi/ir.js";
import { Remark as Kind } from "../../assembly/abi/remarks.js";
import type { FunctionView, Provenance } from "../machine/provenance.js";
import type { PassName } from "../runtime/pass-table.js";
import type { Estimates, FunctionData, Summary, WasmCode } from "./data.js";
import { Describer, type Note } from "./describe.js";
import { counted } from "./figures.js";
import { History } from "./history.js";
import { type Entry, estimate, takeLog } from "./log.js";
import { type Remark, tagText } from "./remark.js";
import { Sites } from "./sites.js";

/** After one of these the instruction is another, so earlier reasons for leaving it no longer hold. */
const REWRITES: readonly Kind[] = [Kind.Forwarded, Kind.Promoted, Kind.Folded];

export class FunctionRecord {
  readonly #func: FunctionView;
  readonly #provenance: Provenance;
  readonly #history = new History();
  readonly #sites: Sites;
  readonly #changes: Note[] = [];
  /** By instruction id, then by pass: the latest reason. */
  readonly #reasons = new Map<number, Map<Remark["pass"], Note>>();
  /** By block: how many trips of its loop now make one round. */
  readonly #unrolled = new Map<number, number>();
  readonly #before: Estimates;
  #after: Estimates;
  #isUndone = false;
  /** For a Wasm function, once its module has been written. */
  code: (() => WasmCode) | undefined;

  constructor(func: FunctionView, provenance: Provenance, stacks: readonly (Error | undefined)[]) {
    this.#func = func;
    this.#provenance = provenance;
    this.#sites = new Sites(provenance, this.#history, stacks);
    this.#history.addStep(func, "");
    this.#after = this.#before = estimate(func);
  }

  get name(): string {
    return this.#func.name;
  }

  /** For the log of what was folded as a Wasm function was lifted. */
  afterLifting(entries: readonly Entry[]): void {
    const subjects = entries.map(({ subject }) => subject);
    this.#history.addRemoved(this.#func, subjects);
    this.#takeNotes(entries, "read");
  }

  afterPass(pass: PassName, hasChanged: boolean): void {
    const entries = takeLog(this.#func.runtime);
    if (hasChanged) this.#history.addStep(this.#func, pass);
    this.#takeNotes(hasChanged ? [...entries, ...this.#removedCopies(entries)] : entries, pass);
  }

  /** Passes drop a copy in passing, and say nothing of it. */
  #removedCopies(entries: readonly Entry[]): Entry[] {
    const columns = this.#func.columns();
    const told = new Set(entries.map(({ subject }) => subject));
    const isCopy = (instr: number): boolean =>
      instr <= columns.lastBuilt && (this.#func.target.traits[columns.get(View.InstrOpcode, instr)] & Trait.Copy) !== 0;
    const copies = this.#history.latestRemovals().filter((instr) => isCopy(instr) && !told.has(instr));
    return copies.map((subject) => ({ kind: Kind.Folded, subject, other: 0, amount: 0 }));
  }

  #takeNotes(entries: readonly Entry[], pass: Remark["pass"]): void {
    this.#history.passes.push([pass, this.#history.steps.length - 1]);
    if (!entries.length) return;
    const describer = new Describer(this.#func, this.#provenance, this.#history, this.#sites);
    for (const entry of entries) {
      const block = entry.kind === Kind.Unrolled && this.#history.blockOf(entry.subject);
      if (block) this.#unrolled.set(block.id, entry.amount * (this.#unrolled.get(block.id) ?? 1));
      const note = describer.describe(entry, pass);
      if (!note) continue;
      const reasons = this.#reasons.get(entry.subject);
      if (note.data.isMissed) {
        this.#reasons.set(entry.subject, (reasons ?? new Map<Remark["pass"], Note>()).set(pass, note));
        continue;
      }
      this.#changes.push(note);
      if (REWRITES.includes(entry.kind)) reasons?.clear();
      else reasons?.delete(pass);
    }
  }

  afterRun(): void {
    if (this.#history.steps.length > 1) this.#after = estimate(this.#func, this.#unrolled);
  }

  /** The function keeps the code that it had. */
  undo(): void {
    this.#isUndone = true;
  }

  /** In the order in which their instructions were built, and for each in the order of the passes. */
  remarks(): Remark[] {
    const remarks = this.#notes().map(({ remark }) => remark);
    const changes = remarks.filter(({ outcome }) => outcome === "changed");
    if (!this.#isUndone || !changes.length) return remarks;
    const [{ instruction }] = changes;
    const message = `the function keeps its old code, since ${counted(changes.length, "change")} gained too little for the size of the new`;
    return [
      {
        function: this.name,
        pass: "emit",
        outcome: "missed",
        kind: "no-gain",
        instruction,
        amount: changes.length,
        message,
      },
      ...remarks.filter(({ outcome }) => outcome === "missed"),
    ];
  }

  summary(): Summary {
    const notes = this.#notes();
    const missed = notes.filter(({ data }) => data.isMissed).length;
    const { cost } = this.#before;
    const isUndone = this.#isUndone;
    // A pass may change the code in ways that no remark tells, as by dropping a block.
    const changed = Math.max(notes.length - missed, Number(this.#history.steps.length > 1));
    const outcome = isUndone ? { gain: 0, changed: 0 } : { gain: cost - this.#after.cost, changed };
    return { name: this.name, cost, ...outcome, missed, isUndone };
  }

  data(): FunctionData {
    const { lines, steps, passes } = this.#history;
    const sourceLines: Record<number, number> = {};
    const tags: Record<number, string | undefined> = {};
    for (const line of steps[0].blocks.flatMap((block) => block.lines)) {
      const [instr] = lines[line];
      const { location, offset, inlinedFrom, tag } = this.#sites.of(instr, instr) ?? {};
      if (location) sourceLines[instr] = location.line;
      if (offset) tags[instr] = `0x${offset.toString(16)}${inlinedFrom ? ` in ${inlinedFrom}` : ""}`;
      if (tag !== undefined) tags[instr] = tagText(tag);
    }
    const remarks = this.#notes().map(({ data }) => data);
    return {
      lines,
      sourceLines,
      tags,
      steps,
      passes,
      before: this.#before,
      after: this.#after,
      remarks,
      wasm: this.code?.(),
    };
  }

  #notes(): Note[] {
    const verdicts = new Map<Note, boolean>();
    const reasons = [...this.#reasons.values()].flatMap((byPass) => [...byPass.values()]);
    const standing = reasons.filter((note) => this.#stillHolds(note, verdicts));
    const distinct = new Map([...this.#changes, ...standing].map((note) => [note.key, note]));
    return [...distinct.values()].sort((a, b) => a.data.instr - b.data.instr || a.data.run - b.data.run);
  }

  /** A reason lapses with its instruction, with the one to blame, and with the reason of the input that it waits for. */
  #stillHolds(reason: Note, verdicts: Map<Note, boolean>): boolean {
    const isGone = (instr: number): boolean => !this.#history.blockOf(instr);
    const chain: Note[] = [];
    let holds = true;
    for (let note: Note | undefined = reason; note && holds && !verdicts.has(note);) {
      const { kind, subject, other }: Note["entry"] = note.entry;
      chain.push(note);
      holds = !isGone(subject) && !(note.remark.other && isGone(other));
      note = kind === Kind.InputStays ? this.#reasons.get(other)?.get(note.remark.pass) : undefined;
      if (note && verdicts.get(note) === false) holds = false;
    }
    for (const note of chain) verdicts.set(note, holds);
    return verdicts.get(reason) === true;
  }
}
