// The full verifier. It reports the first rule of abi/verify.ts that is broken, and changes nothing.
import { fn } from "../ir/tables";
import { scratch } from "../store/arena";
import { checkAnalyses } from "./analyses";
import { checkClasses } from "./classes";
import { checkForm } from "./form";
import { checkLinks } from "./links";
import { checkLiveness } from "./liveness";

/** Each check relies on those before it. */
export function verifyFunction(): void {
  if (!fn.entry) return;
  checkLinks();
  checkAnalyses();
  checkForm();
  checkClasses();
  if (MACHINE) checkLiveness();
  scratch.reset();
}

/** Whether the function can be walked at all. It holds for one that is still being built, too. */
export function verifyLinks(): void {
  checkLinks();
  scratch.reset();
}
