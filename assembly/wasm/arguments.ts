// Parameters that every call gives the same constant. The function keeps its type, and its code takes the constant.
import { Op } from "../generated/opcodes";
import { NO_REG, Reg } from "../ir/tables";
import { constantReg } from "../transform/construct";
import { Func, module, moduleArena } from "./module/entities";
import { bitsOfConstant } from "./module/request";
import { Code, firstInputOf, opAt } from "./tape";

/** For the survey, before it counts the call. */
export function noteArguments(callee: Func, code: Code, call: u32): void {
  if (callee.escapes || !callee.start) return;
  const count = callee.signature.paramCount;
  if (!callee.callCount) {
    callee.argumentOps = moduleArena.column<u32, Op>(count);
    callee.argumentBits = moduleArena.column<u32, i64>(count);
  }
  const values = code.from(firstInputOf(code, call));
  for (let at: u32 = 0; at < count; at++) {
    const op = opAt(code, values[at]);
    const bits = op < Op.V128Const ? bitsOfConstant(op, code.from(values[at] + 1)) : 0;
    const agrees =
      op < Op.V128Const && (!callee.callCount || (callee.argumentOps[at] && callee.argumentBits[at] == bits));
    callee.argumentOps[at] = agrees ? op : Op.None;
    callee.argumentBits[at] = bits;
  }
}

/** None unless the survey has seen every call that can reach the function, and they all agree. */
export function constantArgument(func: Func, index: u32): Reg {
  if (!module.isFullyKnown || !func.argumentOps || !func.argumentOps[index]) return NO_REG;
  return constantReg(func.argumentOps[index], func.argumentBits[index]);
}
