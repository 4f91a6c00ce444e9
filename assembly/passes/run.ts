// The driver: what happens before, between and after passes.
import { FunctionFlag } from "../abi/ir";
import { Counter, Pass, Room } from "../abi/passes";
import { invalidateAnalyses } from "../analysis/cache";
import { inferPhysicalLiveness } from "../analysis/registers";
import { inferEdges } from "../ir/cfg";
import { edits } from "../ir/edit";
import { fn } from "../ir/tables";
import { scratch } from "../store/arena";
import { runConstantPass } from "./constants";
import { removeCommonSubexpressions } from "./cse";
import { removeDeadCode } from "./dead-code";
import { removeLoadsAtJoins } from "./join-loads";
import { hoistInvariants } from "./licm";
import { sinkIntoLoops } from "./loop-sink";
import { hoistAfterAllocation } from "./post-ra-licm";
import { counters } from "./settings";
import { sinkToColdCode } from "./sink";

/** Completes a function that has been built, once. */
export function finishFunction(): void {
  inferEdges();
  if (!(fn.flags & FunctionFlag.LivenessGiven)) inferPhysicalLiveness();
  scratch.reset();
}

/** Runs one pass with the current options. Analyses stay for the next pass of the same run. */
export function runPass(pass: Pass): void {
  for (let counter = 0; counter < Room.Counters; counter++) counters[counter] = 0;
  if (!fn.entry) return;
  const editsBefore = edits;
  switch (pass) {
    case Pass.Licm:
      hoistInvariants();
      break;
    case Pass.Cse:
      removeCommonSubexpressions();
      break;
    case Pass.PostRaLicm:
      hoistAfterAllocation();
      break;
    case Pass.LoopSink:
      sinkIntoLoops();
      break;
    case Pass.Sink:
      sinkToColdCode();
      break;
    case Pass.JoinLoads:
      removeLoadsAtJoins();
      break;
    case Pass.DeadCode:
      removeDeadCode();
      break;
    default:
      runConstantPass(pass);
  }
  counters[Counter.Edits] = edits - editsBefore;
  scratch.reset();
}

export function endRun(): void {
  invalidateAnalyses();
  scratch.reset();
}
