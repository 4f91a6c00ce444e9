// Checks the options of an instruction. The usual ones pass a quick test that makes no object and no string;
// all others go to the full check, which also has the words for what is wrong.
import { type Check, flag, listWith, name, shape, whole } from "../../runtime/shape.js";
import type { EmitOptions, Memory } from "./types.js";

/** `EmitOptions`, for any target. */
export interface Options extends Pick<EmitOptions, "tag" | "memory" | "effects"> {
  readonly class?: string;
  readonly into?: readonly string[];
  readonly reads?: readonly string[];
  readonly writes?: readonly string[];
  readonly convention?: string;
}

const anything = (): void => {};

function fullShape(): Check {
  const names = listWith(name);
  // The items are checked once for each list, as it is stored.
  const regions: Check = (value, path) => void (Array.isArray(value) || listWith(anything)(value, path));
  const scopes = listWith(whole(0, 31));
  return shape<EmitOptions>({
    tag: anything,
    class: name,
    into: names,
    reads: names,
    writes: names,
    convention: name,
    effects: shape({ reads: regions, writes: regions }),
    memory: shape<Memory>({
      region: anything,
      type: anything,
      size: whole(1, 2 ** 31 - 1),
      offset: whole(-(2 ** 31), 2 ** 31 - 1),
      regionOffset: whole(-(2 ** 31), 2 ** 31 - 1),
      scopes,
      excludes: scopes,
      volatile: flag,
      readOnly: flag,
      inBounds: flag,
      neverTraps: flag,
      unshared: flag,
    }),
  });
}

let checkInFull: Check | undefined;

const isRecord = (value: unknown): boolean => typeof value === "object" && value !== null && !Array.isArray(value);
const isInt32 = (value: unknown): value is number => typeof value === "number" && (value | 0) === value;

function isUsualMemory(memory: Memory): boolean {
  for (const key in memory) {
    if (key === "region" || key === "type") continue;
    const value = memory[key as keyof Memory];
    if (key === "size" ? isInt32(value) && value > 0 : key === "regionOffset" && isInt32(value)) continue;
    if (
      typeof value !== "boolean" ||
      (key !== "inBounds" && key !== "neverTraps" && key !== "readOnly" && key !== "volatile")
    )
      return false;
  }
  return isRecord(memory);
}

function areUsual(options: Options): boolean {
  for (const key in options) {
    if (key === "tag") continue;
    if (key === "memory" ? isUsualMemory(options.memory as Memory) : key === "class") continue;
    // Names of registers and classes are checked as they are looked up.
    if ((key !== "into" && key !== "reads" && key !== "writes") || !Array.isArray(options[key])) return false;
  }
  return isRecord(options);
}

export function checkOptions(options: Options, opcode: string): void {
  if (!areUsual(options)) (checkInFull ??= fullShape())(options, `${opcode}: options`);
}
