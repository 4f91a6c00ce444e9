// Runs the user's JavaScript, under a name of its own so that call stacks give its lines.
import type { Fault } from "./messages.js";

const NAME = "input.js";

/** `text` is the body of a function, in which the keys of `scope` are variables. */
export function runScript(text: string, scope: Record<string, unknown>): unknown {
  const source = `(function (${Object.keys(scope).join()}) { "use strict"; {${text}\n}})\n//# sourceURL=${NAME}`;
  return ((0, eval)(source) as (...values: unknown[]) => unknown)(...Object.values(scope));
}

export function faultOf(error: unknown): Fault {
  if (!(error instanceof Error)) return { message: String(error) };
  const [, line, column] = new RegExp(`${NAME}:(\\d+):(\\d+)`).exec(error.stack ?? "") ?? [];
  // The first line is shared with the function's heading, so its columns are off.
  if (line) return { message: error.message, line: Number(line), column: line === "1" ? 1 : Number(column) };
  return { message: error.message, isSyntax: error instanceof SyntaxError };
}
