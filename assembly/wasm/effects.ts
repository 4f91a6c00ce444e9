// What a call does to memory, globals and control, as sets of places that can be joined and compared at little cost.
import { EffectFlag } from "../abi/tape";
import { addPlaceSet } from "../analysis/places";
import { fn, NO_PLACE, Place } from "../ir/tables";
import { BitSet } from "../store/bitset";
import { indexOf } from "../store/column";
import { Effects, moduleArena } from "./module/entities";

/** A call that may write anything is a barrier, and needs no sets. */
export const ANYTHING = EffectFlag.ReadsAnything | EffectFlag.WritesAnything;
export const NOTHING = EffectFlag.Pure | EffectFlag.AlwaysReturns;

/** The module must have all its places. */
export function newEffects(flags: EffectFlag): Effects {
  const effects = moduleArena.make<Effects>();
  effects.flags = flags;
  effects.reads = BitSet.empty(moduleArena, 2 * fn.placeWords);
  effects.writes = effects.reads.row(1, fn.placeWords);
  return effects;
}

export function addRead(effects: Effects, place: Place): void {
  effects.reads.add(indexOf(place));
}

export function addWrite(effects: Effects, place: Place): void {
  effects.writes.add(indexOf(place));
  effects.flags &= ~EffectFlag.Pure;
}

/** Adds the places of `other`, whatever its flags say. */
export function addPlacesOf(effects: Effects, other: Effects): void {
  effects.reads.addAll(other.reads, 2 * fn.placeWords);
  if (!other.writes.isEmpty(fn.placeWords)) effects.flags &= ~EffectFlag.Pure;
}

export function isBarrier(effects: Effects): bool {
  return !effects || (effects.flags & EffectFlag.WritesAnything) != 0;
}

export function needPlaces(effects: Effects): void {
  if (effects.hasPlaces) return;
  effects.hasPlaces = true;
  effects.readPlace = placeOf(effects.reads);
  effects.writtenPlace = placeOf(effects.writes);
}

function placeOf(members: BitSet): Place {
  return members.isEmpty(fn.placeWords) ? NO_PLACE : addPlaceSet(members, moduleArena);
}
