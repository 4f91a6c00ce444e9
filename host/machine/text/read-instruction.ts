// Reads one instruction of a MIR body into the engine.
import { OperandBit, OperandKind, Trait } from "../../../assembly/abi/ir.js";
import type { Exports } from "../../runtime/runtime.js";
import type { Body } from "./body.js";
import { Char, startsWord } from "./characters.js";
import { type Entities, GENERIC_MIR } from "./entities.js";
import { OperandReader, type SlotFinder } from "./read-operands.js";
import type { Scanner } from "./scanner.js";
import { PROMISES } from "./spelling.js";
import { Role, type Word } from "./words.js";

/** The arguments of the engine's `addAccess`, but for the tag. */
export type AccessFacts = readonly [
  flags: number,
  size: number,
  object: number,
  offset: number,
  type: number,
  scopes: number,
  excludes: number,
];

/** What the text around a body knows about the names in it. */
export interface Surroundings {
  readonly slot: SlotFinder;
  /** Reads the memory operand at the cursor. */
  access(scanner: Scanner): AccessFacts;
}

const promise = (word: string): number => 1 << PROMISES.indexOf(word);
const FRAME_CODE = promise("frame-setup") | promise("frame-destroy");
const NO_FP_EXCEPTION = promise("nofpexcept");
const NO_MERGE = promise("nomerge");
const NO_CONVERGENT = promise("noconvergent");
const BUNDLED = Trait.Pinned | Trait.SideEffects;

export class InstructionReader {
  readonly operands: OperandReader;
  readonly #exports: Exports;
  readonly #accessTags = new Map<string, number>();
  readonly #accessFacts: AccessFacts[] = [];
  /** Those of the instruction at hand. */
  #promises = 0;
  #traits = 0;
  isInBundle = false;
  /** Whether a pass might put code into a bundle: just before a terminator, or before the use of a value. */
  hasFragileBundle = false;

  constructor(
    private readonly body: Body,
    private readonly scanner: Scanner,
    entities: Entities,
    private readonly surroundings: Surroundings,
  ) {
    this.#exports = body.func.open();
    this.operands = new OperandReader(body, scanner, entities, surroundings.slot);
  }

  /** `first` is the word that the line starts with, if it does with one. It began at `start`, and has been read. */
  read(block: number, line: number, start: number, first: Word | undefined): void {
    const { scanner, body, operands } = this;
    const virtuals = operands.virtuals;
    operands.beginInstr();
    const hasResults = first ? first.flag !== 0 : scanner.here === Char.Percent || scanner.here === Char.Dollar;
    if (hasResults) this.#readResults(first ? first.flag : 0);
    const results = operands.count;
    const opcode = this.#readOpcode(hasResults ? undefined : first);
    this.#traits = body.func.target.traits[opcode];
    const operandEnd = this.#readInputs();
    if (scanner.peek() === Char.Colon) this.#readAccesses();
    if (this.isInBundle || scanner.here === Char.OpenBrace) this.#bundle(operands.virtuals !== virtuals);
    const traits = this.#promises ? withPromises(this.#traits, this.#promises) : this.#traits;
    if (traits & Trait.Phi) this.#checkPhi(results, start);
    if (traits & Trait.Copy && (results !== 1 || operands.count < 2 || operands.kinds[1] > OperandKind.Physical)) {
      scanner.fail("a copy has one result and reads one register", start);
    }
    const isBarrier = (traits & Trait.Terminator) !== 0 && this.#namesSeveralBlocks();
    this.#exports.placeInstr(opcode, isBarrier ? traits | Trait.Barrier : traits, this.#promises, block, 0);
    body.lineStarts.push(line);
    body.operandEnds.push(operandEnd);
  }

  #readResults(firstFlags: number): void {
    const { scanner, operands } = this;
    let flags = firstFlags;
    do {
      operands.read(flags | OperandBit.Def, false);
      flags = 0;
    } while (scanner.take(Char.Comma));
    scanner.expect(Char.Equals);
  }

  #readOpcode(first: Word | undefined): number {
    const { scanner } = this;
    this.#promises = 0;
    for (let word = first; ; word = undefined) {
      if (!word) {
        scanner.peek();
        word = scanner.word();
      }
      const start = scanner.at - word.text.length;
      if (scanner.here === Char.Dot) {
        scanner.skipName();
        return this.body.func.target.opcodes.ids.get(scanner.text.slice(start, scanner.at)) ?? this.#refuse(start);
      }
      if (word.opcode) return word.opcode;
      this.#promises |= word.promise || this.#refuse(start);
    }
  }

  #refuse(start: number): never {
    const { scanner } = this;
    const word = scanner.text.slice(start, scanner.at);
    const reason = `unknown opcode "${word}" for ${this.body.func.target.name} in LLVM 22`;
    return scanner.fail(!word ? "expected an opcode" : word.startsWith("G_") ? GENERIC_MIR : reason, start);
  }

  /** Returns where the operands end, and the attachments start if there are any. */
  #readInputs(): number {
    const { scanner, operands } = this;
    const next = scanner.peek();
    if (next === Char.Newline || next === Char.Colon || next === Char.OpenBrace) return scanner.at;
    const isDebug = (this.#traits & Trait.Debug) !== 0;
    do {
      const word = operands.read(0, isDebug);
      if (word) return word.role === Role.None ? this.#readDirective(word) : this.#readAttachments();
    } while (scanner.take(Char.Comma));
    return scanner.at;
  }

  /** Call-frame information has a syntax of its own, and each piece of it stays as it is. */
  #readDirective({ text }: Word): number {
    const { scanner } = this;
    if (!(this.#traits & Trait.Pinned) || this.operands.count) scanner.fail(`expected an operand, not "${text}"`);
    do {
      if (this.#peekRole() >= Role.Attachment) return this.#readAttachments();
      this.operands.readSymbol(scanner.at);
    } while (scanner.take(Char.Comma));
    return scanner.at;
  }

  #readAttachments(): number {
    const { scanner } = this;
    const start = scanner.at;
    do {
      const role = this.#peekRole();
      if (role < Role.Attachment) scanner.fail('only attachments, such as "debug-location", can follow an attachment');
      if (role === Role.Anchor) this.#traits |= Trait.Pinned;
      scanner.skipItem();
    } while (scanner.take(Char.Comma));
    return start;
  }

  #peekRole(): Role {
    const { scanner } = this;
    if (!startsWord(scanner.peek())) return Role.None;
    const start = scanner.at;
    const { role } = scanner.word();
    scanner.at = start;
    return role;
  }

  #readAccesses(): void {
    const { scanner } = this;
    if (!scanner.takeText("::")) scanner.fail('expected "::" before the memory operands');
    do {
      if (scanner.peek() !== Char.Open) scanner.fail('expected "(" to start a memory operand');
      const start = scanner.at;
      scanner.skipBrackets();
      const text = scanner.text.slice(start, scanner.at);
      let tag = this.#accessTags.get(text);
      if (tag === undefined) {
        scanner.at = start;
        this.#accessFacts.push(this.surroundings.access(scanner));
        this.#accessTags.set(text, (tag = this.body.accesses.push(text) - 1));
      }
      const facts = this.#accessFacts[tag];
      this.#exports.addAccess(facts[0], facts[1], facts[2], facts[3], facts[4], facts[5], facts[6], tag);
    } while (scanner.take(Char.Comma));
  }

  #bundle(hasVirtual: boolean): void {
    const { scanner } = this;
    const endsEarly = this.#traits & Trait.Terminator && !(this.#traits & Trait.Return);
    if (hasVirtual || endsEarly) this.hasFragileBundle = true;
    if (scanner.take(Char.OpenBrace) && this.isInBundle) scanner.fail("bundles cannot be nested", scanner.at - 1);
    this.isInBundle = true;
    this.#traits |= BUNDLED;
  }

  #namesSeveralBlocks(): boolean {
    const { kinds, count } = this.operands;
    let blocks = 0;
    for (let at = 0; at < count; at++) if (kinds[at] === OperandKind.Block) blocks++;
    return blocks > 1;
  }

  #checkPhi(results: number, start: number): void {
    const { kinds, count } = this.operands;
    let isSound = results === 1 && count % 2 === 1 && kinds[0] === OperandKind.Virtual;
    for (let at = 1; isSound && at < count; at += 2) {
      isSound = kinds[at] === OperandKind.Virtual && kinds[at + 1] === OperandKind.Block;
    }
    if (!isSound) this.scanner.fail("a phi has one virtual result, and pairs of a virtual register and a block", start);
  }
}

function withPromises(traits: number, promises: number): number {
  if (promises & NO_FP_EXCEPTION) traits &= ~Trait.FpException;
  if (promises & NO_CONVERGENT) traits &= ~Trait.Convergent;
  if (promises & NO_MERGE) traits |= Trait.NoMerge;
  return promises & FRAME_CODE ? traits | Trait.Pinned : traits;
}
