// Throughput with one engine in each of several workers. Engines share nothing, so it should grow with the cores.
import { once } from "node:events";
import { Worker } from "node:worker_threads";

export const FUNCTION_SIZE = 100;
const MILLISECONDS = 1500;

// A worker does not inherit the loader that lets Node run TypeScript.
const START = `import("tsx/esm/api").then(({ register }) => {
  register();
  return import(${JSON.stringify(new URL("worker.ts", import.meta.url))});
});`;

async function rateOf(worker: Worker): Promise<number> {
  worker.postMessage(MILLISECONDS);
  const [rate] = await once(worker, "message");
  return rate as number;
}

/** Functions built, optimized and read back each second, by all the workers together. */
export async function measureThroughput(count: number): Promise<number> {
  const workers = Array.from({ length: count }, () => new Worker(START, { eval: true, workerData: FUNCTION_SIZE }));
  try {
    // The first round warms them up, and lets the second start in all of them at once.
    await Promise.all(workers.map(rateOf));
    return (await Promise.all(workers.map(rateOf))).reduce((sum, rate) => sum + rate);
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}
