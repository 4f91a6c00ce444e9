// Physical registers, as sets of units, and register classes, as a lattice over register files.
import { RegisterFlag } from "../../../assembly/abi/target.js";
import { LimitError, WindlassError } from "../../runtime/errors.js";
import { Names } from "./names.js";
import type { ClassSpec, RegisterSpec } from "./spec.js";

/** For each name, itself and all that `below` leads to. Names come after everything that they lead to. */
function closures(kind: string, names: string[], below: (name: string) => readonly string[]): Map<string, Set<string>> {
  const known = new Set(names);
  const done = new Map<string, Set<string>>();
  const open = new Set<string>();
  const visit = (name: string): Set<string> => {
    const found = done.get(name);
    if (found) return found;
    if (open.has(name)) throw new WindlassError(`the ${kind} "${name}" lies within itself`);
    open.add(name);
    const all = new Set([name]);
    for (const other of below(name)) {
      if (!known.has(other)) throw new WindlassError(`the ${kind} "${name}" names the unknown ${kind} "${other}"`);
      for (const reached of visit(other)) all.add(reached);
    }
    done.set(name, all);
    return all;
  };
  names.forEach(visit);
  return done;
}

export class Registers {
  readonly names: Names;
  /** By id. A register's units are the ids of itself and its parts. */
  readonly units: number[][] = [[]];
  readonly flags: number[] = [0];

  constructor(specs: Readonly<Record<string, RegisterSpec>>) {
    const parts = closures("register", Object.keys(specs), (name) => specs[name].parts ?? []);
    this.names = new Names("register", parts.keys());
    for (const [name, all] of parts) {
      const { reserved, constant, control, allocatable = !(reserved || constant || control), ...spec } = specs[name];
      this.units.push([...all].map((part) => this.names.intern(part)));
      this.flags.push(
        (allocatable ? RegisterFlag.Allocatable : 0) |
          (reserved || constant || control ? RegisterFlag.Reserved : 0) |
          (constant ? RegisterFlag.Constant : 0) |
          (constant === "zero" ? RegisterFlag.Zero : 0) |
          (control ? RegisterFlag.Control : 0) |
          (spec.restored ? RegisterFlag.Restored : 0) |
          (spec.checkedPerLoop ? RegisterFlag.CheckedPerLoop : 0) |
          (spec.exception ? RegisterFlag.Exception : 0),
      );
    }
  }

  /** Two bit sets of units: those that a call may overwrite, and those that it surely does. */
  encodeMask(preserved: ReadonlySet<number>, isUncertain = false): Int32Array {
    const words = (this.names.count + 31) >> 5;
    const mask = new Int32Array(2 * words).fill(isUncertain ? 0 : -1, words);
    this.units.forEach((units, register) => {
      const isKept = preserved.has(register) || this.flags[register] & (RegisterFlag.Constant | RegisterFlag.Restored);
      for (const unit of units) {
        if (isKept) mask[words + (unit >> 5)] &= ~(1 << unit);
        else mask[unit >> 5] |= 1 << unit;
      }
    });
    return mask;
  }

  /** The reserved registers that a call may change. The engine takes one for constant until an operand writes it. */
  reservedBeyond(preserved: ReadonlySet<number>): number[] {
    const kept = new Set([...preserved].flatMap((register) => this.units[register]));
    const kinds = RegisterFlag.Reserved | RegisterFlag.Constant | RegisterFlag.Restored | RegisterFlag.Control;
    return [...this.flags.keys()].filter((id) => (this.flags[id] & kinds) === RegisterFlag.Reserved && !kept.has(id));
  }
}

const NO_LIMIT = 2 ** 30;
/** The engine keeps the number of a file in a byte. */
const MOST_FILES = 255;

export class Classes {
  readonly names: Names;
  /** By class id. */
  readonly file: number[] = [0];
  readonly weight: number[] = [0];
  readonly subclasses: Int32Array[];
  /** By file. */
  readonly limit: number[] = [NO_LIMIT];
  /** That of the class which gives the limit. */
  readonly fileNames: string[] = [""];
  readonly preserved: number[] = [NO_LIMIT];

  constructor(specs: Readonly<Record<string, ClassSpec>>) {
    const all = Object.keys(specs);
    this.names = new Names("class", all);
    this.subclasses = this.names.list.map(() => new Int32Array((this.names.count + 31) >> 5));
    for (const [name, above] of closures("class", all, (name) => specs[name].subclassOf ?? [])) {
      const id = this.names.intern(name);
      for (const superclass of above) this.subclasses[this.names.intern(superclass)][id >> 5] |= 1 << id;
    }
    const shared = (name: string): readonly string[] => {
      const { limit, countsAs, subclassOf = [] } = specs[name];
      return limit !== undefined ? [] : countsAs ? [countsAs] : subclassOf.slice(0, 1);
    };
    for (const name of closures("class", all, shared).keys()) {
      const { limit, preserved = 0, weight = 1 } = specs[name];
      const id = this.names.intern(name);
      this.weight[id] = weight;
      this.file[id] = shared(name).length ? this.file[this.names.intern(shared(name)[0])] : 0;
      if (limit === undefined) continue;
      this.file[id] = this.limit.push(limit) - 1;
      if (this.file[id] > MOST_FILES) throw new LimitError(`at most ${MOST_FILES} classes can have a limit`);
      this.preserved.push(preserved);
      this.fileNames.push(name);
    }
  }
}
