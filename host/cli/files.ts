// Reading the input and writing the output, so that a failure never leaves half a file.
import { chmodSync, readFileSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { WindlassError } from "../errors.js";

export const STANDARD = "-";

function explained<Result>(action: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    const { errno, message } = error as NodeJS.ErrnoException;
    throw new WindlassError(`cannot ${action}: ${getSystemErrorMap().get(errno ?? 0)?.[1] ?? message}`);
  }
}

export async function readInput(path: string): Promise<string> {
  if (path !== STANDARD) return explained(`read ${path}`, () => readFileSync(path, "utf8"));
  let text = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) text += chunk as string;
  return text;
}

export function writeOutput(path: string, text: string): void {
  if (path === STANDARD) return void process.stdout.write(text);
  explained(`write ${path}`, () => {
    const old = statSync(path, { throwIfNoEntry: false });
    if (old && !old.isFile()) return writeFileSync(path, text);
    const destination = old ? realpathSync(path) : path;
    const draft = `${destination}.${process.pid}.tmp`;
    try {
      writeFileSync(draft, text);
      if (old) chmodSync(draft, old.mode);
      renameSync(draft, destination);
    } finally {
      rmSync(draft, { force: true });
    }
  });
}
