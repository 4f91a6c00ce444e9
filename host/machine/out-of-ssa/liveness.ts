// Where the values of code that has been read back are live. Each value is followed backwards from its uses to its
// definitions, so no sets are kept, and the code need not be in SSA form. The walk has a budget, which keeps the cost
// linear; a value that outlasts it counts as live in all the loops around its uses.
import type { Block, BlockCode, Instruction, LiveRange, Value } from "../builder/types.js";

/** How many edges one value is followed along. One that lives longer has little chance of a register anyway. */
const MOST_EDGES = 256;

export const isValue = (operand: unknown): operand is Value => (operand as Value | undefined)?.kind === "value";
export const isBlock = (operand: unknown): operand is Block => (operand as Block | undefined)?.kind === "block";

/** The places that mention one value. Blocks go by their index in the code. */
interface Mentions {
  readonly value: Value;
  start: number;
  end: number;
  firstBlock: number;
  lastBlock: number;
  readonly definedIn: number[];
  /** The blocks that read it before they define it, and, complemented, those at whose end a phi reads it. */
  readonly readIn: number[];
}

export class Liveness {
  readonly #code: readonly BlockCode[];
  /** By the id of a block, and of a value. */
  readonly #indices: number[] = [];
  readonly #mentions = new Map<number, Mentions>();
  /** By block: its first position. One more entry ends the last block. */
  readonly #starts: number[] = [0];
  /** By block: the id of the latest value that it was found to define, and to have live at its start. */
  readonly #defines: Int32Array;
  readonly #hasLive: Int32Array;

  /** With `phis`, only their results are tracked. Without, the code must have none. */
  constructor(code: readonly BlockCode[], phis?: ReadonlySet<Instruction>) {
    this.#code = code;
    this.#defines = new Int32Array(code.length).fill(-1);
    this.#hasLive = this.#defines.slice();
    code.forEach(({ block }, index) => (this.#indices[block.id] = index));
    for (const { results } of phis ?? []) this.#track(results[0] as Value);
    const mention = (operand: unknown, block: number, position: number): Mentions | undefined => {
      const mentions = isValue(operand) && (this.#mentions.get(operand.id) ?? (!phis && this.#track(operand)));
      if (!mentions) return undefined;
      if (position < mentions.start) [mentions.start, mentions.firstBlock] = [position, block];
      mentions.end = position;
      mentions.lastBlock = block;
      return mentions;
    };
    code.forEach(({ instructions }, block) => {
      let position = this.#starts[block];
      for (const instruction of instructions) {
        const { inputs, results } = instruction;
        const isPhi = phis?.has(instruction);
        for (let at = 0; at < inputs.length; at++) {
          const mentions = mention(inputs[at], block, position);
          if (isPhi) mentions?.readIn.push(~this.#indices[(inputs[at + 1] as Block).id]);
          else if (mentions && mentions.definedIn.at(-1) !== block) mentions.readIn.push(block);
        }
        for (const result of results) mention(result, block, position + 1)?.definedIn.push(block);
        position += 2;
      }
      this.#starts.push(position);
    });
  }

  /**
   * Calls `visit` for each edge along which the value is live into a block. It may be asked once for each value.
   * Returns false if it has given up, and the value may be live on other edges too.
   */
  follow(value: Value, visit: (from: number, to: number) => void): boolean {
    const { id } = value;
    const { definedIn, readIn } = this.#mentions.get(id) as Mentions;
    for (const block of definedIn) this.#defines[block] = id;
    const pending: number[] = [];
    for (const block of readIn)
      if (block >= 0 || this.#defines[~block] !== id) pending.push(block < 0 ? ~block : block);
    for (let block, left = MOST_EDGES; (block = pending.pop()) !== undefined;) {
      if (this.#hasLive[block] === id) continue;
      this.#hasLive[block] = id;
      for (const predecessor of this.#code[block].predecessors) {
        if (!left--) return false;
        const from = this.#indices[predecessor.id];
        visit(from, block);
        if (this.#defines[from] !== id) pending.push(from);
      }
    }
    return true;
  }

  ranges(): LiveRange[] {
    const starts = this.#starts;
    let spans: { first: number[]; last: number[] } | undefined;
    const ranges = Array.from(this.#mentions.values(), ({ value, start, end, firstBlock, lastBlock }) => {
      const cover = (from: number, to: number): void => {
        start = Math.min(start, starts[to]);
        end = Math.max(end, starts[from + 1] - 1);
      };
      if (!this.follow(value, cover)) cover((spans ??= this.#spans()).last[lastBlock], spans.first[firstBlock]);
      return { value, start, end };
    });
    return ranges.sort((a, b) => a.start - b.start);
  }

  /**
   * By block: the ends of the shortest run of blocks around it that no backward edge leaves or enters. A path that goes
   * beyond the end of such a run never comes back, and none gets from it to an earlier block.
   */
  #spans(): { first: number[]; last: number[] } {
    const first: number[] = [];
    const last: number[] = [];
    let reach = 0;
    this.#code.forEach(({ predecessors }, block) => {
      first[block] = last.length;
      for (const { id } of predecessors) reach = Math.max(reach, this.#indices[id]);
      while (reach <= block && last.length <= block) last.push(block);
    });
    return { first, last };
  }

  #track(value: Value): Mentions {
    const mentions = { value, start: Infinity, end: 0, firstBlock: 0, lastBlock: 0, definedIn: [], readIn: [] };
    this.#mentions.set(value.id, mentions);
    return mentions;
  }
}
