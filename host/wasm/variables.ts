// Variables. Within a block the host knows what one holds; across blocks the engine works that out at the end.
import { type ValueClass, WasmOp } from "../../assembly/abi/wasm.js";
import { type Body, building, type Scope, type ValuePart } from "./body.js";

class VariablePart {
  static readonly noun = "a variable, not the value from its get()";
  private readonly number: number;
  private readonly valueClass: ValueClass;
  private readonly scope: Scope;
  /** What it holds in `block`, at the end so far. */
  private value: ValuePart;
  private block: number;
  /** The instruction that has set it in `block`, or 0. */
  private setter: number;

  constructor(body: Body, initial: ValuePart) {
    this.number = ++body.variableCount;
    this.valueClass = initial.valueClass;
    this.scope = body.scope;
    this.value = initial;
    this.block = body.here();
    this.setter = body.engine.wasmSet(this.block, -this.number, initial.id, 0);
  }

  get(): ValuePart {
    const body = this.body("get");
    const block = body.here();
    if (block !== this.block) {
      const id = body.engine.wasmNumbered(block, WasmOp.GetVariable, this.valueClass, this.number);
      this.setter = 0;
      this.value = body.made(id, this.valueClass);
      this.block = block;
    }
    return this.value;
  }

  set(value: unknown): void {
    const body = this.body("set");
    const id = body.use(value, this.valueClass, "variable.set");
    const block = body.here();
    this.setter = body.engine.wasmSet(block, this.number, id, block === this.block ? this.setter : 0);
    this.value = value as ValuePart;
    this.block = block;
  }

  private body(method: string): Body {
    const body = building();
    if (this.scope.body === body) return body;
    if (this.scope.home === body) throw undeclaredUse(body);
    throw body.error(`${method} was called on a variable of another function, "${this.scope.home.unit.name}"`);
  }
}

export function undeclaredUse(body: Body): Error {
  return body.error("a variable is used where it is not defined, since not every path there declares it");
}

export function variable(initial: unknown): VariablePart {
  const body = building();
  return new VariablePart(body, body.useAny(initial, "variable"));
}
