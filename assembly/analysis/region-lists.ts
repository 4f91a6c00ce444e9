// A call with a long list of effects has one access for the whole list, so that its size does not count again for each
// call and each comparison. The access names no object, and its `offset` is the first of a run of rows of `places`, whose
// parents are: the number of listed places, those in order, the number of places above them, and those in order.
import { AccessFlag } from "../abi/ir";
import { Access, accesses, Place, places } from "../ir/tables";
import { id, indexOf } from "../store/column";

/** Whether `access` stands for a list that has nothing in common with `place`. */
export function listMisses(access: Access, place: Place): bool {
  if (!(accesses.flags[access] & AccessFlag.Listed) || !place) return false;
  const listed = u32(accesses.offset[access]);
  if (contains(listed + 1 + cell(listed), place)) return false;
  for (; place; place = places.parent[place]) if (contains(listed, place)) return false;
  return true;
}

function cell(row: u32): u32 {
  return indexOf(places.parent[id<Place>(row)]);
}

function contains(list: u32, place: Place): bool {
  for (let low = list + 1, high = low + cell(list); low < high;) {
    const middle = (low + high) >> 1;
    if (cell(middle) == indexOf(place)) return true;
    if (cell(middle) < indexOf(place)) low = middle + 1;
    else high = middle;
  }
  return false;
}
