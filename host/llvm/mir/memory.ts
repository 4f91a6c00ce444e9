// What the stack slots and memory operands of one MIR function mean, as facts for the engine's alias analysis.
import { AccessFlag, SlotFlag } from "../../../assembly/abi/ir.js";
import type { AccessFacts, Surroundings } from "../../text/read-body.js";
import type { Source } from "../../text/source.js";
import type { Unit } from "../../unit.js";
import { type Document, field, items } from "./documents.js";
import { IR_NAME, type IrFunction, type IrIndex } from "./ir-index.js";
import { AliasMetadata } from "./metadata.js";
import { type Origin, Pointers } from "./pointers.js";

const idOf = field("id");
const sizeOf = field("size");
const typeOf = field("type");
const immutabilityOf = field("isImmutable");

const ACCESS = new RegExp(
  String.raw`^\(\s*((?:[a-z-]+\s+|"[^"]*"\s+)*?)(load\s+store|load|store)\b\s*((?:syncscope\("[^"]*"\)\s+)?(?:(?:unordered|monotonic|acquire|release|acq_rel|seq_cst)\s+)*)` +
    String.raw`(?:\(([^()]*)\)|(\d+)|unknown-size)?\s*(?:(?:from|into|on)\s+(\x60[^\x60]*\x60|custom "[^"]*"|call-entry \S+?|[%@&]?[-\w$.]*(?:"[^"]*")?)` +
    String.raw`(?:\s+([+-])\s+(\d+))?)?\s*(,.*)?\)$`,
);
const CONSTANT_ADDRESS = new RegExp(
  String.raw`^\x60ptr getelementptr [a-z ]*\(([^@]*), ptr @(${IR_NAME})((?:, i\d+ -?\d+)+)\)\x60$`,
);

interface StackSlot {
  readonly id: number;
  readonly isFixed: boolean;
  readonly isImmutable: boolean;
}

/** Where an access points: its object, what follows for its flags, and its offset before the one that is written. */
type Pointee = readonly [object: number, flags: number, offset: number];
const NOWHERE_KNOWN: Pointee = [0, 0, 0];

export class MirMemory implements Surroundings {
  readonly #slots = new Map<string, StackSlot>();
  readonly #places = new Map<string, number>();
  readonly #metadata: AliasMetadata;
  #pointers: Pointers | undefined;

  constructor(
    private readonly unit: Unit,
    private readonly source: Source,
    document: Document,
    private readonly index: IrIndex,
    private readonly irFunction: IrFunction | undefined,
  ) {
    const exports = unit.open();
    this.#metadata = new AliasMetadata(index, (parent) => exports.addPlace(parent));
    for (const [key, prefix] of [
      ["stack", "%stack."],
      ["fixedStack", "%fixed-stack."],
    ]) {
      for (const item of items(source, document.get(key))) {
        const isFixed = key === "fixedStack";
        const flags =
          (isFixed ? SlotFlag.Fixed : 0) | (typeOf(source, item)?.value === "spill-slot" ? SlotFlag.Spill : 0);
        const id = exports.addSlot(flags, Math.min(Number(sizeOf(source, item)?.value ?? 0), 2 ** 31 - 1));
        this.#slots.set(prefix + (idOf(source, item)?.value ?? ""), {
          id,
          isFixed,
          isImmutable: immutabilityOf(source, item)?.value === "true",
        });
      }
    }
  }

  slot(name: string, at: number): number {
    return this.#slot(name, at).id;
  }

  access(text: string, at: number): AccessFacts {
    const found = ACCESS.exec(text);
    if (!found) throw this.source.error(at, 'expected a memory operand, such as "(load (s32) from %ir.p)"');
    const [, words, kind, ordering, type, bytes, place = "", sign = "+", distance = "0", rest = ""] = found;
    const isDereferenceable = words.includes("dereferenceable");
    const [object, placeFlags, start] = this.#pointee(place, isDereferenceable, at);
    const offset = start + Number(sign + distance);
    let flags = placeFlags | (kind === "store" ? 0 : AccessFlag.Reads) | (kind === "load" ? 0 : AccessFlag.Writes);
    if (words.includes("volatile") || /monotonic|acq|release|seq_cst/.test(ordering)) flags |= AccessFlag.Ordered;
    if (isDereferenceable && words.includes("invariant")) flags |= AccessFlag.Constant;
    if (words.includes('"in-bounds"')) flags |= AccessFlag.NeverTraps;
    if ((offset | 0) !== offset) flags &= ~AccessFlag.OffsetKnown;
    const node = (name: string): string | undefined => {
      const label = rest.indexOf(name);
      return label < 0 ? undefined : /^!\d+/.exec(rest.slice(label + name.length))?.[0];
    };
    const [tag, scopes, excludes] = [node("!tbaa "), node("!alias.scope "), node("!noalias ")];
    return [
      flags,
      Number(bytes ?? bytesOf(type)),
      object,
      offset,
      tag ? this.#metadata.placeOfTag(tag) : 0,
      scopes ? this.#metadata.scopes(scopes) : 0,
      excludes ? this.#metadata.excludes(excludes) : 0,
    ];
  }

  #slot(name: string, at: number): StackSlot {
    const slot = this.#slots.get(name);
    if (!slot) throw this.source.error(at, `unknown stack slot ${name}`);
    return slot;
  }

  #pointee(place: string, isDereferenceable: boolean, at: number): Pointee {
    if (place.startsWith("%ir.")) {
      this.#pointers ??= this.irFunction && new Pointers(this.irFunction);
      return this.#within(this.#pointers?.originOf(`%${place.slice("%ir.".length)}`) ?? "unknown");
    }
    if (place.startsWith("@")) return this.#inGlobal(place.slice(1), 0, isDereferenceable);
    if (place === "constant-pool" || place === "got") return [0, AccessFlag.Constant | AccessFlag.NeverTraps, 0];
    if (place === "jump-table") return [0, AccessFlag.Constant, 0];
    if (place === "stack") return this.#within("stack");
    if (place.startsWith("custom ")) return [this.#place(place, 0), 0, 0];
    const slotName = /^%(?:fixed-)?stack\.\d+/.exec(place)?.[0];
    if (slotName) {
      const { isFixed, isImmutable } = this.#slot(slotName, at);
      // A fixed slot lies in the caller's frame, which parameters may point into.
      return isFixed
        ? [0, isImmutable ? AccessFlag.Constant : 0, 0]
        : [this.#place(slotName, this.#place("stack", 0)), 0, 0];
    }
    const [, element, global, indices] = CONSTANT_ADDRESS.exec(place) ?? [];
    if (!global) return NOWHERE_KNOWN;
    return this.#inGlobal(
      global,
      element === "i8" ? Number(/^, i\d+ (-?\d+)$/.exec(indices)?.[1]) : NaN,
      isDereferenceable,
    );
  }

  #inGlobal(name: string, offset: number, isDereferenceable: boolean): Pointee {
    const global = this.index.globals.get(name);
    const [object, flags] = this.#within(`@${name}`);
    // For a constant address, `dereferenceable` comes from the size of the global, and needs no guard.
    const isSafe = isDereferenceable && global?.isDefinite;
    return [object, flags | (global ? AccessFlag.OffsetKnown : 0) | (isSafe ? AccessFlag.NeverTraps : 0), offset];
  }

  #within(origin: Origin): Pointee {
    if (origin === "unknown") return NOWHERE_KNOWN;
    if (!origin.startsWith("@")) return [this.#place(origin, 0), 0, 0];
    const outside = this.#place("outside", 0);
    const global = this.index.globals.get(origin.slice(1));
    return global ? [this.#place(origin, outside), global.isConstant ? AccessFlag.Constant : 0, 0] : [outside, 0, 0];
  }

  #place(key: string, parent: number): number {
    let place = this.#places.get(key);
    if (place === undefined) this.#places.set(key, (place = this.unit.open().addPlace(parent)));
    return place;
  }
}

/** 0 for a type whose size is not fixed. */
function bytesOf(type = ""): number {
  const [, lanes = "1", kind, bits] = /^<?(?:(\d+) x )?([sp])(\d+)>?$/.exec(type) ?? [];
  const bytes = Math.ceil((Number(lanes) * (kind === "p" ? 64 : Number(bits))) / 8);
  return bytes < 2 ** 31 ? bytes : 0;
}
