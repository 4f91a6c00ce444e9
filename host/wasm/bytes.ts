// A growing buffer with the number formats of a Wasm binary.

const FIRST_SIZE = 1 << 12;
const LARGEST_KEPT = 1 << 18;
const LONGEST_NUMBER = 5;

export class Bytes {
  #bytes = new Uint8Array(FIRST_SIZE);
  #length = 0;

  clear(): void {
    this.#length = 0;
  }

  /** Returns a copy of what has been written. */
  finish(): Uint8Array<ArrayBuffer> {
    const result = this.#bytes.slice(0, this.#length);
    if (this.#bytes.length > LARGEST_KEPT) this.#bytes = new Uint8Array(FIRST_SIZE);
    return result;
  }

  byte(value: number): void {
    if (this.#length === this.#bytes.length) this.#grow(1);
    this.#bytes[this.#length++] = value;
  }

  /** Four bytes, the lowest first. */
  word(value: number): void {
    for (let shift = 0; shift < 32; shift += 8) this.byte(value >> shift);
  }

  unsigned(value: number): void {
    for (; value > 0x7f; value >>>= 7) this.byte(value | 0x80);
    this.byte(value);
  }

  /** A 64-bit number, given as its halves. */
  signed(low: number, high: number): void {
    while (high !== low >> 31 || low < -0x40 || low > 0x3f) {
      this.byte(low | 0x80);
      low = (low >>> 7) | (high << 25);
      high >>= 7;
    }
    this.byte(low & 0x7f);
  }

  /** Bytes, after their number. */
  sized(bytes: Uint8Array): void {
    this.unsigned(bytes.length);
    if (this.#length + bytes.length > this.#bytes.length) this.#grow(bytes.length);
    this.#bytes.set(bytes, this.#length);
    this.#length += bytes.length;
  }

  name(text: string): void {
    for (let at = 0; at < text.length; at++) {
      if (text.charCodeAt(at) > 0x7f) return this.sized(new TextEncoder().encode(text));
    }
    this.unsigned(text.length);
    for (let at = 0; at < text.length; at++) this.byte(text.charCodeAt(at));
  }

  /** Starts a section, and returns what `endSection` needs. One byte is left for its size. */
  beginSection(id: number): number {
    this.byte(id);
    this.byte(0);
    return this.#length;
  }

  endSection(start: number): void {
    const size = this.#length - start;
    if (size <= 0x7f) {
      this.#bytes[start - 1] = size;
      return;
    }
    if (this.#length + LONGEST_NUMBER > this.#bytes.length) this.#grow(LONGEST_NUMBER);
    const extra = Math.floor((31 - Math.clz32(size)) / 7);
    this.#bytes.copyWithin(start + extra, start, this.#length);
    this.#length = start - 1;
    this.unsigned(size);
    this.#length += size;
  }

  #grow(more: number): void {
    const larger = new Uint8Array(2 * (this.#length + more));
    larger.set(this.#bytes.subarray(0, this.#length));
    this.#bytes = larger;
  }
}
