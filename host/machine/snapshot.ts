// The host's half of assembly/ir/snapshot.ts: it keeps what does not fit the engine's window.
import { Snapshot } from "../../assembly/abi/ir.js";
import type { Runtime } from "../runtime/runtime.js";

const WINDOW_WORDS = Snapshot.WindowBytes / 4;

/** Fresh memory costs several times as much as the copy into it, so the last array serves again while it lasts. */
let spare: WeakRef<ArrayBufferLike> | undefined;

/** Copies the open function. The result is undefined if all of the copy is still in the window. */
export function saveFunction(runtime: Runtime): Int32Array | undefined {
  const last = runtime.exports.copySnapshot(0, false);
  return last ? saveWindows(runtime, last) : undefined;
}

function saveWindows(runtime: Runtime, last: number): Int32Array {
  const { exports } = runtime;
  const window = exports.snapshotWindow() >> 2;
  const bytes = (last + 1) * Snapshot.WindowBytes;
  const kept = spare?.deref();
  spare = undefined;
  // One array for all, since V8 may collect its whole heap whenever it is asked for another.
  const saved = new Int32Array(kept && kept.byteLength >= bytes ? kept : new ArrayBuffer(bytes), 0, bytes / 4);
  for (let part = 0; part <= last; part++) {
    if (part) exports.copySnapshot(part, false);
    saved.set(runtime.words.subarray(window, window + WINDOW_WORDS), part * WINDOW_WORDS);
  }
  return saved;
}

/** For a copy that is no longer needed. */
export function recycle(saved: Int32Array): void {
  spare = new WeakRef(saved.buffer);
}

/** Undoes every change since `saveFunction`. It takes none of the engine's memory, so it cannot fail for want of any. */
export function restoreFunction(runtime: Runtime, saved: Int32Array | undefined): void {
  const { exports } = runtime;
  if (!saved) exports.copySnapshot(0, true);
  for (let start = 0; saved && start < saved.length; start += WINDOW_WORDS) {
    runtime.words.set(saved.subarray(start, start + WINDOW_WORDS), exports.snapshotWindow() >> 2);
    exports.copySnapshot(start / WINDOW_WORDS, true);
  }
}
