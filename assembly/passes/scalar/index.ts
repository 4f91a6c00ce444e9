// The passes that work on values and locations rather than on registers.
import { ScalarPass } from "../../abi/scalar";
import { removeDeadStores } from "./dead-stores";
import { foldConstants } from "./fold";
import { peelLoops } from "./peel";
import { promoteLocations } from "./promote";
import { resetBudget } from "./settings";
import { unswitchLoops } from "./unswitch";

export function runScalarPass(pass: i32): void {
  resetBudget();
  if (pass == ScalarPass.Fold) foldConstants();
  else if (pass == ScalarPass.Peel) peelLoops();
  else if (pass == ScalarPass.Unswitch) unswitchLoops();
  else if (pass == ScalarPass.Promote) promoteLocations();
  else removeDeadStores();
}
