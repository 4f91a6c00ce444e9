import { TABLES } from "#target-tables";
import { Description } from "../../machine/target/description.js";
import type { TargetName } from "./names.js";
import { type PackedTarget, unpackConventions, unpackOpcodes } from "./packed.js";

const loaded = new Map<TargetName, Description>();

/** The description of a built-in target, which is unpacked when it is first needed. */
export function machineTarget(name: TargetName): Description {
  let description = loaded.get(name);
  if (description) return description;
  const packed = JSON.parse(TABLES[name]) as PackedTarget;
  description = new Description(
    { ...packed, opcodes: {}, conventions: unpackConventions(packed) },
    unpackOpcodes(packed),
  );
  loaded.set(name, description);
  return description;
}
