// All that is recorded about one function: its steps, its estimates, and those remarks that still hold.
import { Remark as Kind } from "../../assembly/abi/remarks.js";
import type { FunctionView, Provenance } from "../machine/provenance.js";
import type { PassName } from "../runtime/pass-table.js";
import type { Estimates, FunctionData, Summary } from "./data.js";
import { Describer, type Note } from "./describe.js";
import { History } from "./history.js";
import { estimate, takeLog } from "./log.js";
import { offsetText, type Remark, tagText } from "./remark.js";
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
  readonly #reasons = new Map<number, Map<PassName, Note>>();
  /** By block: how many trips of its loop now make one round. */
  readonly #unrolled = new Map<number, number>();
  readonly #before: Estimates;
  #after: Estimates;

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

  afterPass(pass: PassName, hasChanged: boolean): void {
    const { runtime } = this.#func;
    const entries = takeLog(runtime);
    if (hasChanged) this.#history.addStep(this.#func, pass);
    if (!entries.length) return;
    const describer = new Describer(this.#func, this.#provenance, this.#history, this.#sites);
    for (const entry of entries) {
      const block = entry.kind === Kind.Unrolled && this.#history.blockOf(entry.subject);
      if (block) this.#unrolled.set(block.id, entry.amount * (this.#unrolled.get(block.id) ?? 1));
      const note = describer.describe(entry, pass);
      if (!note) continue;
      const reasons = this.#reasons.get(entry.subject);
      if (note.data.isMissed) {
        this.#reasons.set(entry.subject, (reasons ?? new Map<PassName, Note>()).set(pass, note));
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

  /** The function keeps the code that it had, so only the reasons about that code stand. */
  undo(): void {
    this.#changes.length = 0;
    this.#history.keepFirstStep();
    for (const reasons of this.#reasons.values()) {
      for (const [pass, note] of reasons) reasons.set(pass, { ...note, data: { ...note.data, step: 0 } });
    }
  }

  /** In the order in which their instructions were built, and for each in the order of the passes. */
  remarks(): Remark[] {
    return this.#notes().map(({ remark }) => remark);
  }

  summary(): Summary {
    const notes = this.#notes();
    const missed = notes.filter(({ data }) => data.isMissed).length;
    const { cost } = this.#before;
    return { name: this.name, cost, gain: cost - this.#after.cost, changed: notes.length - missed, missed };
  }

  data(): FunctionData {
    const { lines, steps } = this.#history;
    const sourceLines: Record<number, number> = {};
    const tags: Record<number, string | undefined> = {};
    for (const line of steps[0].blocks.flatMap((block) => block.lines)) {
      const [instr] = lines[line];
      const { location, offset, tag } = this.#sites.of(instr, instr) ?? {};
      if (location) sourceLines[instr] = location.line;
      if (offset) tags[instr] = offsetText(offset);
      if (tag !== undefined) tags[instr] = tagText(tag);
    }
    const remarks = this.#notes().map(({ data }) => data);
    return { lines, sourceLines, tags, steps, before: this.#before, after: this.#after, remarks };
  }

  #notes(): Note[] {
    const verdicts = new Map<Note, boolean>();
    const reasons = [...this.#reasons.values()].flatMap((byPass) => [...byPass.values()]);
    const standing = reasons.filter((note) => this.#stillHolds(note, verdicts));
    const distinct = new Map([...this.#changes, ...standing].map((note) => [note.key, note]));
    return [...distinct.values()].sort((a, b) => a.data.instr - b.data.instr || a.data.step - b.data.step);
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
