import { OperandBit, OperandKind, View } from "../../assembly/abi/ir.js";
import type { Runtime } from "../runtime/runtime.js";

const WEIGHT = new Float32Array(1);
const WEIGHT_BITS = new Int32Array(WEIGHT.buffer);

/** Reads the columns of the function that was open when it was made. It holds until the engine is next called. */
export class Columns {
  readonly #words: Int32Array;
  readonly #starts: Int32Array;
  readonly entry: number;

  constructor(runtime: Runtime) {
    const list = runtime.exports.viewColumns() >> 2;
    this.#words = runtime.words;
    this.#starts = this.#words.slice(list, list + View.Count);
    this.entry = this.#starts[View.Entry];
  }

  /** The highest id of an instruction that no pass has made. */
  get lastBuilt(): number {
    return this.#starts[View.LastBuilt];
  }

  get(view: View, id: number): number {
    return this.#words[(this.#starts[view] >> 2) + id];
  }

  weight(edge: number): number {
    WEIGHT_BITS[0] = this.get(View.EdgeWeight, edge);
    return WEIGHT[0];
  }

  /** For an instruction that a pass made: the built one that it stands for, if any. Otherwise itself. */
  origin(instr: number): number {
    const row = instr - this.lastBuilt;
    return row > 0 ? this.get(View.DerivedOrigin, row) : instr;
  }

  /** The ids of a linked list, from `first` along the column `next`. */
  list(first: number, next: View): number[] {
    const ids: number[] = [];
    for (let id = first; id; id = this.get(next, id)) ids.push(id);
    return ids;
  }

  /** The value of an immediate operand: a number if that is exact, and a bigint otherwise. */
  integer(operand: number): number | bigint {
    const value = this.get(View.OperandValue, operand);
    if ((this.get(View.OperandInfo, operand) & OperandBit.Kind) === OperandKind.Immediate) return value;
    const high = this.get(View.WideHigh, value);
    const low = this.get(View.WideLow, value) >>> 0;
    const near = high * 2 ** 32 + low;
    return Number.isSafeInteger(near) ? near : (BigInt(high) << 32n) | BigInt(low);
  }
}
