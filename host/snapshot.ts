// The host's half of assembly/ir/snapshot.ts: it keeps what does not fit the engine's window.
import { Snapshot } from "../assembly/abi/ir.js";
import type { Core } from "./core.js";

const WINDOW_WORDS = Snapshot.WindowBytes / 4;

/** Copies the open function. The result is undefined if all of the copy is still in the window. */
export function saveFunction(core: Core): Int32Array | undefined {
  const { exports } = core;
  const last = exports.copySnapshot(0, false);
  if (!last) return undefined;
  const window = exports.snapshotWindow() >> 2;
  // One array for all, since V8 may collect its whole heap whenever it is asked for another.
  const saved = new Int32Array((last + 1) * WINDOW_WORDS);
  for (let part = 0; part <= last; part++) {
    if (part) exports.copySnapshot(part, false);
    saved.set(core.words.subarray(window, window + WINDOW_WORDS), part * WINDOW_WORDS);
  }
  return saved;
}

/** Undoes every change since `saveFunction`. It takes none of the engine's memory, so it cannot fail for want of any. */
export function restoreFunction(core: Core, saved: Int32Array | undefined): void {
  const { exports } = core;
  if (!saved) exports.copySnapshot(0, true);
  for (let start = 0; saved && start < saved.length; start += WINDOW_WORDS) {
    core.words.set(saved.subarray(start, start + WINDOW_WORDS), exports.snapshotWindow() >> 2);
    exports.copySnapshot(start / WINDOW_WORDS, true);
  }
}
