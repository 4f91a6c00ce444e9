// The checks of a target's description. They are put together at each call, since a JIT that emits Wasm never needs
// them, and would pay for them as it starts.
import { type Check, flag, listWith, name, oneOf, recordOf, shape, whole } from "../../runtime/shape.js";
import { constantsShape, immediateInputsShape } from "./check-immediates.js";
import { computations } from "./computes.js";
import { sumShape, testShape } from "./counting.js";
import type {
  AddressSpec,
  ClassSpec,
  CommuteSpec,
  OpcodeSpec,
  ReadBackSpec,
  RegisterSpec,
  TargetSpec,
  UnfoldSpec,
} from "./spec.js";

function opcodeShape(): Check {
  const input = whole(0, 254);
  const names = listWith(name);
  const commute = shape<CommuteSpec>(
    { inputs: listWith(input, 2, 2), opcode: name, flips: shape({ input, bits: whole(1, 255) }, "input", "bits") },
    "inputs",
  );
  return shape<OpcodeSpec>({
    immediates: immediateInputsShape(),
    casts: flag,
    results: whole(0, 255),
    class: name,
    pure: flag,
    loads: flag,
    stores: flag,
    call: flag,
    sideEffects: flag,
    mayTrap: flag,
    fpException: flag,
    convergent: flag,
    reads: names,
    writes: names,
    jump: flag,
    branch: flag,
    indirect: flag,
    returns: flag,
    stops: flag,
    commutes: (value, path) => (typeof value === "object" ? commute : flag)(value, path),
    latency: whole(1, 1000),
    cost: whole(0, 1000),
    cheap: oneOf(true, false, "as-move", "if-short"),
    rematerializable: flag,
    addsImmediate: flag,
    computes: oneOf(...computations().keys()),
    sum: sumShape(),
    takenIf: testShape(),
    address: shape<AddressSpec>({ base: input, offset: input, scale: whole(1, 127), inputs: whole(1, 254) }, "base"),
    plainLoad: flag,
    storedInput: input,
    readsBack: listWith(
      shape<ReadBackSpec>(
        { store: name, convert: name, immediates: listWith(whole(-(2 ** 31), 2 ** 31 - 1), 0, 2) },
        "store",
      ),
    ),
    unfold: shape<UnfoldSpec>(
      { load: name, compute: name, class: name, size: whole(1, 1024) },
      "load",
      "compute",
      "class",
      "size",
    ),
    never: listWith(oneOf("hoist", "sink", "merge", "duplicate")),
    role: oneOf("phi", "copy", "widen", "aggregate", "undefined", "debug", "label", "pinned"),
  });
}

export function checkTarget(spec: unknown): void {
  const names = listWith(name);
  const register = shape<RegisterSpec>({
    parts: names,
    allocatable: flag,
    reserved: flag,
    constant: oneOf(true, false, "zero"),
    control: flag,
    restored: flag,
    checkedPerLoop: flag,
    exception: flag,
  });
  const registerCount = whole(0, 2 ** 20);
  const regClass = shape<ClassSpec>({
    limit: registerCount,
    preserved: registerCount,
    countsAs: name,
    weight: whole(0, 255),
    subclassOf: names,
  });
  const target = shape<TargetSpec>(
    {
      constants: constantsShape(),
      name,
      opcodes: recordOf(opcodeShape()),
      registers: recordOf(register),
      classes: recordOf(regClass),
      conventions: recordOf(names),
      jump: name,
      traps: oneOf("keep", "avoid"),
      uniformMemory: flag,
      lookAhead: whole(1, 1000),
    },
    "opcodes",
  );
  target(spec, "target");
}
