import { Arena } from "./arena";

/** A set of small numbers, as 32-bit words. Like a column, it knows no length. */
@unmanaged
@final
export class BitSet {
  static wordsFor(bits: u32): u32 {
    return (bits + 31) >> 5;
  }

  static empty(arena: Arena, words: u32): BitSet {
    return changetype<BitSet>(arena.takeZeroed(words << 2));
  }

  word(at: u32): u32 {
    return load<u32>(changetype<usize>(this) + (at << 2));
  }

  setWord(at: u32, bits: u32): void {
    store<u32>(changetype<usize>(this) + (at << 2), bits);
  }

  /** In an array of sets of `words` words each, the one at `index`. */
  row(index: u32, words: u32): BitSet {
    return changetype<BitSet>(changetype<usize>(this) + ((index * words) << 2));
  }

  has(bit: u32): bool {
    return (this.word(bit >> 5) & (1 << bit)) != 0;
  }

  add(bit: u32): void {
    this.setWord(bit >> 5, this.word(bit >> 5) | (1 << bit));
  }

  delete(bit: u32): void {
    this.setWord(bit >> 5, this.word(bit >> 5) & ~(1 << bit));
  }

  clear(words: u32): void {
    for (let at: u32 = 0; at < words; at++) this.setWord(at, 0);
  }

  /** Returns whether the set grew. */
  addAll(other: BitSet, words: u32): bool {
    let added: u32 = 0;
    for (let at: u32 = 0; at < words; at++) {
      added |= other.word(at) & ~this.word(at);
      this.setWord(at, this.word(at) | other.word(at));
    }
    return added != 0;
  }

  equals(other: BitSet, words: u32): bool {
    for (let at: u32 = 0; at < words; at++) if (this.word(at) != other.word(at)) return false;
    return true;
  }

  isEmpty(words: u32): bool {
    return !this.meets(this, words);
  }

  meets(other: BitSet, words: u32): bool {
    for (let at: u32 = 0; at < words; at++) if (this.word(at) & other.word(at)) return true;
    return false;
  }

  includes(other: BitSet, words: u32): bool {
    for (let at: u32 = 0; at < words; at++) if (other.word(at) & ~this.word(at)) return false;
    return true;
  }

  deleteAll(other: BitSet, words: u32): void {
    for (let at: u32 = 0; at < words; at++) this.setWord(at, this.word(at) & ~other.word(at));
  }
}
