// Reading the input and writing the output, so that a failure never leaves half a file.
import * as fs from "node:fs";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
import { buffer } from "node:stream/consumers";
import { getSystemErrorMap } from "node:util";
import { WindlassError } from "../runtime/errors.js";

export const STANDARD = "-";

const STANDARD_OUTPUT = /^(?:-|\/dev\/stdout|\/(?:dev|proc\/self)\/fd\/1)$/;
/** These name a stream that is already open. It may lead to a regular file, which must not be replaced. */
const DESCRIPTOR = /^\/(?:dev|proc\/self)\/(?:stderr|fd\/\d+)$/;

export const isStandardOutput = (path: string): boolean => STANDARD_OUTPUT.test(path);
export const isOpenStream = (path: string): boolean => isStandardOutput(path) || DESCRIPTOR.test(path);

export const nameOfInput = (path: string): string => (path === STANDARD ? "<stdin>" : path);

export function refusal(action: string, error: unknown): WindlassError {
  const { errno, message } = error as NodeJS.ErrnoException;
  return new WindlassError(`cannot ${action}: ${getSystemErrorMap().get(errno ?? 0)?.[1] ?? message}`);
}

export async function readInput(path: string): Promise<Buffer> {
  try {
    return path === STANDARD ? await buffer(process.stdin) : fs.readFileSync(path);
  } catch (error) {
    throw refusal(`read ${path === STANDARD ? "the standard input" : path}`, error);
  }
}

export function writeOutput(path: string, data: Uint8Array | string): void {
  if (isStandardOutput(path)) return void process.stdout.write(data);
  try {
    const old = fs.statSync(path, { throwIfNoEntry: false });
    if (isOpenStream(path) || (old && !old.isFile())) fs.appendFileSync(path, data);
    else replace(behindLinks(path), data, old);
  } catch (error) {
    // A reader that has seen enough, such as `head`, is no error.
    if ((error as NodeJS.ErrnoException).code !== "EPIPE") throw refusal(`write ${path}`, error);
  }
}

/**
 * Unlike `realpath`, this also follows a link to a file that is not there yet. Only the system may resolve a `..`,
 * since what comes before it may be a link.
 */
export function behindLinks(path: string): string {
  const folder = fs.realpathSync.native(dirname(path));
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return join(folder, basename(path));
  const target = fs.readlinkSync(path);
  return behindLinks(isAbsolute(target) ? target : folder + sep + target);
}

function replace(path: string, data: Uint8Array | string, old: fs.Stats | undefined): void {
  // Renaming would get past a file's write protection.
  if (old) fs.accessSync(path, fs.constants.W_OK);
  const draft = join(dirname(path), `.windlass-${process.pid}-${Date.now()}.tmp`);
  try {
    // The old file goes only once the new one is on the disk.
    fs.writeFileSync(draft, data, { flag: "wx", mode: old?.mode, flush: !!old });
    if (old) fs.chmodSync(draft, old.mode);
    fs.renameSync(draft, path);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}
