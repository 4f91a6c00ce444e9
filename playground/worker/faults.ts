// Finds the place in the input that an error is about.
import { SourceError } from "../../host/runtime/errors.js";
import type { Fault } from "../messages.js";

/** The name that a script runs under, so that call stacks give its lines. */
export const SCRIPT_NAME = "input.js";
export const DECLARATIONS_NAME = "declarations";

/** An error with the place of the call that made `stack`, if that was in the script. */
export function errorAt(stack: Error | undefined, message: string): Error {
  const [, line, column] = new RegExp(`${SCRIPT_NAME}:(\\d+):(\\d+)`).exec(stack?.stack ?? "") ?? [];
  // The first line is shared with the function's heading, so its columns are off.
  return line
    ? new SourceError(message, SCRIPT_NAME, Number(line), line === "1" ? 1 : Number(column))
    : new Error(message);
}

export function faultOf(thrown: unknown): Fault {
  if (!(thrown instanceof Error)) return { message: `The script has thrown ${String(thrown)}` };
  const error = thrown instanceof SourceError ? thrown : errorAt(thrown, thrown.message);
  if (!(error instanceof SourceError)) return { message: error.message };
  const { reason, line, column, file } = error;
  return { message: reason, line, column, isInDeclarations: file === DECLARATIONS_NAME };
}
