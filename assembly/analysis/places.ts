// Places are the parts of memory that accesses name. The plain ones form a forest, in which a parent has a lower id
// than its children, and two overlap only if one is the other or lies above it. A set of places is a place too, so a call
// with a long list of effects has one access, and comparing it with another takes one step.
import { addPlace } from "../ir/build";
import { fn, NO_PLACE, Place, places } from "../ir/tables";
import { Arena } from "../store/arena";
import { BitSet } from "../store/bitset";
import { id, indexOf } from "../store/column";

/** Sets can hold the places that there are now. One that is added later is in no set. */
export function fixPlacesOfSets(): void {
  fn.placeWords = BitSet.wordsFor(places.count);
  fn.placesInSets = places.count;
}

/** The set has two rows: all that lies within a member, and with them all that lies above one. */
export function addPlaceSet(members: BitSet, arena: Arena): Place {
  const within = BitSet.empty(arena, 2 * fn.placeWords);
  const touched = within.row(1, fn.placeWords);
  for (let place: u32 = 1; place < fn.placesInSets; place++) {
    if (members.has(place) || within.has(indexOf(places.parent[id<Place>(place)]))) within.add(place);
  }
  touched.addAll(within, fn.placeWords);
  for (let place = fn.placesInSets; --place;)
    if (touched.has(place)) touched.add(indexOf(places.parent[id<Place>(place)]));
  const set = addPlace(NO_PLACE);
  places.members[set] = within;
  return set;
}

/** None stands for anywhere. */
export function placesAreApart(a: Place, b: Place): bool {
  const upper = min(indexOf(a), indexOf(b));
  let lower = max(indexOf(a), indexOf(b));
  if (!upper) return false;
  if (lower >= fn.placesInSets)
    return id<Place>(lower) != id<Place>(upper) && isApartFromLater(id<Place>(upper), id<Place>(lower));
  while (lower > upper) lower = indexOf(places.parent[id<Place>(lower)]);
  return lower != upper;
}

function isApartFromLater(earlier: Place, later: Place): bool {
  const set = places.members[later];
  if (!set) return true;
  if (indexOf(earlier) < fn.placesInSets) return !set.row(1, fn.placeWords).has(indexOf(earlier));
  return !places.members[earlier] || !set.meets(places.members[earlier], fn.placeWords);
}
