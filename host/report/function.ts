// All that is recorded about one function. It turns the engine's entries into remarks about the user's instructions.
import { OperandBit, OperandKind, Trait, View } from "../../assembly/abi/ir.js";
import { Counter } from "../../assembly/abi/passes.js";
import { Remark as Kind, RemarkRange } from "../../assembly/abi/remarks.js";
import type { Columns } from "../columns.js";
import type { Provenance } from "../observer.js";
import type { PassName } from "../passes/table.js";
import type { Unit } from "../unit.js";
import type { Estimates, FunctionData, RemarkData, Summary } from "./data.js";
import { History } from "./history.js";
import { callerIn, locate } from "./locations.js";
import { type Entry, estimate, takeLog } from "./log.js";
import type { Location, Remark, Site } from "./remark.js";
import { type Facts, type Noun, refusalOf, WORDINGS } from "./wording.js";

interface Note {
  readonly remark: Remark;
  readonly data: RemarkData;
  /** The instruction that the pass spoke of, which may be a copy of the user's. */
  readonly subject: number;
  /** Notes with the same key say the same. */
  readonly key: string;
}

const NOUNS: readonly (readonly [Trait, Noun])[] = [
  [Trait.Call, "call"],
  [Trait.Stores, "store"],
  [Trait.Loads, "load"],
];

/** After one of these the instruction is another, so earlier reasons for leaving it no longer hold. */
const REWRITES: readonly Kind[] = [Kind.Forwarded, Kind.Promoted, Kind.Folded];

export class FunctionRecord {
  readonly #unit: Unit;
  readonly #provenance: Provenance;
  /** By instruction id: the stack of the call that built it. */
  readonly #stacks: readonly (Error | undefined)[];
  readonly #history = new History();
  readonly #sites = new Map<number, Site>();
  readonly #changes: Note[] = [];
  /** By instruction id, then by pass: the latest reason. */
  readonly #reasons = new Map<number, Map<PassName, Note>>();
  readonly #before: Estimates;
  #after: Estimates;

  constructor(unit: Unit, provenance: Provenance, stacks: readonly (Error | undefined)[]) {
    this.#unit = unit;
    this.#provenance = provenance;
    this.#stacks = stacks;
    this.#history.addStep(unit, "");
    this.#after = this.#before = estimate(unit);
  }

  afterPass(pass: PassName): void {
    const { core } = this.#unit;
    const entries = takeLog(core);
    if (core.words[core.counters + Counter.Edits]) this.#history.addStep(this.#unit, pass);
    const columns = this.#unit.columns();
    for (const entry of entries) {
      const note = this.#describe(entry, pass, columns);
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
    if (this.#history.steps.length > 1) this.#after = estimate(this.#unit);
  }

  /** In the order in which their instructions were built, and for each in the order of the passes. */
  remarks(): Remark[] {
    return this.#notes().map(({ remark }) => remark);
  }

  summary(): Summary {
    const notes = this.#notes();
    const missed = notes.filter(({ data }) => data.isMissed).length;
    const { cost } = this.#before;
    return { name: this.#unit.name, cost, gain: cost - this.#after.cost, changed: notes.length - missed, missed };
  }

  data(): FunctionData {
    const { lines, steps } = this.#history;
    const sourceLines: Record<number, number> = {};
    for (const line of steps[0].blocks.flatMap((block) => block.lines)) {
      const location = this.#locate(lines[line][0]);
      if (location) sourceLines[lines[line][0]] = location.line;
    }
    const remarks = this.#notes().map(({ data }) => data);
    return { lines, sourceLines, steps, before: this.#before, after: this.#after, remarks };
  }

  #notes(): Note[] {
    const reasons = [...this.#reasons.values()].flatMap((byPass) => [...byPass.values()]);
    const standing = reasons.filter(({ subject }) => this.#history.blockOf(subject));
    const distinct = new Map([...this.#changes, ...standing].map((note) => [note.key, note]));
    return [...distinct.values()].sort((a, b) => a.data.instr - b.data.instr || a.data.step - b.data.step);
  }

  /** Undefined for an entry about an instruction that the user never sees. */
  #describe({ kind, subject, other, amount }: Entry, pass: PassName, columns: Columns): Note | undefined {
    const originOf = (id: number): number => id && columns.get(View.InstrOrigin, id);
    const instr = originOf(subject) || subject;
    const instruction = this.#site(instr, instr);
    const wording = WORDINGS[kind];
    if (!instruction || !wording) return undefined;
    // The Wasm builder folds a constant address into its access, and leaves the constant behind.
    if (kind === Kind.Dead && this.#provenance.door === "wasm" && this.#opcodeOf(subject, columns).endsWith(".const"))
      return undefined;

    const culprit = this.#callAround(other, columns) ?? other;
    const otherId = this.#history.firstText(culprit) === undefined ? originOf(culprit) : culprit;
    const otherSite = this.#site(otherId, originOf(otherId));
    const otherNoun = otherSite && this.#nounOf(otherId, columns);
    const isMade = originOf(otherId) !== otherId;
    const mention =
      otherSite && mentionOf(otherSite, otherNoun ?? this.#opcodeOf(otherId, columns), instruction, isMade);
    const facts: Facts = {
      door: this.#provenance.door,
      pass,
      noun: this.#nounOf(subject, columns),
      block: this.#history.blockOf(subject)?.name,
      other: mention,
      otherNoun,
      amount,
      register: this.#unit.target.registers.names.list[amount],
      limit: this.#limitFor(subject, columns),
    };
    const isMissed = kind >= Number(RemarkRange.FirstReason);
    const message = `${isMissed ? `${refusalOf(pass)}: ` : ""}${wording.words(facts)}`;
    const hint = wording.hint?.(facts);
    const remark = {
      function: this.#unit.name,
      pass,
      outcome: isMissed ? "missed" : "changed",
      kind: wording.name,
      instruction,
      ...(otherSite && { other: otherSite }),
      ...(wording.hasAmount && amount ? { amount } : {}),
      message,
      ...(hint && { hint }),
    } as Remark;
    const step = this.#history.steps.length - 1;
    const data = { step, pass, isMissed, instr, other: otherId, message, mention, hint };
    return {
      remark,
      data,
      subject,
      key: `${instr} ${pass} ${kind} ${isMissed ? 0 : otherId} ${kind === Kind.Rebased ? amount : 0}`,
    };
  }

  #site(instr: number, origin: number): Site | undefined {
    const text = this.#history.firstText(instr);
    let site = this.#sites.get(instr);
    if (site || text === undefined) return site;
    const location = this.#locate(origin);
    const tag = this.#provenance.tags?.[origin];
    site = { text, ...(location && { location }), ...(tag !== undefined && { tag }) };
    this.#sites.set(instr, site);
    return site;
  }

  #locate(instr: number): Location | undefined {
    const { source, lineStarts } = this.#provenance;
    const offset = instr ? lineStarts?.[instr] : undefined;
    if (source && offset !== undefined) return locate(source, offset);
    const stack = this.#stacks[instr];
    return stack && callerIn(stack);
  }

  #opcodeOf(instr: number, columns: Columns): string {
    return this.#unit.target.opcodes.list[columns.get(View.InstrOpcode, instr)];
  }

  /** LLVM brackets a call with two markers. A pass meets one of those first, but the call is what a user knows. */
  #callAround(instr: number, columns: Columns): number | undefined {
    const marker = instr && /^ADJCALLSTACK(UP|DOWN)/.exec(this.#opcodeOf(instr, columns));
    if (!marker) return undefined;
    // For an instruction that is still there, the survivor's column holds the one before it.
    const direction = marker[1] === "UP" ? View.InstrSurvivor : View.InstrNext;
    for (let at = instr; at; at = columns.get(direction, at)) if (this.#nounOf(at, columns) === "call") return at;
    return undefined;
  }

  #nounOf(instr: number, columns: Columns): Noun | undefined {
    const traits = this.#unit.target.traits[columns.get(View.InstrOpcode, instr)];
    return NOUNS.find(([trait]) => traits & trait)?.[1];
  }

  #limitFor(instr: number, columns: Columns): number | undefined {
    const op = columns.get(View.InstrOperands, instr);
    const info = op < columns.get(View.InstrOperandsEnd, instr) ? columns.get(View.OperandInfo, op) : 0;
    if ((info & (OperandBit.Kind | OperandBit.Def)) !== (OperandKind.Virtual | OperandBit.Def)) return undefined;
    const { file, limit } = this.#unit.target.classes;
    const index = file[columns.get(View.RegClass, columns.get(View.OperandValue, op))];
    return index ? limit[index] : undefined;
  }
}

/** Names `other` by its place, where that tells it from `subject`, and otherwise by its text. */
function mentionOf(other: Site, noun: string, subject: Site, isMade: boolean): string {
  const { location: there } = other;
  const { location: here } = subject;
  if (isMade) return `the new \`${other.text.split(/(?::\w+)? = /)[0]}\``;
  if (!there || (there.line === here?.line && there.column === here.column && there.file === here.file))
    return `the ${noun} \`${other.text}\``;
  if (there.file !== here?.file) return `the ${noun} at ${there.file}:${there.line}:${there.column}`;
  return `the ${noun} at line ${there.line}${there.line === here.line ? `, column ${there.column}` : ""}`;
}
