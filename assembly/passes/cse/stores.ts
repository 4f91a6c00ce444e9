// Giving a load the value of a store that dominates it.
import { Remark } from "../../abi/remarks";
import { blamedWriter, mayBeOverwritten, mayChangeBetween } from "../../analysis/memory-paths";
import { Instr } from "../../ir/tables";
import { canForward, forward } from "../../transform/forward";
import { refuse } from "../../transform/remarks";
import { forwardBytes, Share, shareOf } from "./widths";

/** Whether the load reads what the store wrote, if nothing else has written there since. */
export function readsStored(store: Instr, load: Instr): bool {
  return canForward(store, load) || shareOf(store, load) != Share.None;
}

/** If it returns true, the load is gone or has become another instruction. */
export function tryToForward(store: Instr, load: Instr): bool {
  const share = canForward(store, load) ? Share.None : shareOf(store, load);
  if (share == Share.Half ? mayBeOverwritten(store, load) : mayChangeBetween(store, load))
    return refuse(Remark.Clobbered, load, blamedWriter());
  if (share) forwardBytes(store, load);
  else forward(store, load);
  return true;
}
