// The guest machine: its memory, how a program gets there, and its two system calls.

/** Addresses wrap around the RAM, so no access of the guest's is out of bounds. */
export const RAM_SIZE = 1 << 20;
/** The processor's state lies behind the RAM, past the reach of a word that starts at the RAM's last byte. */
export const REGISTERS = RAM_SIZE + 8;
export const RETIRED = REGISTERS + 32 * 4;
/** The program counter of a guest that has exited. No instruction has an odd address. */
export const HALTED = -1;

const [SP, A0, A1, A2, A7] = [2, 10, 11, 12, 17];
const [WRITE, EXIT] = [64, 93];
const LOADABLE = 1;

export class Machine {
  readonly memory = new WebAssembly.Memory({ initial: RAM_SIZE / 65536 + 1 });
  readonly bytes = new Uint8Array(this.memory.buffer);
  readonly view = new DataView(this.memory.buffer);
  readonly registers = new Int32Array(this.memory.buffer, REGISTERS, 32);
  /** One cell: how many instructions have run. */
  readonly retired = new BigInt64Array(this.memory.buffer, RETIRED, 1);
  output = "";

  /** `elf` is a static executable for RV32IM that does not change its own code. */
  constructor(readonly elf: Uint8Array) {}

  /** Loads the program afresh, and returns the address where it starts. */
  reset(): number {
    const file = new DataView(this.elf.buffer, this.elf.byteOffset);
    const word = (at: number): number => file.getUint32(at, true);
    this.bytes.fill(0);
    for (let index = 0; index < file.getUint16(44, true); index++) {
      const [type, offset, address, , size] = [0, 4, 8, 12, 16].map((field) => word(word(28) + 32 * index + field));
      if (type === LOADABLE) this.bytes.set(this.elf.subarray(offset, offset + size), address);
    }
    this.registers[SP] = RAM_SIZE;
    this.output = "";
    return word(24);
  }

  /** Carries out the `ecall` at `pc`, and returns where the guest goes on. */
  systemCall(pc: number): number {
    const { registers } = this;
    if (registers[A7] === EXIT) return HALTED;
    if (registers[A7] !== WRITE) throw new Error(`unknown system call ${registers[A7]} at 0x${pc.toString(16)}`);
    this.output += new TextDecoder().decode(this.bytes.subarray(registers[A1], registers[A1] + registers[A2]));
    registers[A0] = registers[A2];
    return pc + 4;
  }
}
