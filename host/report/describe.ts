// Turns the engine's entries, which hold only ids, into remarks about the user's instructions.
import { OperandBit, OperandKind, Trait, View } from "../../assembly/abi/ir.js";
import { Remark as Kind, RemarkRange } from "../../assembly/abi/remarks.js";
import type { Columns } from "../machine/columns.js";
import { type FunctionView, isWasm, type Listing, type Provenance } from "../machine/provenance.js";
import type { RemarkData } from "./data.js";
import type { Actor } from "./actor.js";
import { hintFor } from "./hints.js";
import type { History } from "./history.js";
import type { Entry } from "./log.js";
import { placeOf, type Remark, type Site, tagText } from "./remark.js";
import type { Sites } from "./sites.js";
import { type Facts, type Noun, refusalOf, WORDINGS } from "./wording.js";

export interface Note {
  readonly remark: Remark;
  readonly data: RemarkData;
  /** What the pass said. Its instructions may be copies of the user's. */
  readonly entry: Entry;
  /** Notes with the same key say the same. */
  readonly key: string;
}

const NOUNS: readonly (readonly [Trait, Noun])[] = [
  [Trait.Call, "call"],
  [Trait.Stores, "store"],
  [Trait.Loads, "load"],
];

/** As both builders print them. */
const REGION = / (?:from|into) (?:custom )?("(?:[^"\\]|\\.)*")/g;
const CALLEE = /[@&]("(?:[^"\\]|\\.)*"|[\w.$]+)/;

/** Serves for the entries of one pass, and holds until the engine is next called. */
export class Describer {
  readonly #func: FunctionView;
  readonly #frontEnd: Provenance["frontEnd"];
  readonly #written: Provenance["written"];
  readonly #isPastMemory: Provenance["isPastMemory"];
  readonly #columns: Columns;
  readonly #listing: Listing;
  readonly #history: History;
  readonly #sites: Sites;

  constructor(func: FunctionView, provenance: Provenance, history: History, sites: Sites) {
    this.#func = func;
    this.#frontEnd = provenance.frontEnd;
    this.#written = provenance.written;
    this.#isPastMemory = provenance.isPastMemory;
    this.#listing = provenance.listing();
    this.#columns = func.columns();
    this.#history = history;
    this.#sites = sites;
  }

  /** Undefined for an entry about an instruction that the user never sees. */
  describe(entry: Entry, pass: Remark["pass"]): Note | undefined {
    const { kind, subject, amount } = entry;
    const instr = this.#originOf(subject);
    const instruction = this.#sites.of(instr, instr);
    const wording = WORDINGS[kind];
    if (!instruction || !wording || this.#isIncidental(entry, pass)) return undefined;

    const culprit = this.#callAround(entry.other) ?? entry.other;
    const otherId = this.#asUserKnows(culprit);
    const other = this.#sites.of(otherId, this.#originOf(otherId));
    const isMissed = kind >= Number(RemarkRange.FirstReason);
    const blamed = this.#actor(culprit);
    const facts: Facts = {
      frontEnd: this.#frontEnd,
      pass,
      noun: this.#nounOf(subject),
      block: this.#history.blockOf(subject)?.name,
      other: other && (otherId === instr ? "a copy of it" : this.#mention(otherId, other, instruction)),
      isGone: !this.#history.blockOf(subject),
      isCopy: (this.#traitsOf(subject) & Trait.Copy) !== 0,
      hasMoved: this.#history.hasMoved(subject),
      isOtherOrdered: blamed.isOrdered,
      amount,
      register: this.#func.target.registers.names.list[amount],
      limit: this.#limitFor(subject),
    };
    const message = `${isMissed ? `${refusalOf(facts)}: ` : ""}${wording.words(facts)}`;
    const hint = isMissed || kind === Kind.Peeled ? hintFor(kind, facts, this.#actor(subject), blamed) : undefined;
    const remark = {
      function: this.#func.name,
      pass,
      outcome: isMissed ? "missed" : "changed",
      kind: wording.name,
      instruction,
      ...(other && { other }),
      ...(wording.hasAmount && amount ? { amount } : {}),
      message,
      ...hint,
    } as Remark;
    const data: RemarkData = {
      run: this.#history.passes.length - 1,
      pass,
      isMissed,
      instr,
      other: otherId,
      message,
      mention: facts.other,
      hint: hint?.hint,
      offset: instruction.offset,
      otherOffset: other?.offset,
    };
    const key = `${instr} ${pass} ${kind} ${isMissed ? 0 : otherId} ${kind === Kind.Rebased ? amount : 0}`;
    return { remark, data, entry, key };
  }

  /** Wasm has no phis, and passes other than `cse` forward only as a step of their own work. */
  #isIncidental({ kind, subject }: Entry, pass: Remark["pass"]): boolean {
    if (kind === Kind.Forwarded && pass !== "cse") return true;
    if (!isWasm(this.#frontEnd)) return false;
    // What becomes of a loop's copy is not what becomes of the user's line, which is still there.
    const origin = this.#originOf(subject);
    const isOfCopy = origin !== subject && kind < Number(RemarkRange.FirstReason) && this.#history.blockOf(origin);
    return !!isOfCopy || (this.#traitsOf(subject) & Trait.Phi) !== 0;
  }

  /** A copy goes by the instruction that it was made from. */
  #asUserKnows(instr: number): number {
    const origin = this.#originOf(instr);
    const isCopy = origin && this.#opcodeOf(origin) === this.#opcodeOf(instr);
    return isCopy || this.#history.firstText(instr) === undefined ? origin : instr;
  }

  /** Names `other` by its place, where that tells it from `subject`, and otherwise by its text. */
  #mention(instr: number, other: Site, subject: Site): string {
    if (this.#originOf(instr) !== instr) return `the new \`${other.text.split(/(?::\w+)? = /)[0]}\``;
    const { location: there } = other;
    const { location: here } = subject;
    const opcode = this.#opcodeOf(instr);
    const noun = (!opcode.startsWith("global.") && this.#nounOf(instr)) || opcode;
    const tag = other.tag === subject.tag ? undefined : tagText(other.tag);
    const tagged = tag ? ` (${tag})` : "";
    if (other.offset !== undefined && other.offset !== subject.offset) return `the ${noun} at ${placeOf(other)}`;
    if (!there || (there.line === here?.line && there.column === here.column && there.file === here.file))
      return `\`${other.text}\`${tagged}`;
    if (there.file !== here?.file) return `the ${noun} at ${there.file}:${there.line}:${there.column}${tagged}`;
    return `the ${noun} at line ${there.line}${there.line === here.line ? `, column ${there.column}` : ""}${tagged}`;
  }

  /** LLVM brackets a call with two markers. A pass meets one of those first, but the call is what a user knows. */
  #callAround(instr: number): number | undefined {
    const marker = instr && /^ADJCALLSTACK(UP|DOWN)/.exec(this.#opcodeOf(instr));
    if (!marker) return undefined;
    // For an instruction that is still there, the survivor's column holds the one before it.
    const direction = marker[1] === "UP" ? View.InstrSurvivor : View.InstrNext;
    for (let at = instr; at; at = this.#columns.get(direction, at)) if (this.#nounOf(at) === "call") return at;
    return undefined;
  }

  #actor(instr: number): Actor {
    const noun = instr ? this.#nounOf(instr) : undefined;
    const text =
      noun && (isWasm(this.#frontEnd) || this.#history.blockOf(instr)) ? this.#listing.instruction(instr) : "";
    const callee = noun === "call" && !text.includes("call_indirect") ? CALLEE.exec(text)?.[1] : undefined;
    const origin = this.#originOf(instr);
    const written = this.#written?.[origin];
    return {
      origin,
      noun: isWasm(this.#frontEnd) && /^(?:global|table)\./.test(this.#opcodeOf(instr)) ? undefined : noun,
      regions: [...new Set(Array.from(text.matchAll(REGION), (found) => found[1]))],
      callee,
      // No declaration reaches a tail call, or one whose exceptions are caught.
      importedAs: callee && this.#opcodeOf(instr) === "call" ? this.#listing.importName?.(callee) : undefined,
      isBulk: text.startsWith("memory."),
      hasResult: text.startsWith("%"),
      isInBounds: / :: \((?:read-only )?in-bounds /.test(text),
      hasListedEffects: noun === "call" && text.endsWith(" what it names)"),
      written,
      isPastMemory: written?.access?.isPastMemory ?? this.#isPastMemory?.[origin] ?? false,
      isOrdered: /\.atomic\.|\(volatile | (?:monotonic|acquire|release|acq_rel|seq_cst) /.test(text),
    };
  }

  #limitFor(instr: number): number | undefined {
    const columns = this.#columns;
    const op = columns.get(View.InstrOperands, instr);
    const info = op < columns.get(View.InstrOperandsEnd, instr) ? columns.get(View.OperandInfo, op) : 0;
    if ((info & (OperandBit.Kind | OperandBit.Def)) !== (OperandKind.Virtual | OperandBit.Def)) return undefined;
    const { file, limit } = this.#func.target.classes;
    const index = file[columns.get(View.RegClass, columns.get(View.OperandValue, op))];
    return index ? limit[index] : undefined;
  }

  #originOf(instr: number): number {
    return instr && this.#columns.origin(instr);
  }

  #opcodeOf(instr: number): string {
    return this.#func.target.opcodes.list[this.#columns.get(View.InstrOpcode, instr)];
  }

  #traitsOf(instr: number): number {
    return this.#func.target.traits[this.#columns.get(View.InstrOpcode, instr)];
  }

  #nounOf(instr: number): Noun | undefined {
    const traits = this.#traitsOf(instr);
    return NOUNS.find(([trait]) => traits & trait)?.[1];
  }
}
