// Loop-invariant code motion on SSA. A policy chooses what to move; transform/hoistable.ts alone says what may.
// Invariant: definitions dominate their uses after every move, and the graph changes only at the very end.
// Cost: linear in the instructions of loops.
import { Field } from "../../abi/target";
import { findCertainBlocks } from "../../analysis/certainty";
import { forgetLoopEffects } from "../../analysis/loop-effects";
import { hasLoops, needLoops } from "../../analysis/loops";
import { hasRegisterLimits } from "../../analysis/pressure";
import { Policy } from "../../generated/passes";
import { target } from "../../target/target";
import { commitPreheaders, forgetPreheaders } from "../../transform/preheaders";
import { wantsRemarks } from "../../transform/remarks";
import { policyIs } from "../../transform/settings";
import { hoistEagerly } from "./eager";
import { explainWhatStays } from "./explain";
import { forgetHoisted } from "./hoist";
import { hoistInOrder } from "./in-order";
import { hoistByWeight } from "./weighed";

export function run(): void {
  needLoops();
  if (!hasLoops()) return;
  findCertainBlocks();
  forgetLoopEffects();
  forgetPreheaders();
  if (!MACHINE || (policyIs(Policy.Weighed) && !hasRegisterLimits() && !target(Field.FoldsLoads))) {
    hoistEagerly();
  } else {
    forgetHoisted();
    if (policyIs(Policy.Weighed)) hoistByWeight();
    else hoistInOrder();
  }
  commitPreheaders();
  if (wantsRemarks) explainWhatStays();
}
