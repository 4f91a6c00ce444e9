// One worker of workers.ts. At each message it compiles for that many milliseconds, and answers with its rate.
import { parentPort, workerData } from "node:worker_threads";
import { createEngine } from "windlass";
import { buildKernel } from "./kernel.js";

const engine = createEngine();

parentPort!.on("message", (milliseconds: number) => {
  const start = performance.now();
  let functions = 0;
  for (; performance.now() - start < milliseconds; functions++) {
    const { fn } = buildKernel(engine, workerData as number);
    fn.run();
    fn.read();
    fn.dispose();
  }
  parentPort!.postMessage((1000 * functions) / (performance.now() - start));
});
