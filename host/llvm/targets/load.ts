import { packedTarget } from "#target-tables";
import { Description } from "../../machine/target/description.js";
import type { TargetName } from "./names.js";
import { unpackConventions, unpackOpcodes } from "./packed.js";

const loaded = new Map<TargetName, Description>();

/** The description of a built-in target, which is unpacked when it is first needed. */
export function machineTarget(name: TargetName): Description {
  let description = loaded.get(name);
  if (description) return description;
  const packed = packedTarget(name);
  description = new Description(
    { ...packed, opcodes: {}, conventions: unpackConventions(packed) },
    unpackOpcodes(packed),
  );
  loaded.set(name, description);
  return description;
}
