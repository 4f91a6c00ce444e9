// An opcode's properties as the engine's words.
import { Trait } from "../../../assembly/abi/ir.js";
import { Hint, Packed } from "../../../assembly/abi/target.js";
import type { CompleteOpcodeSpec } from "./behaviour.js";
import type { AddressSpec, CommuteSpec, OpcodeSpec, Role } from "./spec.js";

const ROLE_TRAITS: Record<Role, number> = {
  phi: Trait.Phi,
  copy: Trait.Copy | Trait.CopyLike,
  widen: Trait.CopyLike | Trait.Widens,
  aggregate: 0,
  undefined: Trait.Undefined,
  debug: Trait.Debug,
  label: Trait.Label | Trait.Pinned,
  pinned: Trait.Pinned,
};

export function traitsOf(spec: OpcodeSpec): number {
  return (
    (spec.loads || spec.plainLoad ? Trait.Loads : 0) |
    (spec.stores ? Trait.Stores : 0) |
    (spec.call ? Trait.Call : 0) |
    (spec.sideEffects ? Trait.SideEffects : 0) |
    (spec.mayTrap ? Trait.MayTrap : 0) |
    (spec.fpException ? Trait.FpException : 0) |
    (spec.convergent ? Trait.Convergent : 0) |
    (spec.branch ? Trait.Terminator : 0) |
    (spec.jump || spec.stops || spec.returns ? Trait.Terminator | (spec.branch ? 0 : Trait.Barrier) : 0) |
    (spec.returns ? Trait.Return : 0) |
    (spec.commutes ? Trait.Commutes : 0) |
    (spec.never?.includes("merge") ? Trait.NoMerge : 0) |
    (spec.role ? ROLE_TRAITS[spec.role] : 0)
  );
}

export function hintsOf(spec: CompleteOpcodeSpec): number {
  return (
    (spec.rematerializable ? Hint.Rematerializable : 0) |
    (spec.cheap === "as-move"
      ? Hint.CheapAsMove
      : spec.cheap === "if-short"
        ? Hint.CheapIfShort
        : spec.cheap
          ? Hint.Cheap
          : 0) |
    (spec.plainLoad ? Hint.PlainLoad : 0) |
    (spec.isUndescribed ? Hint.Undescribed : 0) |
    (spec.never?.includes("duplicate") ? Hint.NotDuplicable : 0) |
    (spec.never?.includes("hoist") ? Hint.NoHoist : 0) |
    (spec.never?.includes("sink") ? Hint.NoSink : 0) |
    (spec.indirect ? Hint.Indirect : 0) |
    (spec.role === "aggregate" ? Hint.Aggregate : 0) |
    (spec.reads?.length || spec.writes?.length ? Hint.HasImplicitRegisters : 0)
  );
}

export function resultCountOf(spec: OpcodeSpec): number {
  const isStatement = traitsOf(spec) & (Trait.Terminator | Trait.Debug | Trait.Label) || (spec.stores && !spec.call);
  return spec.results ?? (isStatement ? 0 : 1);
}

export function costOf(spec: OpcodeSpec): number {
  return spec.cost ?? (spec.role ? 0 : 1);
}

function pack(a: number, b: number, c: number, d: number): number {
  return a | (b << 8) | (c << 16) | (d << 24);
}

export function packCommute({ inputs, flips }: CommuteSpec): number {
  return pack(inputs[0], inputs[1], flips?.input ?? Packed.None, flips?.bits ?? 0);
}

export function packAddress({ base, offset, scale = 1, inputs = (offset ?? base) - base + 1 }: AddressSpec): number {
  return pack(base, inputs, offset ?? Packed.None, scale);
}

/**
 * Whether a load that reads back `store` can be written from the store's inputs alone, and gives a value that the
 * store would turn into the same bytes.
 */
export function isReload(load: OpcodeSpec, store: OpcodeSpec, convert: OpcodeSpec | undefined): boolean {
  if (!load.plainLoad || load.reads || load.writes || !load.address || !store.address) return false;
  if (convert && !convert.computes?.includes("extend")) return false;
  const shift = Number(store.storedInput) < store.address.base ? 1 : 0;
  const { base, offset } = store.address;
  const moved = { ...store.address, base: base - shift, offset: offset === undefined ? offset : offset - shift };
  return packAddress(load.address) === packAddress(moved);
}
