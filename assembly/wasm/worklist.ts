// The functions that are to be compiled. Inlining can leave one with no caller, and it then needs no body.
import { List } from "../store/list";
import { Func, module, newList } from "./module/entities";

export let needed = changetype<List<Func>>(0);

/** With `isPruned`, a function that only calls can reach waits until one of them is found to stay. */
export function listNeededFunctions(isPruned: bool): void {
  needed = newList<Func>();
  for (let index = module.importedFunctionCount; index < module.functions.count; index++) {
    const func = module.functions[index];
    if (!isPruned || func.escapes || !func.callCount) needFunction(func);
  }
}

export function needFunction(func: Func): void {
  if (func.isNeeded || !func.start) return;
  func.isNeeded = true;
  needed.push(func);
}
