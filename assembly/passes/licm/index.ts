// Loop-invariant code motion on SSA. A policy chooses what to move; legality.ts alone says what may.
// Invariant: definitions dominate their uses after every move, and the graph changes only at the very end.
// Cost: linear in the instructions of loops.
import { Policy } from "../../abi/passes";
import { Field } from "../../abi/target";
import { findCertainBlocks } from "../../analysis/certainty";
import { forgetLoopEffects } from "../../analysis/loop-effects";
import { hasLoops, needLoops } from "../../analysis/loops";
import { hasRegisterLimits } from "../../analysis/pressure";
import { target } from "../../target/target";
import { commitPreheaders, forgetPreheaders } from "../preheaders";
import { wantsRemarks } from "../remarks";
import { policyIs } from "../settings";
import { hoistEagerly } from "./eager";
import { explainWhatStays } from "./explain";
import { forgetHoisted } from "./hoist";
import { hoistInOrder } from "./in-order";
import { hoistByWeight } from "./weighed";

export function hoistInvariants(): void {
  needLoops();
  if (!hasLoops()) return;
  findCertainBlocks();
  forgetLoopEffects();
  forgetPreheaders();
  if (policyIs(Policy.Weighed) && !hasRegisterLimits() && !target(Field.FoldsLoads)) {
    hoistEagerly();
  } else {
    forgetHoisted();
    if (policyIs(Policy.Weighed)) hoistByWeight();
    else hoistInOrder();
  }
  commitPreheaders();
  if (wantsRemarks) explainWhatStays();
}
