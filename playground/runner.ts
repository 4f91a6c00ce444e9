// Hands jobs to a worker, so that a loop without end in the user's code cannot freeze the page.
import type { Answer, Job } from "./messages.js";

/** A module from a file may be large, and has no code of the user's that could loop. */
const PATIENCE_MS = { text: 10_000, file: 120_000 };
/** A job that is out of date may take this long to end by itself, which saves starting a new worker. */
const GRACE_MS = 300;

export class Runner {
  readonly #onAnswer: (answer: Answer) => void;
  #worker: Worker | undefined;
  /** Only the latest job waits, and while one does, the answers to the one before are out of date. */
  #waiting: Job | undefined;
  #isReady = false;
  #watchdog: ReturnType<typeof setTimeout> | undefined;

  constructor(onAnswer: (answer: Answer) => void) {
    this.#onAnswer = onAnswer;
  }

  run(job: Job): void {
    if (this.#watchdog !== undefined && !this.#waiting) this.#watch(GRACE_MS, "");
    this.#waiting = job;
    this.#proceed();
  }

  #proceed(): void {
    if (!this.#waiting) return;
    this.#worker ??= this.#start();
    if (!this.#isReady) return;
    const patience = PATIENCE_MS[this.#waiting.bytes ? "file" : "text"];
    this.#worker.postMessage(this.#waiting);
    this.#waiting = undefined;
    this.#isReady = false;
    this.#watch(patience, `Stopped after ${patience / 1000} seconds. Does every loop end?`);
  }

  #watch(delay: number, message: string): void {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => this.#giveUp(message), delay);
  }

  /** A new worker says "done" once it has loaded. */
  #start(): Worker {
    const worker = new Worker(new URL("./worker/main.ts", import.meta.url), { type: "module" });
    let hasLoaded = false;
    worker.addEventListener("message", ({ data }: MessageEvent<Answer>) => {
      if (worker !== this.#worker) return;
      hasLoaded = true;
      if (!this.#waiting) this.#onAnswer(data);
      if (data.kind !== "done") return;
      clearTimeout(this.#watchdog);
      this.#watchdog = undefined;
      this.#isReady = true;
      this.#proceed();
    });
    worker.addEventListener("error", () => {
      if (hasLoaded) return;
      this.#waiting = undefined;
      this.#giveUp("The engine could not be loaded. Is the server still running?");
    });
    return worker;
  }

  #giveUp(message: string): void {
    this.#worker?.terminate();
    this.#worker = this.#watchdog = undefined;
    if (this.#waiting) return this.#proceed();
    this.#onAnswer({ kind: "fault", fault: { message } });
    this.#onAnswer({ kind: "done" });
  }
}
