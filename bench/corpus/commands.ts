// Running other programs, several at a time.
import { execFile } from "node:child_process";

/** A program that could not start, failed or took too long. */
export class CommandError extends Error {}

export interface CommandOptions {
  readonly cwd?: string;
  readonly env?: NodeJS.ProcessEnv;
  readonly seconds?: number;
}

export interface Printed {
  readonly stdout: string;
  readonly stderr: string;
}

export function command([program, ...args]: readonly string[], options: CommandOptions = {}): Promise<Printed> {
  const { cwd, env, seconds = 300 } = options;
  const limits = { timeout: seconds * 1000, killSignal: "SIGKILL", maxBuffer: 2 ** 28 } as const;
  return new Promise((resolve, reject) => {
    execFile(program, args, { cwd, env, ...limits }, (error, stdout, stderr) => {
      if (!error) return resolve({ stdout, stderr });
      if (error.code === "ENOENT") return reject(new Error(`${program} is missing; run bench/corpus/install.sh`));
      const outcome = error.killed ? `ran for over ${seconds} s` : `ended with ${error.signal ?? error.code}`;
      const excerpt = stderr.includes("*** Bad machine code") ? stderr.slice(stderr.indexOf("*** Bad")) : stderr;
      reject(new CommandError(`${[program, ...args].join(" ")} ${outcome}\n${excerpt.slice(0, 1000)}`.trim()));
    });
  });
}

/** Like `Promise.all` over `items.map(work)`, with at most `jobs` of them under way. */
export async function mapLimited<Item, Result>(
  items: readonly Item[],
  jobs: number,
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const queue = items.entries();
  const drain = async (): Promise<void> => {
    for (const [at, item] of queue) results[at] = await work(item);
  };
  await Promise.all(Array.from({ length: jobs }, drain));
  return results;
}
