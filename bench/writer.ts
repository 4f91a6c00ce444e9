import type { Block, Engine, Input, IrFunction, Memory, Phi, Value } from "windlass";
import { REGISTERS, type Spec, target } from "./target.js";

export type Register = Value | string;
type Computation = "LUI" | "ADDI" | "ADD" | "XOR" | "MUL" | "LD";

/** Writes a function in SSA form or, for the passes that run after allocation, with physical registers taken in turn. */
export class Writer {
  readonly fn: IrFunction<Spec>;
  /** Where instructions go. */
  at: Block<Spec>;
  instructions = 0;
  readonly base: Register;
  readonly limit: Register;
  readonly #memory: Memory = { size: 8 };

  constructor(
    engine: Engine,
    readonly isAllocated = false,
  ) {
    this.fn = engine.createFunction(target);
    this.at = this.fn.block();
    [this.base, this.limit] = REGISTERS.slice(0, 2).map((name) => (isAllocated ? name : this.at.copy(name)));
    if (!isAllocated) this.instructions += 2;
  }

  /** Starts a block after the last one. */
  next(): Block<Spec> {
    return (this.at = this.fn.block());
  }

  compute(opcode: Computation, ...inputs: Input<Spec>[]): Register {
    this.instructions++;
    const memory = opcode === "LD" ? this.#memory : undefined;
    if (!this.isAllocated) return this.at.emit(opcode, inputs, memory && { memory });
    const register = this.#takeRegister();
    this.at.emit(opcode, inputs, { into: [register], memory });
    return register;
  }

  store(value: Register, base: Register, offset: number): void {
    this.instructions++;
    this.at.emit("SD", [value, base, offset], { memory: this.#memory });
  }

  end(opcode: "PseudoBR" | "BNE" | "PseudoBRIND" | "PseudoRET", inputs: Input<Spec>[] = []): void {
    this.instructions++;
    this.at.emit(opcode, inputs);
  }

  phi(): Register {
    if (this.isAllocated) return this.#takeRegister();
    this.instructions++;
    return this.at.phi();
  }

  feed(phi: Register, value: Register, from: Block<Spec>): void {
    if (!this.isAllocated) (phi as Phi).addInput(value as Value, from);
  }

  /** Starts a counted loop, and returns its counter and the function that ends it. */
  openLoop(limit = this.limit): [counter: Register, close: () => void] {
    const before = this.at;
    const header = this.next();
    const counter = this.phi();
    this.feed(counter, this.base, before);
    const close = (): void => {
      const stepped = this.compute("ADDI", counter, 8);
      this.feed(counter, stepped, this.at);
      this.end("BNE", [stepped, limit, header]);
      this.next();
    };
    return [counter, close];
  }

  loop(body: (counter: Register) => void, limit?: Register): void {
    const [counter, close] = this.openLoop(limit);
    body(counter);
    close();
  }

  #takeRegister(): string {
    return REGISTERS[2 + (this.instructions % (REGISTERS.length - 2))];
  }
}
