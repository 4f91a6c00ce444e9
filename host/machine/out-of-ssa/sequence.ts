// Orders copies that are meant to happen all at once. A copy can go once nothing still needs the old value of its
// destination. When none can, the rest form cycles, and saving one value of a cycle frees the others. Linear.
import type { Value } from "../builder/types.js";

export interface Move {
  readonly to: Value;
  readonly from: Value;
  readonly tag: unknown;
}

/** The destinations differ from each other, and each from its source. `spareFor` makes a value that can hold another. */
export function inSequence(moves: readonly Move[], spareFor: (value: Value) => Value): Move[] {
  const waiting = new Map(moves.map((move) => [move.to, move]));
  const readers = new Map<Value, number>();
  for (const { from } of moves) readers.set(from, (readers.get(from) ?? 0) + 1);
  const saved = new Map<Value, Value>();
  const sequence: Move[] = [];

  /** Makes the move, and then each one that has waited only for the one before. */
  const makeChain = (first: Move): void => {
    for (let move: Move | undefined = first; move;) {
      const from: Value = move.from;
      waiting.delete(move.to);
      sequence.push({ ...move, from: saved.get(from) ?? from });
      const left: number = (readers.get(from) as number) - 1;
      readers.set(from, left);
      move = left ? undefined : waiting.get(from);
    }
  };
  for (const move of waiting.values()) if (!readers.get(move.to)) makeChain(move);
  for (const move of waiting.values()) {
    const spare = spareFor(move.to);
    sequence.push({ to: spare, from: move.to, tag: move.tag });
    saved.set(move.to, spare);
    makeChain(move);
  }
  return sequence;
}
