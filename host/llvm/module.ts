import { WindlassError } from "../runtime/errors.js";
import type { Edit, Source } from "../machine/text/source.js";
import type { Optimizable } from "../machine/optimizable.js";
import type { TargetName } from "./targets/names.js";

/** The settings of `readMir` and `readIr`. */
export interface ReadOptions {
  /** Overrides the file's triple. */
  readonly target?: TargetName;
  /** What errors call the text. */
  readonly fileName?: string;
}

/** A function of a file that has been read. It lives until its module is disposed. */
export type LlvmFunction = Optimizable;

/** A file of LLVM's, with its functions in the engine. */
export interface LlvmModule {
  readonly target: TargetName;
  readonly functions: readonly LlvmFunction[];
  /** The whole file. What no pass has touched comes back as it was written. */
  print(): string;
  /** Gives the storage of all its functions back to the engine. */
  dispose(): void;
}

interface ReadFunction {
  /** What brings its text up to date. */
  edits(): Edit[];
  dispose(): void;
}

/** Reads a function from each part of the file. If one is faulty, the storage of the others is given back. */
export function moduleOf<Part>(
  source: Source,
  target: TargetName,
  parts: readonly Part[],
  read: (part: Part) => ReadFunction,
): LlvmModule {
  const functions: ReadFunction[] = [];
  let isDisposed = false;
  const dispose = (): void => {
    isDisposed = true;
    for (const fn of functions) fn.dispose();
  };
  try {
    for (const part of parts) functions.push(read(part));
  } catch (error) {
    dispose();
    throw error;
  }
  const print = (): string => {
    if (isDisposed) throw new WindlassError("the module has been disposed");
    return source.edited(functions.flatMap((fn) => fn.edits()));
  };
  return { target, functions: functions as unknown as LlvmFunction[], print, dispose };
}
