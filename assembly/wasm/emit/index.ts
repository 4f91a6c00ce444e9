// From SSA form to the body of a Wasm function, in steps that each have a file:
//   structure  lays the blocks out as a row of nodes, around which Wasm's constructs can nest
//   trees      orders each node's instructions for the stack, with registers in the place of locals
//   stack      leaves values on the stack between statements
//   coalesce   lets a phi and its inputs share a local, by the live ranges of `ranges`
//   copies     places the copies of those that cannot
//   locals     packs the registers into few locals
//   control    chooses the `block`s, `loop`s and `if`s
//   encode     writes the bytes, through `writer` and the files that it names
// The function is left as it is.
import { coalesce } from "./coalesce";
import { planControl } from "./control";
import { placeCopies } from "./copies";
import { encodeBody } from "./encode";
import { assignLocals } from "./locals";
import { findStructure } from "./structure";
import { listSteps } from "./trees";

export { encoder } from "./encode";
export { locals } from "./locals";

/** Appends the locals and the code to the output. The caller resets `scratch`. */
export function emitBody(paramCount: u32): void {
  findStructure();
  listSteps();
  coalesce();
  placeCopies();
  assignLocals(paramCount);
  planControl();
  encodeBody(paramCount);
}
