// Whether two accesses are sure to share a byte. alias.ts proves the opposite, for the passes; this is for remarks,
// which must never advise declaring such a pair apart.
import { AccessFlag, Trait } from "../abi/ir";
import { Overlap } from "../abi/remarks";
import { accesses, Instr, instrs, regs } from "../ir/tables";
import { Address } from "./address";
import { rangesMeet } from "./alias";

const one = changetype<Address>(memory.data(offsetof<Address>(), 8));
const other = changetype<Address>(memory.data(offsetof<Address>(), 8));

export function certainOverlap(a: Instr, b: Instr): Overlap {
  one.resolve(a);
  other.resolve(b);
  if (one.isSameAs(other)) return Overlap.SameAddress;
  return addressesMeet() || meetOnEntry(one) || meetOnEntry(other) || meetInObject(a, b)
    ? Overlap.Partial
    : Overlap.Unknown;
}

/** An access of unknown size still has its first byte. */
function addressesMeet(): bool {
  return (
    one.sharesBaseWith(other) && rangesMeet(one.offset, max<u32>(one.size, 1), other.offset, max<u32>(other.size, 1))
  );
}

/** Whether they meet when a base that is a phi has one of its inputs, as on the first trip round a loop. */
function meetOnEntry(address: Address): bool {
  const instr = address.instr;
  const base = address.base;
  if (!base || address.isAbsolute || !base.readsVirtual || !regs.def[base.reg].is(Trait.Phi)) return false;
  const phi = regs.def[base.reg];
  let meets = false;
  for (let input = phi.start.next; input != phi.end && !meets; input = input.plus(2)) {
    address.rebase(input);
    meets = addressesMeet();
    address.resolve(instr);
  }
  return meets;
}

function meetInObject(a: Instr, b: Instr): bool {
  const x = instrs.access[a];
  const y = instrs.access[b];
  if (!x || !y || !accesses.object[x] || accesses.object[x] != accesses.object[y]) return false;
  if (!(accesses.flags[x] & accesses.flags[y] & AccessFlag.OffsetKnown)) return false;
  return rangesMeet(
    accesses.offset[x],
    max<u32>(accesses.size[x], 1),
    accesses.offset[y],
    max<u32>(accesses.size[y], 1),
  );
}
