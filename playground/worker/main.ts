// Does one job after another, and answers with the report's data.
import type { Answer, Job, Result } from "../messages.js";
import { faultOf } from "./faults.js";
import { runKernel } from "./kernel.js";
import { optimizeCustom, optimizeLlvm } from "./machine.js";
import { optimizeModule } from "./module.js";
import { Session } from "./session.js";

/** Someone who pastes the manual's example should not have to find the right tab first. */
const SCRIPT = /^\s*(?:import|const|\/\/)/;

// The user's own frame must be among them, however deep in windlass an error arises.
Error.stackTraceLimit = 100;

const answer = (message: Answer): void => postMessage(message);

async function work(job: Job): Promise<void> {
  const session = new Session(job);
  const report = (result: Result): void => {
    const { functions, load } = session.report();
    answer({ kind: "optimized", ...result, functions, data: functions.map((_, at) => load(at)) });
  };
  if (job.tab === "wasm" || (job.tab === "module" && !job.bytes && SCRIPT.test(job.text))) {
    const times = await runKernel(session, report);
    if (times) answer({ kind: "timed", times });
  } else if (job.tab === "module") report(await optimizeModule(session));
  else report(job.tab === "custom" ? await optimizeCustom(session) : optimizeLlvm(session));
}

addEventListener("message", ({ data }: MessageEvent<Job>) => {
  void work(data)
    .catch((error: unknown) => answer({ kind: "fault", fault: faultOf(error) }))
    .then(() => answer({ kind: "done" }));
});
answer({ kind: "done" });
