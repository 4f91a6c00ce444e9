// The host's half of assembly/ir/snapshot.ts: it keeps what does not fit the engine's window.
import { Snapshot } from "../assembly/abi/ir.js";
import type { Core } from "./core.js";

const WINDOW_WORDS = Snapshot.WindowBytes / 4;

/** Copies the open function. The result is undefined if all of the copy is still in the window. */
export function saveFunction(core: Core): Int32Array[] | undefined {
  const { exports } = core;
  let hasMore = exports.copySnapshot(0, false);
  if (!hasMore) return undefined;
  const window = exports.snapshotWindow() >> 2;
  const parts = [core.words.slice(window, window + WINDOW_WORDS)];
  while (hasMore) {
    hasMore = exports.copySnapshot(parts.length, false);
    parts.push(core.words.slice(window, window + WINDOW_WORDS));
  }
  return parts;
}

/** Undoes every change since `saveFunction`. It takes no memory, so it cannot fail for want of any. */
export function restoreFunction(core: Core, parts: readonly Int32Array[] | undefined): void {
  const { exports } = core;
  if (!parts) exports.copySnapshot(0, true);
  parts?.forEach((words, part) => {
    core.words.set(words, exports.snapshotWindow() >> 2);
    exports.copySnapshot(part, true);
  });
}
