// Where an instruction came from: a line of a text, or a call in the user's program.
import type { Source } from "../machine/text/source.js";
import type { Location } from "./remark.js";

const lineTables = new WeakMap<Source, number[]>();

function lineStartsOf(source: Source): number[] {
  let starts = lineTables.get(source);
  if (starts) return starts;
  lineTables.set(source, (starts = [0]));
  for (let end = source.text.indexOf("\n"); end >= 0; end = source.text.indexOf("\n", end + 1)) starts.push(end + 1);
  return starts;
}

/** The place of the first character at or after `offset` that is not a blank. */
export function locate(source: Source, offset: number): Location {
  while (source.text[offset] === " " || source.text[offset] === "\t") offset++;
  const starts = lineStartsOf(source);
  let low = 0;
  for (let high = starts.length; high - low > 1;) {
    const middle = (low + high) >> 1;
    if (starts[middle] <= offset) low = middle;
    else high = middle;
  }
  return { file: source.file, line: low + 1, column: offset - starts[low] + 1 };
}

/** More frames than windlass's own ever take. */
const FRAMES = 16;

/** The current call stack. Engines turn it into text only when `callerIn` asks. */
export function captureStack(): Error {
  const limit = Error.stackTraceLimit;
  Reflect.set(Error, "stackTraceLimit", FRAMES);
  const stack = new Error();
  Reflect.set(Error, "stackTraceLimit", limit);
  return stack;
}

/** A frame as V8 writes it, with or without a function's name, or as other engines do. */
const FRAME = /^(?:\s*at (?:async )?(?:[^(]*\((?=.*\)$))?|[^@]*@)(.+):(\d+):(\d+)\)?$/;

/** The innermost frame outside windlass. There is none where a bundler has put windlass and its user in one file. */
export function callerIn({ stack = "" }: Error): Location | undefined {
  const frames = stack.split("\n").flatMap((line) => {
    const found = FRAME.exec(line);
    return found ? [{ file: found[1], line: Number(found[2]), column: Number(found[3]) }] : [];
  });
  const home = frames[0]?.file.replace(/(?:report[/\\])?[^/\\]*$/, "");
  const caller = frames.find(({ file }) => !file.startsWith(home));
  if (!caller || /^(?:node:|eval )/.test(caller.file)) return undefined;
  const isUrl = caller.file.startsWith("file://");
  return isUrl ? { ...caller, file: decodeURIComponent(caller.file.replace(/^file:\/\/(?:\/(?=\w:))?/, "")) } : caller;
}
