// Functions for a target of the user's own, MIR and LLVM IR.
import { defineTarget, type IrFunction } from "windlass";
import { readIr, readMir, SourceError } from "windlass/llvm";
import { OperandBit, OperandKind, View } from "../../assembly/abi/ir.js";
import type { MachineFunction } from "../../host/machine/function.js";
import { locate } from "../../host/report/locations.js";
import type { Result } from "../messages.js";
import { errorAt } from "./faults.js";
import { consoleFor, packagesOf } from "./packages.js";
import { runScript } from "./script.js";
import type { Plan, Session } from "./session.js";

export async function optimizeCustom(session: Session): Promise<Result> {
  const notes: string[] = [];
  const scope = { engine: session.engine, defineTarget, console: consoleFor(notes) };
  try {
    const built = (await runScript(session.job.text, scope, packagesOf(session))) as IrFunction | undefined;
    if (typeof built?.run === "function") return { passes: optimize(session, built).offered, notes };
  } catch (error) {
    throw session.blamedStack ? errorAt(session.blamedStack, (error as Error).message) : error;
  }
  if (session.latest) return { passes: [], notes };
  throw new Error("End with `return fn`, to hand over what you have built.");
}

export function optimizeLlvm(session: Session): Result {
  const { functions } = (session.job.tab === "mir" ? readMir : readIr)(session.engine, session.job.text);
  return { passes: functions.map((fn) => optimize(session, fn))[0]?.offered ?? [] };
}

function optimize(session: Session, fn: Pick<IrFunction, "run">): Plan {
  fn.run([], { verify: true });
  const func = session.latest as MachineFunction;
  if (func.stages[0] === "neither") throw whyNoPassApplies(func);
  const plan = session.planFor(func.stages);
  fn.run(plan.passes);
  return plan;
}

/** MIR may leave SSA form, and the command then copies it. Here that is far more likely a slip. */
function whyNoPassApplies(func: MachineFunction): Error {
  const { source, lineStarts = [] } = func.provenance ?? {};
  const columns = func.columns();
  const defined = new Set<number>();
  const instrs = columns
    .list(columns.entry, View.BlockNext)
    .flatMap((block) => columns.list(columns.get(View.BlockFirst, block), View.InstrNext));
  for (const instr of instrs) {
    for (let op = columns.get(View.InstrOperands, instr); op < columns.get(View.InstrOperandsEnd, instr); op++) {
      const info = columns.get(View.OperandInfo, op) & (OperandBit.Kind | OperandBit.Def);
      if (info !== (OperandKind.Virtual | OperandBit.Def)) continue;
      const reg = columns.get(View.OperandValue, op);
      if (source && defined.has(reg)) {
        const { file, line, column } = locate(source, lineStarts[instr]);
        const name = func.provenance?.listing().valueName?.(reg) ?? "a register";
        return new SourceError(`${name} is defined twice, and the passes need SSA form`, file, line, column);
      }
      defined.add(reg);
    }
  }
  return new Error(`No pass applies to "${func.name}": it has left SSA form, and still has virtual registers.`);
}
