// The text of a function of the Wasm front end, for errors and reports.
import { AccessFlag } from "../../assembly/abi/ir.js";
import { AccessTag } from "../../assembly/abi/wasm.js";
import { Printer } from "../machine/text/print.js";
import { Spelling } from "../machine/text/spelling.js";
import type { MachineFunction } from "../machine/function.js";
import type { Parts } from "./parts.js";

export function listingOf(parts: Parts, unit: MachineFunction): Printer {
  const spelling = new Spelling();
  parts.symbols.forEach(({ name }, symbol) => (spelling.symbols.list[symbol] = `@${JSON.stringify(name)}`));
  return new Printer(unit, spelling, (tag) => {
    const words = [
      tag & AccessFlag.Constant && "read-only",
      tag & (AccessFlag.InBounds | AccessFlag.NeverTraps) && "in-bounds",
      tag & AccessFlag.Writes ? "store into" : "load from",
      JSON.stringify(parts.regions[tag >>> AccessTag.RegionShift].name),
    ];
    return `(${words.filter(Boolean).join(" ")})`;
  });
}
