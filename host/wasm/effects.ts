// What a user declares about a function's effects, as a record of the request.
import { EffectFlag } from "../../assembly/abi/tape.js";
import { WindlassError } from "../runtime/errors.js";
import { type Check, flag, listWith, refusal, shape } from "../runtime/shape.js";

/**
 * All that a call can do to the module's memories and globals, through whatever it calls in turn. What is left out
 * promises nothing. One that may grow a memory must list the memory itself in `writes`.
 */
export interface EffectsOn<Place> {
  /** Without it the call may read anything, unless it is `pure`. */
  readonly reads?: readonly Place[];
  /** It may also read these. Without it the call may write anything, unless it is `pure`. */
  readonly writes?: readonly Place[];
  /** It never throws or traps, and always ends. */
  readonly alwaysReturns?: boolean;
  /** It always returns, and does nothing but compute results from its arguments and `reads`. */
  readonly pure?: boolean;
}

const places = listWith(() => {});
const checkFields = shape<EffectsOn<unknown>>({ reads: places, writes: places, alwaysReturns: flag, pure: flag });

export const checkEffects: Check = (value, path) => {
  if (value === "none") return;
  if (typeof value !== "object") throw refusal(value, path, '"none" or an object such as { pure: true }');
  checkFields(value, path);
  const { pure, writes } = value as EffectsOn<unknown>;
  if (pure && writes?.length) throw new WindlassError(`${path} is wrong: a pure function cannot have writes`);
};

/** The words of an `Effects` record after its function. `wordsOf` gives those of a place. */
export function effectWords<Place>(
  effects: "none" | EffectsOn<Place>,
  wordsOf: (place: Place, isWritten: boolean) => number | number[],
): number[] {
  if (effects === "none") return [EffectFlag.Pure | EffectFlag.AlwaysReturns, 0];
  const { reads, writes, pure, alwaysReturns } = effects;
  const open =
    (reads ? 0 : EffectFlag.ReadsAnything) | (writes ? 0 : EffectFlag.ReadsAnything | EffectFlag.WritesAnything);
  const flags = pure
    ? EffectFlag.Pure | EffectFlag.AlwaysReturns
    : open | (alwaysReturns ? EffectFlag.AlwaysReturns : 0);
  const read = reads?.flatMap((place) => wordsOf(place, false)) ?? [];
  return [flags, read.length, ...read, ...(writes?.flatMap((place) => wordsOf(place, true)) ?? [])];
}
