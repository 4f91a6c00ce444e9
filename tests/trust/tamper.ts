import type { View } from "../../assembly/abi/ir.js";
import type { Core, Exports } from "../../host/core.js";

export interface Tools {
  readonly exports: Exports;
  set(view: View, id: number, value: number): void;
}

/** Stands in for a faulty pass: `damage` works on the open function right after the engine's `nth` pass. */
export function tamper(core: Core, nth: number, damage: (tools: Tools) => void): void {
  const { exports } = core;
  const set = (view: View, id: number, value: number): void => {
    const column = core.words[(exports.viewColumns() >> 2) + view];
    core.words[(column >> 2) + id] = value;
  };
  let passes = 0;
  const runPass = (pass: number): void => {
    exports.runPass(pass);
    if (++passes === nth) damage({ exports, set });
  };
  Object.assign(core, { exports: { ...exports, runPass } });
}
