// What the stack slots and memory operands of one MIR function mean, as facts for the engine's alias analysis.
import { AccessFlag, Alignment, SlotFlag } from "../../../assembly/abi/ir.js";
import type { AccessFacts, Surroundings } from "../../machine/text/read-instruction.js";
import type { Scanner } from "../../machine/text/scanner.js";
import type { Source, Span } from "../../machine/text/source.js";
import type { MachineFunction } from "../../machine/function.js";
import { type Access, readAccess } from "./access.js";
import { type Document, frameSays } from "./documents.js";
import { IR_NAME, type IrFunction, type IrIndex, plainName } from "./ir-index.js";
import { AliasMetadata } from "./metadata.js";
import { type Origin, Pointers } from "./pointers.js";
import { items, truth, wholeNumber } from "./values.js";

const SLOT = /^%(fixed-)?stack\.(\d+)/;
const CONSTANT_ADDRESS = new RegExp(
  String.raw`^\x60ptr getelementptr [a-z ]*\(([^@]*), ptr @(${IR_NAME})(, i\d+ [^()@]*)\)\x60$`,
);

interface StackSlot {
  readonly id: number;
  readonly size: number;
  readonly isImmutable: boolean;
}

/** Where an access points: its object, what follows for its flags, and its offset before the one that is written. */
type Pointee = readonly [object: number, flags: number, offset: number];
const NOWHERE_KNOWN: Pointee = [0, 0, 0];

const logarithmOf = (alignment: number): number => Math.min(Math.ceil(Math.log2(alignment || 1)), 31);

export class MirMemory implements Surroundings {
  /** By number. */
  readonly #slots: Map<number, StackSlot>;
  readonly #fixedSlots: Map<number, StackSlot>;
  readonly #places = new Map<string, number>();
  #aliasMetadata: AliasMetadata | undefined;
  #pointers: Pointers | undefined;

  constructor(
    private readonly func: MachineFunction,
    private readonly source: Source,
    document: Document,
    private readonly index: IrIndex,
    private readonly irFunction: IrFunction | undefined,
  ) {
    // A tail call puts its arguments where those of the function were.
    const keepsArguments = !frameSays(source, document, "hasTailCall");
    this.#slots = this.#readSlots(document.get("stack"), 0, false);
    this.#fixedSlots = this.#readSlots(document.get("fixedStack"), SlotFlag.Fixed, keepsArguments);
  }

  #readSlots(list: Span | undefined, flags: number, mayBeImmutable: boolean): Map<number, StackSlot> {
    const { source } = this;
    const slots = new Map<number, StackSlot>();
    for (const { start, fields } of items(source, list, ["id", "size", "alignment", "type", "isImmutable"])) {
      const number = wholeNumber(source, fields.id);
      if (number === undefined || slots.has(number)) throw source.error(start, 'a stack slot needs an "id" of its own');
      const size = Math.min(wholeNumber(source, fields.size) ?? 0, 2 ** 31 - 1);
      const alignment = logarithmOf(wholeNumber(source, fields.alignment) ?? 1) << Alignment.Shift;
      const kind = fields.type?.value === "spill-slot" ? SlotFlag.Spill : 0;
      const id = this.func.open().addSlot(flags | kind | alignment, size);
      slots.set(number, { id, size, isImmutable: mayBeImmutable && !!truth(fields.isImmutable?.value) });
    }
    return slots;
  }

  readonly slot = (isFixed: boolean, number: number, at: number): number => this.#slot(isFixed, number, at).id;

  access(scanner: Scanner): AccessFacts {
    const access = readAccess(scanner);
    const pointee = this.#pointee(access);
    const offset = pointee[2] + access.offset;
    const isOffsetExact = (offset | 0) === offset;
    const flags =
      (isOffsetExact ? pointee[1] : pointee[1] & ~AccessFlag.OffsetKnown) |
      (access.reads ? AccessFlag.Reads : 0) |
      (access.writes ? AccessFlag.Writes : 0) |
      (access.isOrdered ? AccessFlag.Ordered : 0) |
      (access.isDereferenceable && access.isInvariant ? AccessFlag.Constant : 0) |
      (logarithmOf(access.alignment || access.bytes) << Alignment.Shift) |
      (access.isInBounds ? AccessFlag.NeverTraps : 0);
    return [
      flags,
      access.bytes | 0,
      pointee[0],
      offset | 0,
      access.type < 0 ? 0 : this.#metadata.placeOfTag(access.type),
      access.scopes < 0 ? 0 : this.#metadata.scopes(access.scopes),
      access.excludes < 0 ? 0 : this.#metadata.excludes(access.excludes),
    ];
  }

  get #metadata(): AliasMetadata {
    return (this.#aliasMetadata ??= new AliasMetadata(this.index, (parent) => this.func.open().addPlace(parent)));
  }

  #slot(isFixed: boolean, number: number, at: number): StackSlot {
    const slot = (isFixed ? this.#fixedSlots : this.#slots).get(number);
    if (!slot) throw this.source.error(at, `unknown stack slot %${isFixed ? "fixed-" : ""}stack.${number}`);
    return slot;
  }

  #pointee(access: Access): Pointee {
    const { place, placeAt, offset: start, bytes } = access;
    if (place.startsWith("%ir.")) {
      this.#pointers ??= this.irFunction && new Pointers(this.irFunction);
      return this.#within(this.#pointers?.originOf(`%${place.slice("%ir.".length)}`) ?? "unknown");
    }
    if (place.startsWith("@")) return this.#inGlobal(place.slice(1), 0, access);
    if (place === "constant-pool" || place === "got") return [0, AccessFlag.Constant | AccessFlag.NeverTraps, 0];
    if (place === "jump-table") return [0, AccessFlag.Constant, 0];
    if (place === "stack") return this.#within("stack");
    if (place.startsWith("custom")) return [this.#place(place.replace(/^custom\s*/, ""), 0), 0, 0];
    const slot = SLOT.exec(place);
    if (slot) {
      const { id, size, isImmutable } = this.#slot(!!slot[1], Number(slot[2]), placeAt);
      if (start < 0 || start + bytes > size) return slot[1] ? NOWHERE_KNOWN : this.#within("stack");
      // A fixed slot lies in the caller's frame, which parameters may point into.
      if (slot[1]) return [0, isImmutable ? AccessFlag.Constant : 0, 0];
      return [this.#place(String(id), this.#place("stack", 0)), 0, 0];
    }
    const [, element, global, indices] = CONSTANT_ADDRESS.exec(place) ?? [];
    if (!global) return NOWHERE_KNOWN;
    const offset = element === "i8" ? Number(/^, i\d+ (-?\d+)$/.exec(indices)?.[1]) : NaN;
    return this.#inGlobal(global, offset, access);
  }

  #inGlobal(name: string, offset: number, access: Access): Pointee {
    const global = this.index.globals.get(plainName(name));
    const [object, flags] = this.#within(`@${name}`);
    // For a constant address, `dereferenceable` comes from the size of the global, and needs no guard.
    // The alignment may rest on one, though.
    const isSafe = access.isDereferenceable && global?.isDefinite && isAligned(access, global.alignment, offset);
    return [object, flags | (global ? AccessFlag.OffsetKnown : 0) | (isSafe ? AccessFlag.NeverTraps : 0), offset];
  }

  #within(origin: Origin): Pointee {
    if (origin === "unknown") return NOWHERE_KNOWN;
    if (!origin.startsWith("@")) return [this.#place(origin, 0), 0, 0];
    const outside = this.#place("outside", 0);
    const name = plainName(origin.slice(1));
    const global = this.index.globals.get(name);
    if (!global) return [outside, 0, 0];
    return [this.#place(`@${name}`, outside), global.isConstant ? AccessFlag.Constant : 0, 0];
  }

  #place(key: string, parent: number): number {
    let place = this.#places.get(key);
    if (place === undefined) this.#places.set(key, (place = this.func.open().addPlace(parent)));
    return place;
  }
}

/** Whether the access has the alignment that it claims, at this offset in an object. The offset is NaN if unknown. */
function isAligned(access: Access, objectAlignment: number, offset: number): boolean {
  const needed = 2 ** logarithmOf(access.alignment || access.bytes);
  return needed === 1 || (needed <= objectAlignment && (offset + access.offset) % needed === 0);
}
