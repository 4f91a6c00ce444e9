// Reading the input and writing the output, so that a failure never leaves half a file.
import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { getSystemErrorMap } from "node:util";
import { WindlassError } from "../runtime/errors.js";

export const STANDARD = "-";

/** These name a stream that is already open. It may lead to a regular file, which must not be replaced. */
const DESCRIPTOR = /^\/(?:dev|proc\/self)\/(?:stderr|fd\/\d+)$/;

function refusal(action: string, error: unknown): WindlassError {
  const { errno, message } = error as NodeJS.ErrnoException;
  return new WindlassError(`cannot ${action}: ${getSystemErrorMap().get(errno ?? 0)?.[1] ?? message}`);
}

export async function readInput(path: string): Promise<string> {
  try {
    return (path === STANDARD ? await buffer(process.stdin) : fs.readFileSync(path)).toString();
  } catch (error) {
    throw refusal(`read ${path === STANDARD ? "the standard input" : path}`, error);
  }
}

export function writeOutput(path: string, text: string): void {
  if (path === STANDARD || path === "/dev/stdout") return void process.stdout.write(text);
  try {
    const old = fs.statSync(path, { throwIfNoEntry: false });
    if (DESCRIPTOR.test(path) || (old && !old.isFile())) fs.appendFileSync(path, text);
    else replace(behindLinks(path), text, old);
  } catch (error) {
    // A reader that has seen enough, such as `head`, is no error.
    if ((error as NodeJS.ErrnoException).code !== "EPIPE") throw refusal(`write ${path}`, error);
  }
}

/** Unlike `realpath`, this also follows a link to a file that is not there yet. */
function behindLinks(path: string): string {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return behindLinks(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path)));
}

function replace(path: string, text: string, old: fs.Stats | undefined): void {
  // Renaming would get past a file's write protection.
  if (old) fs.accessSync(path, fs.constants.W_OK);
  const draft = join(dirname(path), `.windlass-${process.pid}-${Date.now()}.tmp`);
  try {
    fs.writeFileSync(draft, text, { flag: "wx", mode: old?.mode });
    if (old) fs.chmodSync(draft, old.mode);
    fs.renameSync(draft, path);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}
