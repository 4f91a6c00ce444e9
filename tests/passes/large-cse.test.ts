// Digests are made when a function is read. cse must notice those that are out of date, whatever the function's size.
import { expect, test } from "vitest";
import { createEngine } from "windlass";
import { readFunction } from "../support/read-function.js";

// licm merges %again into %base, which changes the address of the load without touching the load.
const bodyWith = (padding: number) => `
  bb.0:
    liveins: $x0, $x1
    %p:gpr64common = COPY $x0
    %q:gpr64common = COPY $x1
    %base:gpr64common = ADDXrr %p, %q
  bb.1:
    %i:gpr64common = PHI %p, %bb.0, %loaded, %bb.1
    %again:gpr64common = ADDXrr %p, %q
    %field:gpr64common = ADDXri %again, 8, 0
    %next:gpr64common = ADDXri %i, 1, 0
    STRXui %next, %base, 1 :: (store (s64))
    %loaded:gpr64common = LDRXui %field, 0 :: (load (s64))
    CBNZX %loaded, %bb.1
  bb.2:
${"    HINT 0\n".repeat(padding)}    RET_ReallyLR
`;

test.each([0, 140_000])(
  "a load whose address licm has changed is forwarded, beside %i other instructions",
  (padding) => {
    const fn = readFunction(createEngine(), "aarch64", bodyWith(padding));
    const { licm, cse } = fn.run(["licm", "cse"], { verify: true });
    expect([licm.duplicates, cse.forwarded]).toEqual([1, 1]);
  },
);
