export function scramble(a: number, b = 0): number {
  let bits = Math.imul(a ^ (a >>> 16), 0x45d9f3b) + b;
  bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
  return bits ^ (bits >>> 13);
}

/** A quick stream of choices. A function takes thousands, which fast-check's own generator would make the main cost. */
export class Random {
  #count = 0;

  constructor(private readonly seed: number) {}

  below(limit: number): number {
    return (scramble(scramble(this.seed, ++this.#count), this.seed) >>> 1) % limit;
  }

  chance(percent: number): boolean {
    return this.below(100) < percent;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  /** `value` with this chance, and otherwise nothing. */
  maybe<Value>(percent: number, value: Value): Value | undefined {
    return this.chance(percent) ? value : undefined;
  }
}
