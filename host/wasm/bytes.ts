// A growing buffer for a Wasm binary, with its number formats.

/** The magic number and the version. */
const PREAMBLE = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const FIRST_SIZE = 1 << 12;
const LARGEST_KEPT = 1 << 18;
/** Up to here, a loop copies faster than the calls into V8's runtime that do it. */
const LONGEST_LOOP = 1 << 9;
/** Every method leaves this much room, for the next number or two. */
const SLACK = 16;

function firstBuffer(): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(FIRST_SIZE);
  bytes.set(PREAMBLE);
  return bytes;
}

export class Bytes {
  private bytes = firstBuffer();
  private length = 0;
  private limit = FIRST_SIZE - SLACK;

  begin(): void {
    this.length = PREAMBLE.length;
  }

  /** Returns a copy of what has been written. */
  finish(): Uint8Array<ArrayBuffer> {
    const result = this.bytes.slice(0, this.length);
    if (this.limit > LARGEST_KEPT) this.use(firstBuffer());
    return result;
  }

  byte(value: number): void {
    this.bytes[this.length] = value;
    if (++this.length > this.limit) this.grow(0);
  }

  /** Four bytes, the lowest first. */
  word(value: number): void {
    for (let shift = 0; shift < 32; shift += 8) this.byte(value >> shift);
  }

  unsigned(value: number): void {
    for (; value > 0x7f; value >>>= 7) this.bytes[this.length++] = value | 0x80;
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
  sized(source: Uint8Array, start = 0, end = source.length): void {
    const size = end - start;
    this.unsigned(size);
    if (this.length + size > this.limit) this.grow(size);
    const { bytes, length } = this;
    if (size > LONGEST_LOOP) bytes.set(source.subarray(start, end), length);
    else for (let at = 0; at < size; at++) bytes[length + at] = source[start + at];
    this.length += size;
  }

  name(text: string): void {
    const start = this.length;
    this.unsigned(text.length);
    let all = 0;
    for (let at = 0; at < text.length; at++) {
      all |= text.charCodeAt(at);
      this.byte(text.charCodeAt(at));
    }
    if (all <= 0x7f) return;
    this.length = start;
    this.sized(new TextEncoder().encode(text));
  }

  /** Starts a section that lists `count` items, and returns what `endSection` needs. One byte is left for its size. */
  beginSection(id: number, count: number): number {
    this.bytes[this.length] = id;
    const start = (this.length += 2);
    this.unsigned(count);
    return start;
  }

  endSection(start: number): void {
    const { bytes, length } = this;
    const size = length - start;
    const extra = size <= 0x7f ? 0 : ((31 - Math.clz32(size)) / 7) | 0;
    if (size > LONGEST_LOOP) bytes.copyWithin(start + extra, start, length);
    else if (extra) for (let at = length - 1; at >= start; at--) bytes[at + extra] = bytes[at];
    this.length = start - 1;
    this.unsigned(size);
    if ((this.length += size) > this.limit) this.grow(0);
  }

  private grow(more: number): void {
    const larger = new Uint8Array(2 * (this.length + more) + SLACK);
    larger.set(this.bytes);
    this.use(larger);
  }

  private use(bytes: Uint8Array<ArrayBuffer>): void {
    this.bytes = bytes;
    this.limit = bytes.length - SLACK;
  }
}
