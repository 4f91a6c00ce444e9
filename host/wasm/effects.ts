// What an author declares about a function, as the traits and accesses of a call to it.
import { AccessFlag, Trait } from "../../assembly/abi/ir.js";
import { WindlassError } from "../runtime/errors.js";
import { flag, listWith, oneOf, shape } from "../runtime/shape.js";
import { type CallFacts, GlobalPart, type Parts, RegionPart } from "./parts.js";
import type { CalleeOptions, Effects } from "./types.js";

const UNKNOWN: CallFacts = { isPure: false, traits: 0, accesses: [] };
const PURE: CallFacts = { isPure: true, traits: 0, accesses: [] };

const places = listWith(() => {});
const checkWord = oneOf("none");
const checkEffects = shape<Effects>({ reads: places, writes: places, alwaysReturns: flag, pure: flag });
const checkOptions = shape<CalleeOptions>({
  effects: (value, path) => (typeof value === "string" ? checkWord : checkEffects)(value, path),
});

export function callFactsOf(parts: Parts, options: CalleeOptions | undefined): CallFacts {
  if (options === undefined) return UNKNOWN;
  checkOptions(options, "options");
  if (options.effects === undefined) return UNKNOWN;
  if (options.effects === "none") return PURE;
  const { reads = [], writes = [], pure = false, alwaysReturns = false } = options.effects;
  if (pure && writes.length) throw new WindlassError("a pure function cannot have options.effects.writes");
  const access = (place: unknown, does: number): CallFacts["accesses"][number] => {
    const region = regionOf(parts, place);
    if (does & AccessFlag.Writes && region.flags & AccessFlag.Constant) {
      throw new WindlassError(`options.effects.writes has "${region.name}", which is read-only`);
    }
    return { region, flags: does | AccessFlag.NeverTraps | (region.flags & (pure ? ~0 : ~AccessFlag.Constant)) };
  };
  const accesses = [
    ...reads.map((place) => access(place, AccessFlag.Reads)),
    ...writes.map((place) => access(place, AccessFlag.Reads | AccessFlag.Writes)),
  ];
  const traits =
    (accesses.length ? Trait.Loads : 0) |
    (writes.length ? Trait.Stores : 0) |
    (pure ? 0 : Trait.KnownEffects | (alwaysReturns ? Trait.AlwaysReturns : 0));
  return { isPure: pure, traits, accesses };
}

function regionOf(parts: Parts, place: unknown): RegionPart {
  const user = "options.effects";
  return place instanceof GlobalPart ? parts.own(place, GlobalPart, user).storage : parts.own(place, RegionPart, user);
}
