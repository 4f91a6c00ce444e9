// Hands jobs to a worker, so that a loop without end in the user's code cannot freeze the page.
import type { Answer, Job } from "./messages.js";

const PATIENCE_MS = 10_000;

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
    this.#waiting = job;
    this.#proceed();
  }

  #proceed(): void {
    if (!this.#waiting) return;
    this.#worker ??= this.#start();
    if (!this.#isReady) return;
    this.#worker.postMessage(this.#waiting);
    this.#waiting = undefined;
    this.#isReady = false;
    this.#watchdog = setTimeout(
      () => this.#giveUp(`Stopped after ${PATIENCE_MS / 1000} seconds. Does every loop end?`),
      PATIENCE_MS,
    );
  }

  /** A new worker says "done" once it has loaded. */
  #start(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    let hasLoaded = false;
    worker.addEventListener("message", ({ data }: MessageEvent<Answer>) => {
      hasLoaded = true;
      if (!this.#waiting) this.#onAnswer(data);
      if (data.kind !== "done") return;
      clearTimeout(this.#watchdog);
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
    this.#worker = undefined;
    if (this.#waiting) return this.#proceed();
    this.#onAnswer({ kind: "fault", fault: { message } });
    this.#onAnswer({ kind: "done" });
  }
}
