// Where the values of code that has been read back are live. Each value is followed backwards from its uses to its
// definitions, so the cost is the number of blocks that it is live in, and no sets are kept. The code need not be in SSA form.
import type { Block, BlockCode, Instruction, LiveRange, Value } from "../builder/types.js";

export const isValue = (operand: unknown): operand is Value => (operand as Value | undefined)?.kind === "value";
export const isBlock = (operand: unknown): operand is Block => (operand as Block | undefined)?.kind === "block";

/** The places that mention one value. Blocks go by their index in the code. */
interface Mentions {
  readonly range: { value: Value; start: number; end: number };
  readonly definedIn: number[];
  /** The blocks that read it before they define it. */
  readonly readIn: number[];
  /** The blocks at whose end a phi reads it. */
  readonly readAfter: number[];
}

export class Liveness {
  readonly #mentions = new Map<Value, Mentions>();
  readonly #predecessors: number[][];
  /** By block: its first position. One more entry ends the last block. */
  readonly #starts: number[] = [0];
  /** By block: the latest value that it was found to define, and to have live at its start. */
  readonly #defines: (Value | undefined)[];
  readonly #hasLive: (Value | undefined)[];

  constructor(code: readonly BlockCode[], isPhi: (instruction: Instruction) => boolean) {
    const indices = new Map(code.map(({ block }, index) => [block, index]));
    this.#predecessors = code.map(({ predecessors }) => predecessors.map((block) => indices.get(block) as number));
    this.#defines = code.map(() => undefined);
    this.#hasLive = code.map(() => undefined);
    code.forEach(({ instructions }, index) => {
      let position = this.#starts[index];
      for (const instruction of instructions) {
        const { inputs, results } = instruction;
        const isAtTop = isPhi(instruction);
        inputs.forEach((input, at) => {
          if (!isValue(input)) return;
          if (isAtTop) return void this.#of(input).readAfter.push(indices.get(inputs[at + 1] as Block) as number);
          const { definedIn, readIn } = this.#mention(input, position);
          if (definedIn.at(-1) !== index) readIn.push(index);
        });
        for (const result of results) if (isValue(result)) this.#mention(result, position + 1).definedIn.push(index);
        position += 2;
      }
      this.#starts.push(position);
    });
  }

  /** Calls `visit` once for each block at whose start the value is live, and `visitEnd` for those at whose end it is. */
  follow(value: Value, visit: (block: number) => void, visitEnd?: (block: number) => void): void {
    const { definedIn, readIn, readAfter } = this.#of(value);
    for (const block of definedIn) this.#defines[block] = value;
    const pending = [...readIn];
    const reachEnd = (block: number): void => {
      visitEnd?.(block);
      if (this.#defines[block] !== value) pending.push(block);
    };
    readAfter.forEach(reachEnd);
    for (let block; (block = pending.pop()) !== undefined;) {
      if (this.#hasLive[block] === value) continue;
      this.#hasLive[block] = value;
      visit(block);
      this.#predecessors[block].forEach(reachEnd);
    }
  }

  /** For code without phis. */
  ranges(): LiveRange[] {
    const starts = this.#starts;
    const ranges = Array.from(this.#mentions.values(), ({ range }) => {
      this.follow(
        range.value,
        (block) => (range.start = Math.min(range.start, starts[block])),
        (block) => (range.end = Math.max(range.end, starts[block + 1] - 1)),
      );
      return range;
    });
    return ranges.sort((a, b) => a.start - b.start);
  }

  #mention(value: Value, position: number): Mentions {
    const mentions = this.#of(value);
    mentions.range.start = Math.min(mentions.range.start, position);
    mentions.range.end = position;
    return mentions;
  }

  #of(value: Value): Mentions {
    let mentions = this.#mentions.get(value);
    if (mentions) return mentions;
    mentions = { range: { value, start: Infinity, end: 0 }, definedIn: [], readIn: [], readAfter: [] };
    this.#mentions.set(value, mentions);
    return mentions;
  }
}
