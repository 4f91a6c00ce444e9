// What each word of a MIR body means for one target. A word is looked up by where it stands in the text, so that
// reading makes no string for it.
import { OperandBit } from "../../../assembly/abi/ir.js";
import type { Description } from "../target/description.js";
import { PROMISES, REGISTER_WORDS } from "./spelling.js";

/** What a word means where an operand may stand, unless it is a register's flag. */
export const enum Role {
  None,
  /** Starts an operand that the engine only compares. */
  Symbol,
  /** Starts something that follows the operands, and only goes along with the instruction. */
  Attachment,
  /** The same, but other code depends on this very instruction having it. */
  Anchor,
}

const FLAGS = new Map<string, number>([
  ...REGISTER_WORDS,
  ["implicit", OperandBit.Implicit],
  ["implicit-def", OperandBit.Implicit | OperandBit.Def],
  ["def", OperandBit.Def],
]);

const ROLES: readonly (readonly [Role, RegExp])[] = [
  [Role.Symbol, /^(?:i\d+|half|bfloat|float|double|x86_fp80|fp128|ppc_fp128|target-flags|target-index|blockaddress)$/],
  [Role.Symbol, /^(?:intrinsic|intpred|floatpred|shufflemask|dbg-instr-ref|lanemask|liveout|distinct)$/],
  [Role.Attachment, /^(?:debug-location|debug-instr-number|pcsections|mmra)$/],
  [Role.Anchor, /^(?:pre-instr-symbol|post-instr-symbol|heap-alloc-marker|cfi-type|deactivation-symbol)$/],
];

/** Each meaning is 0 if the word does not have it. */
export class Word {
  readonly flag: number;
  readonly promise: number;
  readonly role: Role;
  readonly opcode: number;
  readonly register: number;
  readonly regClass: number;

  constructor(
    readonly text: string,
    target: Description,
    /** The next word in its bucket. */
    readonly next: Word | undefined,
  ) {
    this.flag = FLAGS.get(text) ?? 0;
    this.promise = PROMISES.includes(text) ? 1 << PROMISES.indexOf(text) : 0;
    this.role = ROLES.find(([, pattern]) => pattern.test(text))?.[0] ?? Role.None;
    this.opcode = target.opcodes.ids.get(text) ?? 0;
    this.register = target.registers.names.ids.get(text) ?? 0;
    this.regClass = target.classes.names.ids.get(text) ?? 0;
  }
}

const BUCKETS = 1 << 13;
/** With these two, no input makes the table large or its buckets long. */
const LONGEST_KEPT = 64;
const LONGEST_BUCKET = 6;
const vocabularies = new WeakMap<Description, Vocabulary>();

export const extendHash = (hash: number, code: number): number => (Math.imul(hash, 33) + code) | 0;

export class Vocabulary {
  readonly #buckets = new Array<Word | undefined>(BUCKETS).fill(undefined);

  private constructor(private readonly target: Description) {}

  static of(target: Description): Vocabulary {
    let vocabulary = vocabularies.get(target);
    if (!vocabulary) vocabularies.set(target, (vocabulary = new Vocabulary(target)));
    return vocabulary;
  }

  /** `hash` is that of the characters from `start` to `end`, beginning with 0. */
  find(text: string, start: number, end: number, hash: number): Word {
    const length = end - start;
    for (let word = this.#buckets[hash & (BUCKETS - 1)]; word !== undefined; word = word.next) {
      const spelt = word.text;
      if (spelt.length !== length) continue;
      let at = 0;
      while (at < length && spelt.charCodeAt(at) === text.charCodeAt(start + at)) at++;
      if (at === length) return word;
    }
    return this.#add(text.slice(start, end), hash & (BUCKETS - 1));
  }

  #add(text: string, bucket: number): Word {
    let others = 0;
    for (let word = this.#buckets[bucket]; word; word = word.next) others++;
    if (text.length > LONGEST_KEPT || others >= LONGEST_BUCKET) return new Word(text, this.target, undefined);
    // A slice would keep the whole file alive. A property name is a copy, and compares with literals by address.
    const [copy] = Object.keys({ [text]: 0 });
    return (this.#buckets[bucket] = new Word(copy, this.target, this.#buckets[bucket]));
  }
}
