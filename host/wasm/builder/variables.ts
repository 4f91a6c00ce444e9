// Variables. The tape says where each is read and written, and the engine builds the SSA form.
import type { ValueClass } from "../../../assembly/abi/wasm.js";
import { Op } from "../../../assembly/generated/opcodes.js";
import { headerOf } from "../request.js";
import { type Body, building, type Scope, type ValuePart } from "./body.js";

class VariablePart {
  static readonly noun = "a variable, not the value from its get()";

  constructor(
    private readonly id: number,
    private readonly valueClass: ValueClass,
    private readonly scope: Scope,
  ) {}

  get(): ValuePart {
    const body = this.body("get");
    return body.valueAt(body.tape.push(headerOf(Op.Get, 2), this.id) - 2, this.valueClass);
  }

  set(value: unknown): void {
    const body = this.body("set");
    body.tape.push(headerOf(Op.Set, 3), this.id, body.use(value, this.valueClass, "variable.set"));
  }

  private body(method: string): Body {
    const body = building();
    if (this.scope.body === body) return body;
    if (this.scope.home === body) throw undeclaredUse(body);
    throw body.error(`${method} was called on a variable of another function, "${this.scope.home.func.name}"`);
  }
}

export function undeclaredUse(body: Body): Error {
  return body.error("a variable is used where it is not defined, since not every path there declares it");
}

export function variable(initial: unknown): VariablePart {
  const body = building();
  const { valueClass } = body.useAny(initial, "variable");
  const made = new VariablePart(body.tape.push(headerOf(Op.Variable, 3), valueClass, 0) - 3, valueClass, body.scope);
  made.set(initial);
  return made;
}
